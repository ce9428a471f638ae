// Blue noise on triangles, in an order of which every beginning is blue noise too. So a density that varies from place
// to place needs no sampler of its own: keep the points whose rank lies below it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/spatial/body.h"

namespace pfl {

/// The triangles that may get points.
struct ScatterGround {
  struct Piece {
    /// In world space.
    Corners corners;
    const Patch* patch = nullptr;
    std::uint32_t triangle = 0;
    /// Of its object and its corners in their own mesh, and not of its place in any list.
    std::uint64_t key = 0;
    double area = 0;
    Vec3 normal{0};
  };

  /// Adds the triangles whose angle to the level is within `slopes`, as far as they are in the box.
  void add(const Scene& scene, const Patch& patch, const Interval& slopes, const std::optional<Bounds>& box);

  std::vector<Piece> pieces;
  Bounds bounds;
  double area = 0;
};

struct ScatteredPoint {
  Vec3 position;
  std::uint32_t piece;
  /// For the random draws about it.
  std::uint64_t key;
};

/// The first `count` points. Point `i` belongs to densities above `(i + 0.5) / area`.
std::vector<ScatteredPoint> scatter_points(const ScatterGround& ground, std::size_t count, std::uint64_t seed,
                                           const Budget& budget);

/// Of a point as a file would store it, so that it is the same after saving.
std::uint64_t hash_point(const Vec3& point);

}  // namespace pfl
