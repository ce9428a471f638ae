// The closed surface of the solid in which a sampled function is below zero.
#pragma once

#include <span>

#include "runtime/base/limits.h"
#include "runtime/geometry/mesh.h"

namespace pfl {

/// The points of a box at which a function is sampled, with x running fastest and z slowest.
class VolumeLattice {
 public:
  /// Throws unless the box and the cell make sense, and there is room for a float at each point.
  VolumeLattice(const Bounds& bounds, double cell, const Budget& budget);

  std::size_t size() const { return counts.x * counts.y * counts.z; }
  glm::vec<3, std::size_t> place(std::size_t index) const {
    return {index % counts.x, index / counts.x % counts.y, index / (counts.x * counts.y)};
  }

  Bounds box;
  glm::vec<3, std::size_t> counts{};
  /// The outermost points lie a hair within the box.
  Vec3 first{}, step{};
};

/// A manifold whose faces point outwards, whatever the samples are. The box cuts it off with flat caps.
Mesh isosurface_mesh(const VolumeLattice& lattice, std::span<const float> samples, const Budget& budget);

}  // namespace pfl
