#include "runtime/layout/bulk.h"

#include <algorithm>
#include <cmath>

#include "runtime/geometry/plan_hull.h"
#include "runtime/math/portable.h"

namespace pfl::layout {
namespace {

/// Corners so near the base are feet.
constexpr double sole = 0.002;
constexpr double thinnest_slab = 0.12;
constexpr int most_slabs = 8;

Vec3 centroid_of(std::span<const Corners> triangles) {
  Vec3 sum(0);
  double total = 0;
  for (const Corners& t : triangles) {
    const double area = glm::length(area_normal(t));
    sum += (t[0] + t[1] + t[2]) * (area / 3);
    total += area;
  }
  return total > 0 ? sum / total : triangles[0][0];
}

/// Tips it onto its back, where it lies on that side of its hull which is below its middle.
Mat4 toppling(std::span<const Corners> triangles) {
  std::vector<Vec2> side_view;
  for (const Corners& t : triangles)
    for (const Vec3& corner : t) side_view.emplace_back(corner.z, corner.y);
  const Ring hull = convex_hull(std::move(side_view));
  const double middle = centroid_of(triangles).y;
  for (std::size_t i = 0; i < hull.size(); ++i) {
    const Vec2& from = hull[i];
    const Vec2& to = hull[(i + 1) % hull.size()];
    if (from.y < middle || to.y >= middle) continue;
    const Vec2 along = glm::normalize(to - from);
    const Vec3 up(0, along.x, -along.y);
    return glm::transpose(Mat3(Vec3(1, 0, 0), up, glm::cross(Vec3(1, 0, 0), up)));
  }
  return Mat4(1);
}

/// The outermost points in twelve directions, drawn in a little, and more along the sides of what is large.
std::vector<Vec3> rim_of(std::span<const Vec3> points) {
  constexpr int directions = 12;
  constexpr double longest_side = 0.3;
  constexpr double inset = 0.001;
  std::vector<Vec2> outermost;
  for (int i = 0; i < directions; ++i) {
    const double angle = 360.0 * (i + 0.5) / directions;
    const Vec3 direction(portable::cos(angle), 0, portable::sin(angle));
    const Vec3 point = std::ranges::max(points, {}, [&](const Vec3& one) { return glm::dot(one, direction); });
    outermost.emplace_back(point.x, point.z);
  }
  const Ring hull = convex_hull(std::move(outermost));
  std::vector<Vec3> rim;
  for (std::size_t i = 0; i < hull.size(); ++i) {
    const Vec2 side = hull[(i + 1) % hull.size()] - hull[i];
    const int steps = std::clamp(static_cast<int>(std::min(glm::length(side), 100.0) / longest_side) + 1, 1, 8);
    for (int step = 0; step < steps; ++step) {
      const Vec2 point = hull[i] + side * (static_cast<double>(step) / steps);
      const Vec2 inner = point - glm::clamp(point, -inset, inset);
      rim.emplace_back(inner.x, 0, inner.y);
    }
  }
  return rim;
}

/// What is flat may be strewn, as confetti is, and then a gap within its outline would leave some of it in the air.
std::vector<Vec3> flakes_of(std::span<const Corners> triangles, double height) {
  constexpr double flattest = 0.02;
  constexpr double spacing = 0.012;
  constexpr std::size_t most_triangles = 500;
  std::vector<Vec3> flakes;
  if (height > flattest || triangles.size() > most_triangles) return flakes;
  for (const Corners& t : triangles) {
    const Vec3 middle = (t[0] + t[1] + t[2]) * Vec3(1.0 / 3, 0, 1.0 / 3);
    if (std::ranges::none_of(flakes, [&](const Vec3& other) { return glm::distance(middle, other) < spacing; }))
      flakes.push_back(middle);
  }
  return flakes;
}

std::vector<Vec3> extremes_of(std::span<const Vec3> points) {
  std::vector<Vec3> extremes;
  for (int i = 0; i < 27; ++i) {
    const Vec3 direction = glm::ivec3(i % 3, i / 3 % 3, i / 9) - 1;
    const Vec3 point = std::ranges::max(points, {}, [&](const Vec3& one) { return glm::dot(one, direction); });
    if (std::ranges::count(extremes, point) == 0) extremes.push_back(point);
  }
  return extremes;
}

std::vector<Bounds> slabs_of(std::span<const Corners> triangles, double height) {
  const int count = static_cast<int>(std::clamp(height / thinnest_slab, 1.0, double{most_slabs}));
  std::vector<Bounds> slabs(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) {
    const double low = height * i / count;
    const double high = height * (i + 1) / count;
    for (const Corners& triangle : triangles) {
      const Bounds box = corner_bounds(triangle);
      if (box.max.y < low || box.min.y > high + 1e-9) continue;
      if (box.min.y >= low && box.max.y <= high + 1e-9) {
        slabs[i].include(box);
      } else {
        for (const Vec3& point : between_heights(triangle, low, high)) slabs[i].include(point);
      }
    }
  }
  std::erase_if(slabs, [](const Bounds& slab) { return slab.is_empty(); });
  return slabs;
}

}  // namespace

Bulk::Bulk(std::span<const Corners> triangles, bool is_toppled) {
  const Mat4 turn = is_toppled ? toppling(triangles) : Mat4(1);
  for (const Corners& triangle : triangles)
    for (const Vec3& corner : triangle) box.include(transform_point(turn, corner));
  const Vec3 base(box.center().x, box.min.y, box.center().z);
  rest = translation_matrix(-base) * turn;
  box = {box.min - base, box.max - base};

  std::vector<Corners> own(triangles.begin(), triangles.end());
  std::vector<Vec3> points;
  points.reserve(3 * own.size());
  for (Corners& triangle : own)
    for (Vec3& corner : triangle) points.push_back(corner = transform_point(turn, corner) - base);
  slabs = slabs_of(own, box.max.y);
  outline = rim_of(points);
  std::ranges::copy(flakes_of(own, box.max.y), std::back_inserter(outline));
  extremes = extremes_of(points);
  std::erase_if(points, [](const Vec3& point) { return point.y > sole; });
  feet = rim_of(points);
}

bool meets_box(const Corners& triangle, const Bounds& box) {
  const Bounds own = corner_bounds(triangle);
  for (int axis = 0; axis < 3; ++axis)
    if (own.min[axis] >= box.max[axis] || own.max[axis] <= box.min[axis]) return false;
  const Vec3 half = box.size() / 2.0;
  const Corners t{triangle[0] - box.center(), triangle[1] - box.center(), triangle[2] - box.center()};
  const auto separates = [&](const Vec3& axis) {
    const auto [low, high] = std::minmax({glm::dot(t[0], axis), glm::dot(t[1], axis), glm::dot(t[2], axis)});
    const double reach = glm::dot(half, glm::abs(axis));
    return low > reach || high < -reach;
  };
  if (separates(area_normal(t))) return false;
  for (std::size_t edge = 0; edge < 3; ++edge)
    for (int axis = 0; axis < 3; ++axis)
      if (separates(glm::cross(t[(edge + 1) % 3] - t[edge], Mat3(1)[axis]))) return false;
  return true;
}

std::vector<Vec3> between_heights(const Corners& triangle, double low, double high) {
  std::vector<Vec3> polygon;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3& from = triangle[i];
    const Vec3& to = triangle[(i + 1) % 3];
    if (from.y >= low && from.y <= high) polygon.push_back(from);
    for (const double level : from.y < to.y ? std::array{low, high} : std::array{high, low})
      if ((from.y - level) * (to.y - level) < 0)
        polygon.push_back(glm::mix(from, to, (level - from.y) / (to.y - from.y)));
  }
  return polygon;
}

}  // namespace pfl::layout
