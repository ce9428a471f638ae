// Turning vectors without trigonometry.
#pragma once

#include <cmath>

#include "runtime/math/vectors.h"

namespace pfl {

/// `otherwise` if it is too short to have a direction, or not finite.
inline Vec3 unit_or(const Vec3& v, const Vec3& otherwise, double shortest = 1e-150) {
  const double length = glm::length(v);
  return length > shortest && std::isfinite(length) ? v / length : otherwise;
}

/// Of length 1 and at right angles to the unit vector `axis`, as near to `wanted` as can be.
inline Vec3 unit_across(const Vec3& axis, const Vec3& wanted) {
  const Vec3 across = wanted - glm::dot(wanted, axis) * axis;
  const double length = glm::length(across);
  if (length > 1e-7 * glm::length(wanted)) return across / length;
  return glm::normalize(glm::cross(axis, std::abs(axis.z) < 0.9 ? Vec3(0, 0, 1) : Vec3(1, 0, 0)));
}

/// Takes `v`, which is across `from`, along the least rotation from one unit vector to another.
inline Vec3 carried(const Vec3& v, const Vec3& from, const Vec3& to) {
  const double nearness = 1 + glm::dot(from, to);
  return nearness > 1e-9 ? v - (glm::dot(v, to) / nearness) * (from + to) : v;
}

}  // namespace pfl
