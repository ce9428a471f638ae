// Points and directions in a plane.
#pragma once

#include <algorithm>

#include "runtime/math/vectors.h"

namespace pfl {

/// Positive if `b` points to the left of `a`.
inline double wedge(const Vec2& a, const Vec2& b) { return a.x * b.y - a.y * b.x; }

/// Of the triangle, and positive if it runs anticlockwise.
inline double doubled_area(const Vec2& a, const Vec2& b, const Vec2& c) { return wedge(b - a, c - a); }

inline Vec2 left_of(const Vec2& direction) { return {-direction.y, direction.x}; }

/// As complex numbers multiply: by the angle of `turn`, and scaled by its length.
inline Vec2 turned(const Vec2& point, const Vec2& turn) {
  return {point.x * turn.x - point.y * turn.y, point.x * turn.y + point.y * turn.x};
}

inline double distance_to_segment(const Vec2& point, const Vec2& from, const Vec2& to) {
  const Vec2 along = to - from;
  const double squared = glm::dot(along, along);
  const double share = squared > 0 ? std::clamp(glm::dot(point - from, along) / squared, 0.0, 1.0) : 0;
  return glm::distance(point, from + along * share);
}

}  // namespace pfl
