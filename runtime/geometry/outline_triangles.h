// Cuts an outline with holes into triangles.
#pragma once

#include "runtime/geometry/mesh.h"
#include "runtime/geometry/outline.h"

namespace pfl {

struct Triangulation {
  /// Those of the rings in their order, and then any that had to be added on their edges.
  std::vector<Vec2> points;
  /// Anticlockwise.
  std::vector<Triangle> triangles;
};

Triangulation triangulate_outline(const Outline& outline);
/// What that falls back on where GEOS fails: strips between the x of each point and the next. It cannot fail, but adds
/// points on the edges.
Triangulation triangulate_in_strips(const Outline& outline);

}  // namespace pfl
