#include "runtime/geometry/contour.h"

#include "runtime/geometry/mesh_builder.h"

namespace pfl {

std::vector<Vec2> distinct_points(std::span<const Vec2> points) {
  Bounds bounds;
  for (const Vec2& point : points) bounds.include(Vec3(point, 0));
  const double tolerance = same_point_share * glm::length(bounds.size());
  std::vector<Vec2> kept;
  for (const Vec2& point : points)
    if (kept.empty() || glm::distance(kept.back(), point) > tolerance) kept.push_back(point);
  if (kept.size() > 2 && glm::distance(kept.back(), kept.front()) <= tolerance) kept.back() = kept.front();
  return kept;
}

double swept_area(std::span<const Vec2> points) {
  double doubled = 0;
  for (std::size_t i = 1; i < points.size(); ++i)
    doubled += (points[i - 1].x + points[i].x) * (points[i].y - points[i - 1].y);
  return doubled / 2;
}

std::vector<ContourEdge> contour_edges(std::span<const Vec2> points) {
  std::vector<ContourEdge> edges;
  edges.reserve(points.size() - 1);
  for (std::size_t i = 1; i < points.size(); ++i) {
    ContourEdge& edge = edges.emplace_back(ContourEdge{points[i - 1], points[i]});
    edge.from_normal = edge.to_normal = edge.flat_normal();
  }
  for (std::size_t i = points.front() == points.back() ? 0 : 1; i < edges.size(); ++i) {
    ContourEdge& before = edges[(i + edges.size() - 1) % edges.size()];
    ContourEdge& after = edges[i];
    after.starts_smoothly = glm::dot(before.flat_normal(), after.flat_normal()) > crease_cosine;
    // Weighting by length keeps a long side flat beside a small fillet.
    if (after.starts_smoothly)
      before.to_normal = after.from_normal =
          glm::normalize(before.flat_normal() * before.length() + after.flat_normal() * after.length());
  }
  return edges;
}

}  // namespace pfl
