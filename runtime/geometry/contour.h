// A line in the plane with the normals that shade it: the profile of a lathe, or the outline of a sweep.
#pragma once

#include <span>
#include <vector>

#include "runtime/math/vectors.h"

namespace pfl {

/// Outside is to the right of the edge.
struct ContourEdge {
  Vec2 from, to;
  Vec2 from_normal, to_normal;
  /// Whether it shares its first normal with the edge before it.
  bool starts_smoothly = false;

  double length() const { return glm::distance(from, to); }
  Vec2 flat_normal() const { return Vec2(to.y - from.y, from.x - to.x) / length(); }
};

/// Without neighbours that are the same but for rounding. If the last is so near the first, it becomes the first.
std::vector<Vec2> distinct_points(std::span<const Vec2> points);

/// The integral of x dy, which for a closed line is its area: positive if it runs anticlockwise.
double swept_area(std::span<const Vec2> points);

/// The edges between two or more distinct points. The line is closed if the last is the first.
std::vector<ContourEdge> contour_edges(std::span<const Vec2> points);

}  // namespace pfl
