// Measures of points, segments and rings in a roof's plan.
#pragma once

#include <algorithm>

#include "runtime/geometry/outline.h"

namespace pfl::roof {

/// Positive if `b` points to the left of `a`.
inline double cross(const Vec2& a, const Vec2& b) { return a.x * b.y - a.y * b.x; }
inline Vec2 left_of(const Vec2& direction) { return {-direction.y, direction.x}; }

inline double distance_to_segment(const Vec2& point, const Vec2& from, const Vec2& to) {
  const Vec2 along = to - from;
  const double squared = glm::dot(along, along);
  const double share = squared > 0 ? std::clamp(glm::dot(point - from, along) / squared, 0.0, 1.0) : 0;
  return glm::distance(point, from + along * share);
}

/// Whether the ends of each segment lie on both sides of the other, by more than `margin`.
inline bool segments_cross(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d, double margin) {
  const auto separates = [margin](const Vec2& from, const Vec2& to, const Vec2& first, const Vec2& second) {
    const double one = cross(to - from, first - from);
    const double other = cross(to - from, second - from);
    return one * other < 0 && std::min(std::abs(one), std::abs(other)) > margin * glm::distance(from, to);
  };
  return separates(a, b, c, d) && separates(c, d, a, b);
}

/// Whether a ray from `point` along +x meets the segment. An odd count of these means inside.
inline bool ray_meets(const Vec2& point, const Vec2& from, const Vec2& to) {
  return (from.y > point.y) != (to.y > point.y) && (cross(to - from, point - from) > 0) == (to.y > from.y);
}

inline bool encloses(const Ring& ring, const Vec2& point) {
  bool inside = false;
  for (std::size_t i = 0; i < ring.size(); ++i) inside ^= ray_meets(point, ring[i], ring[(i + 1) % ring.size()]);
  return inside;
}

/// Positive if the ring runs anticlockwise.
inline double area_within(const Ring& ring) {
  double doubled = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) doubled += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  return doubled / 2;
}

}  // namespace pfl::roof
