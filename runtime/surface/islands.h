// The islands of a mesh: triangles that hang together by their corners, as those of one leaf do.
#pragma once

#include <vector>

#include "runtime/scene/looks.h"

namespace pfl {

struct Island {
  /// In world space, as is its area: at the first placement, if the mesh has any.
  Bounds bounds;
  double area = 0;
  /// The share of its edges that have only one triangle: 0 for a solid, and 1 for a lone triangle.
  double rim = 0;
  /// The mean of what is not cut out. Its alpha is the share that is not.
  Color color;
  /// Without textures and vertex colours.
  Color material_color;
  MaterialId material = 0;
  /// Of its object and its own points, so it stays when other islands go.
  std::uint64_t key = 0;
};

/// Of the object's own mesh, surface by surface. A mesh that bends has none. `colors` knows its materials.
std::vector<Island> islands_of(const Scene& scene, ObjectId id, const ColorSampler& colors);
/// Drops the others, and keeps the materials and every attribute of the rest. Throws unless `keeps` has one for each.
void keep_islands(Scene& scene, ObjectId id, const std::vector<bool>& keeps);

}  // namespace pfl
