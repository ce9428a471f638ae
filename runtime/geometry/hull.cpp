#include "runtime/geometry/hull.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "runtime/geometry/proximity.h"

namespace pfl {
namespace {

/// Whole numbers up to this have exact triple products in doubles, so no test of a side is ever wrong.
constexpr double grid_steps = 1 << 16;

template <typename Measure>
std::uint32_t best_of(std::span<const Vec3> points, const Measure& measure) {
  return static_cast<std::uint32_t>(std::ranges::max_element(points, {}, measure) - points.begin());
}

/// Four faces that point outwards.
std::vector<Triangle> first_tetrahedron(std::span<const Vec3> grid) {
  const auto squared = [](const Vec3& v) { return glm::dot(v, v); };
  const std::uint32_t a = best_of(grid, squared);
  std::uint32_t b = best_of(grid, [&](const Vec3& p) { return squared(p - grid[a]); });
  std::uint32_t c = best_of(grid, [&](const Vec3& p) { return squared(area_normal({grid[a], grid[b], p})); });
  const Vec3 normal = area_normal({grid[a], grid[b], grid[c]});
  const std::uint32_t d = best_of(grid, [&](const Vec3& p) { return std::abs(glm::dot(normal, p - grid[a])); });
  const double height = glm::dot(normal, grid[d] - grid[a]);
  if (std::abs(height) <= 2 * glm::length(normal)) return {};
  if (height > 0) std::swap(b, c);
  return {{a, b, c}, {b, a, d}, {c, b, d}, {a, c, d}};
}

void add_corner(std::vector<Triangle>& faces, std::span<const Vec3> grid, std::uint32_t corner) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  std::erase_if(faces, [&](const Triangle& face) {
    const Vec3 normal = area_normal({grid[face[0]], grid[face[1]], grid[face[2]]});
    if (glm::dot(normal, grid[corner] - grid[face[0]]) <= 0) return false;
    for (int i = 0; i < 3; ++i) edges.emplace_back(face[i], face[(i + 1) % 3]);
    return true;
  });
  std::ranges::sort(edges);
  for (const auto& [from, to] : edges)
    if (!std::ranges::binary_search(edges, std::pair(to, from))) faces.push_back({from, to, corner});
}

}  // namespace

Bounds bounds_of(std::span<const Vec3> points) {
  Bounds box;
  for (const Vec3& point : points) box.include(point);
  return box;
}

Mesh convex_hull(std::span<const Vec3> points) {
  const Bounds box = bounds_of(points);
  const double step = largest(box.size()) / grid_steps;
  if (!std::isnormal(step)) return {};
  std::vector<Vec3> grid(points.size());
  std::ranges::transform(points, grid.begin(), [&](const Vec3& p) { return glm::round((p - box.center()) / step); });
  Mesh hull{.triangles = first_tetrahedron(grid)};
  if (hull.triangles.empty()) return hull;

  // The outermost come first, so that few points on a face or within become corners for a while.
  std::vector<std::uint32_t> order(points.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return -glm::dot(grid[i], grid[i]); });
  for (const std::uint32_t corner : order) add_corner(hull.triangles, grid, corner);

  std::vector<std::optional<std::uint32_t>> kept(points.size());
  for (Triangle& face : hull.triangles) {
    for (std::uint32_t& corner : face) {
      std::optional<std::uint32_t>& index = kept[corner];
      if (!index) {
        index = static_cast<std::uint32_t>(hull.positions.size());
        hull.positions.push_back(points[corner]);
      }
      corner = *index;
    }
  }
  return hull;
}

Mesh simple_hull(std::span<const Vec3> points) {
  const Bounds box = bounds_of(points);
  const double thinnest = std::max(largest(box.size()), 1e-6) / 200;
  // Directions are relative to the bounds, or else those of a plank would all find its two faces.
  const Vec3 size = glm::max(box.size(), thinnest);
  std::vector<Vec3> corners;
  for (int i = 0; i < 27; ++i) {
    const Vec3 way = Vec3(glm::ivec3(i % 3, i / 3 % 3, i / 9) - 1) / size;
    if (way != Vec3(0)) corners.push_back(points[best_of(points, [&](const Vec3& p) { return glm::dot(p, way); })]);
  }
  Mesh hull = convex_hull(corners);
  std::array axes{0, 1, 2};
  std::ranges::stable_sort(axes, {}, [&](int axis) { return box.size()[axis]; });
  for (const int axis : axes) {
    if (!hull.triangles.empty()) break;
    Vec3 lift(0);
    lift[axis] = thinnest;
    for (const Vec3& corner : std::vector(corners)) corners.push_back(corner + lift);
    hull = convex_hull(corners);
  }
  return hull;
}

}  // namespace pfl
