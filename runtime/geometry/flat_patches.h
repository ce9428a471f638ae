// The flat stretches of a mesh, such as the single panes of a window.
#pragma once

#include "runtime/base/limits.h"
#include "runtime/geometry/mesh.h"

namespace pfl {

/// Triangles that lie in one plane and hang together by their edges, and the rectangle around them.
struct FlatPatch {
  Vec3 center, normal;
  /// As seen from the front. `right` is level, and on a level patch it is +x.
  Vec3 right, up;
  Vec2 size;
  /// Of the triangles.
  double area = 0;
  std::size_t largest_triangle = 0;
};

/// In the order of their largest triangles, the largest first. Corners are one if their positions are equal.
std::vector<FlatPatch> flat_patches(const Mesh& mesh, const Budget& budget);

}  // namespace pfl
