#include "runtime/geometry/proximity.h"

#include <algorithm>
#include <cmath>

namespace pfl {
namespace {

/// From 0 at `from` to 1 at `to`.
double closest_on_segment(const Vec3& from, const Vec3& to, const Vec3& point) {
  const double squared_length = glm::dot(to - from, to - from);
  return squared_length > 0 ? std::clamp(glm::dot(point - from, to - from) / squared_length, 0.0, 1.0) : 0;
}

/// Infinite unless the closest points lie inside both segments.
double distance_between_interiors(const Vec3& a, const Vec3& along_a, const Vec3& b, const Vec3& along_b) {
  const Vec3 normal = glm::cross(along_a, along_b);
  const double squared = glm::dot(normal, normal);
  const double s = glm::dot(glm::cross(b - a, along_b), normal) / squared;
  const double t = glm::dot(glm::cross(b - a, along_a), normal) / squared;
  if (s > 0 && s < 1 && t > 0 && t < 1) return glm::length(a - b + along_a * s - along_b * t);
  return std::numeric_limits<double>::infinity();
}

bool has_edge_through(const Corners& edges, const Corners& face) {
  for (std::size_t i = 0; i < 3; ++i) {
    const auto crossing = WatertightLine(edges[i], edges[(i + 1) % 3] - edges[i]).crossing(face);
    if (crossing && crossing->distance >= 0 && crossing->distance <= 1) return true;
  }
  return false;
}

}  // namespace

WatertightLine::WatertightLine(const Vec3& origin, const Vec3& direction) : origin_(origin) {
  const Vec3 size = glm::abs(direction);
  z_ = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  x_ = (z_ + 1) % 3;
  y_ = (z_ + 2) % 3;
  shear_ = Vec3(direction[x_], direction[y_], 1) / direction[z_];
}

std::optional<TrianglePoint> WatertightLine::crossing(const Corners& triangle) const {
  Vec3 x;
  Vec3 y;
  Vec3 z;
  for (int i = 0; i < 3; ++i) {
    const Vec3 offset = triangle[i] - origin_;
    const std::array<double, 3> by_axis{offset.x, offset.y, offset.z};
    z[i] = by_axis[z_];
    x[i] = by_axis[x_] - shear_.x * z[i];
    y[i] = by_axis[y_] - shear_.y * z[i];
  }
  const Vec3 sides(x[2] * y[1] - y[2] * x[1], x[0] * y[2] - y[0] * x[2], x[1] * y[0] - y[1] * x[0]);
  const double sum = sides.x + sides.y + sides.z;
  if ((largest(sides) > 0 && largest(-sides) > 0) || sum == 0) return std::nullopt;
  const Vec3 weights = sides / sum;
  // Seen edge on, a triangle's weights are rounding noise, and name a point that is not on the line.
  const double miss = std::abs(glm::dot(weights, x)) + std::abs(glm::dot(weights, y));
  const double width = largest(x) + largest(-x) + largest(y) + largest(-y);
  if (miss <= 1e-7 * width) {
    const double depth = z[0] + weights.y * (z[1] - z[0]) + weights.z * (z[2] - z[0]);
    return TrianglePoint{depth * shear_.z, {weights.y, weights.z}};
  }
  return std::nullopt;
}

TrianglePoint closest_point(const Corners& triangle, const Vec3& point) {
  const auto at = [&](const Vec2& weights) {
    return TrianglePoint{glm::distance(point_at(triangle, weights), point), weights};
  };
  const auto& [a, b, c] = triangle;
  const Vec3 normal = area_normal(triangle);
  if (const double squared = glm::dot(normal, normal); squared > 0) {
    const Vec2 weights =
        Vec2(glm::dot(glm::cross(point - a, c - a), normal), glm::dot(glm::cross(b - a, point - a), normal)) / squared;
    if (weights.x >= 0 && weights.y >= 0 && weights.x + weights.y <= 1) return at(weights);
  }
  const double along_bc = closest_on_segment(b, c, point);
  return std::ranges::min({at({closest_on_segment(a, b, point), 0}), at({0, closest_on_segment(a, c, point)}),
                           at({1 - along_bc, along_bc})},
                          {}, &TrianglePoint::distance);
}

double triangle_distance(const Corners& a, const Corners& b) {
  if (has_edge_through(a, b) || has_edge_through(b, a)) return 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < 3; ++i) {
    least = std::min({least, closest_point(a, b[i]).distance, closest_point(b, a[i]).distance});
    for (std::size_t j = 0; j < 3; ++j)
      least = std::min(least, distance_between_interiors(a[i], a[(i + 1) % 3] - a[i], b[j], b[(j + 1) % 3] - b[j]));
  }
  return least;
}

std::optional<Interval> clip_to_box(const Vec3& origin, const Vec3& direction, Interval along, const Bounds& box) {
  if (box.is_empty()) return std::nullopt;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) {
      if (origin[axis] < box.min[axis] || origin[axis] > box.max[axis]) return std::nullopt;
      continue;
    }
    const double low = (box.min[axis] - origin[axis]) / direction[axis];
    const double high = (box.max[axis] - origin[axis]) / direction[axis];
    along.from = std::max(along.from, std::min(low, high));
    along.to = std::min(along.to, std::max(low, high));
  }
  return along.from <= along.to ? std::optional(along) : std::nullopt;
}

Bounds triangle_bounds(const Mesh& mesh) {
  Bounds bounds;
  for (const Triangle& triangle : mesh.triangles) {
    if (!std::ranges::all_of(triangle, [&](std::uint32_t i) { return is_finite(mesh.positions[i]); })) continue;
    for (const std::uint32_t i : triangle) bounds.include(mesh.positions[i]);
  }
  return bounds;
}

Bounds transformed_bounds(const Bounds& box, const Mat4& transform) {
  if (box.is_empty()) return box;
  const Vec3 center = transform_point(transform, box.center());
  Vec3 half(0);
  for (int axis = 0; axis < 3; ++axis) half += glm::abs(Vec3(transform[axis])) * (box.size()[axis] / 2);
  return {center - half, center + half};
}

}  // namespace pfl
