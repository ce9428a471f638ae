// Where rays, points, triangles and boxes meet, in doubles and with the same bits on every CPU.
#pragma once

#include <array>
#include <optional>

#include "runtime/geometry/mesh.h"
#include "runtime/math/transform.h"

namespace pfl {

using Corners = std::array<Vec3, 3>;

inline Corners placed_corners(const Mesh& mesh, const Mat4& transform, std::size_t triangle) {
  const auto [a, b, c] = mesh.triangles[triangle];
  return {transform_point(transform, mesh.positions[a]), transform_point(transform, mesh.positions[b]),
          transform_point(transform, mesh.positions[c])};
}

/// As long as twice the triangle's area.
inline Vec3 area_normal(const Corners& t) { return glm::cross(t[1] - t[0], t[2] - t[0]); }
/// `weights` are those of the second and third corners.
inline Vec3 point_at(const Corners& t, const Vec2& weights) {
  return t[0] + (t[1] - t[0]) * weights.x + (t[2] - t[0]) * weights.y;
}
inline double largest(const Vec3& v) { return glm::max(v.x, glm::max(v.y, v.z)); }

/// A point of a triangle, and how far it is from what was asked about.
struct TrianglePoint {
  double distance = 0;
  Vec2 weights{0};
};

/// The test of Woop, Benthin and Wald (2013). No line slips between triangles that share an edge or a corner.
class WatertightLine {
 public:
  WatertightLine(const Vec3& origin, const Vec3& direction);
  /// The distance is in lengths of the direction, and negative behind the origin.
  std::optional<TrianglePoint> crossing(const Corners& triangle) const;

 private:
  Vec3 origin_, shear_;
  int x_, y_, z_;
};

/// The triangle may have no area.
TrianglePoint closest_point(const Corners& triangle, const Vec3& point);

/// 0 if they meet. Either may have no area.
double triangle_distance(const Corners& a, const Corners& b);

/// A stretch of a line.
struct Interval {
  double from = 0, to = 0;
};

/// The part of `along` in which `origin + t * direction` is in the box.
std::optional<Interval> clip_to_box(const Vec3& origin, const Vec3& direction, Interval along, const Bounds& box);
/// 0 if they meet.
inline double box_distance(const Bounds& a, const Bounds& b) {
  return glm::length(glm::max(glm::max(a.min - b.max, b.min - a.max), 0.0));
}
/// Empty if a corner is not finite.
inline Bounds corner_bounds(const Corners& corners) {
  const auto& [a, b, c] = corners;
  return is_finite(a + b + c) ? Bounds{glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))} : Bounds{};
}
/// Of the triangles that are finite.
Bounds triangle_bounds(const Mesh& mesh);
/// The box around the moved box.
Bounds transformed_bounds(const Bounds& box, const Mat4& transform);

}  // namespace pfl
