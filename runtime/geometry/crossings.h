// Where the edges of rings in a plane cross.
#pragma once

#include <cmath>
#include <span>

#include "runtime/base/limits.h"
#include "runtime/geometry/outline.h"
#include "runtime/math/planar.h"

namespace pfl {

/// Whether the ends of each segment lie on both sides of the other, by more than `margin`.
inline bool segments_cross(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d, double margin) {
  const auto separates = [margin](const Vec2& from, const Vec2& to, const Vec2& first, const Vec2& second) {
    const double one = wedge(to - from, first - from);
    const double other = wedge(to - from, second - from);
    return one * other < 0 && std::min(std::abs(one), std::abs(other)) > margin * glm::distance(from, to);
  };
  return separates(a, b, c, d) && separates(c, d, a, b);
}

/// Whether a ray from `point` along +x meets the segment. An odd count of these means inside.
inline bool ray_meets(const Vec2& point, const Vec2& from, const Vec2& to) {
  return (from.y > point.y) != (to.y > point.y) && (wedge(to - from, point - from) > 0) == (to.y > from.y);
}

/// Whether more than `most` pairs of edges cross by more than `margin`. Edges that touch or run along each other do
/// not.
bool has_more_crossings(std::span<const Ring> rings, std::size_t most, double margin, const Budget& budget);

}  // namespace pfl
