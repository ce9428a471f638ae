#include "runtime/geometry/polyhedron_edges.h"

#include <algorithm>
#include <tuple>

namespace pfl {
namespace {

using Edge = Wiring::Edge;

/// Points are sorted along a direction that no wall or row of them is likely to be square to.
double rank_of(const Vec3& point) { return glm::dot(point, Vec3(0.6350, 0.4813, 0.6042)); }

/// The points come out by rank.
Wiring weld(std::span<const HalfEdge> halves, double tolerance) {
  const auto end_at = [&](std::uint32_t end) { return end % 2 == 0 ? halves[end / 2].from : halves[end / 2].to; };
  std::vector<std::pair<double, std::uint32_t>> ends(2 * halves.size());
  for (std::uint32_t end = 0; end < ends.size(); ++end) ends[end] = {rank_of(end_at(end)), end};
  std::ranges::sort(ends);

  Wiring wiring;
  wiring.edges.resize(halves.size());
  std::vector<Vec3>& points = wiring.points;
  std::uint32_t first_near = 0;
  for (const auto& [rank, end] : ends) {
    while (first_near < points.size() && rank_of(points[first_near]) < rank - tolerance) ++first_near;
    std::uint32_t same = first_near;
    while (same < points.size() && glm::distance(points[same], end_at(end)) > tolerance) ++same;
    if (same == points.size()) points.push_back(end_at(end));
    Edge& edge = wiring.edges[end / 2];
    (end % 2 == 0 ? edge.from : edge.to) = same;
    edge.face = halves[end / 2].face;
  }
  std::erase_if(wiring.edges, [](const Edge& edge) { return edge.from == edge.to; });
  return wiring;
}

/// Moves each two that run against each other to `paired`, as one, and returns the rest.
std::vector<Edge> pair_up(std::vector<Edge> edges, std::vector<Edge>& paired) {
  std::ranges::sort(edges, {}, [](const Edge& edge) {
    return std::tuple(std::min(edge.from, edge.to), std::max(edge.from, edge.to), edge.from, edge.face);
  });
  std::vector<Edge> single;
  for (const Edge& edge : edges) {
    if (!single.empty() && single.back().from == edge.to && single.back().to == edge.from) {
      paired.emplace_back(single.back()).other_face = edge.face;
      single.pop_back();
    } else {
      single.push_back(edge);
    }
  }
  return single;
}

std::vector<Edge> divided_at_ends(std::span<const Edge> edges, std::span<const Vec3> points, double tolerance) {
  std::vector<std::uint32_t> ends;
  for (const Edge& edge : edges) ends.insert(ends.end(), {edge.from, edge.to});
  std::ranges::sort(ends);
  ends.erase(std::ranges::unique(ends).begin(), ends.end());

  std::vector<Edge> pieces;
  for (const Edge& edge : edges) {
    const double length = glm::distance(points[edge.from], points[edge.to]);
    const Vec3 direction = (points[edge.to] - points[edge.from]) / length;
    std::vector<std::pair<double, std::uint32_t>> stops;
    // What lies between two points ranks between them.
    for (auto end = std::ranges::upper_bound(ends, std::min(edge.from, edge.to)); *end < std::max(edge.from, edge.to);
         ++end) {
      const Vec3 offset = points[*end] - points[edge.from];
      const double along = glm::dot(offset, direction);
      if (along > 0 && along < length && glm::distance(offset, direction * along) <= tolerance)
        stops.emplace_back(along, *end);
    }
    std::ranges::sort(stops);
    pieces.push_back(edge);
    for (const auto& stop : stops) {
      pieces.back().to = stop.second;
      pieces.push_back({stop.second, edge.to, edge.face});
    }
  }
  return pieces;
}

}  // namespace

std::vector<HalfEdge> half_edges_of(std::span<const Face> faces) {
  std::vector<HalfEdge> halves;
  for (std::uint32_t face = 0; face < faces.size(); ++face)
    for (const std::vector<Vec3>& ring : faces[face].rings)
      for (std::size_t i = 0; i < ring.size(); ++i) halves.push_back({ring[i], ring[(i + 1) % ring.size()], face});
  return halves;
}

bool Wiring::is_closed() const {
  return std::ranges::all_of(edges, [](const Edge& edge) { return edge.other_face.has_value(); });
}

Wiring wire(std::span<const HalfEdge> halves, double tolerance) {
  Wiring wiring = weld(halves, tolerance);
  std::vector<Edge> edges;
  std::vector<Edge> single = pair_up(std::move(wiring.edges), edges);
  single = pair_up(divided_at_ends(single, wiring.points, tolerance), edges);
  edges.insert(edges.end(), single.begin(), single.end());
  wiring.edges = std::move(edges);
  return wiring;
}

}  // namespace pfl
