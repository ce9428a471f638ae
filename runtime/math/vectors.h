// GLM's double-precision types. Do not use GLM's functions of angles: they call the platform's trigonometry.
#pragma once

#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace pfl {

using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Vec4 = glm::dvec4;
using Mat3 = glm::dmat3;
using Mat4 = glm::dmat4;

/// Linear light, not premultiplied, as in glTF.
struct Color {
  double r = 0, g = 0, b = 0, a = 1;
  bool operator==(const Color&) const = default;
};

/// A box along the axes.
struct Bounds {
  Vec3 min{std::numeric_limits<double>::infinity()};
  Vec3 max{-std::numeric_limits<double>::infinity()};

  bool is_empty() const { return min.x > max.x; }
  void include(const Vec3& point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
  void include(const Bounds& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
  Vec3 size() const { return max - min; }
  Vec3 center() const { return (min + max) / 2.0; }
  /// The middle of its underside.
  Vec3 foot() const { return {center().x, min.y, center().z}; }
};

}  // namespace pfl
