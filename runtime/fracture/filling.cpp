#include "runtime/fracture/filling.h"

#include <algorithm>

#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/outline_triangles.h"
#include "runtime/geometry/voronoi.h"

namespace pfl::fracture {
namespace {

using Loop = std::vector<Vec3>;

std::vector<Loop> chained(std::vector<Edge> edges) {
  constexpr double widest_gap = 100 * same_point;
  // Askew, as many points share a coordinate.
  const auto place = [](const Vec3& point) { return glm::dot(point, Vec3(0.61, 0.53, 0.47)); };
  const auto start_of = [&](const Edge& edge) { return place(edge.from); };
  std::erase_if(edges, [](const Edge& edge) { return glm::distance(edge.from, edge.to) < same_point; });
  std::ranges::stable_sort(edges, {}, start_of);
  std::vector<bool> is_used(edges.size());
  std::vector<Loop> loops;
  for (std::size_t first = 0; first < edges.size(); ++first) {
    Loop loop;
    for (std::size_t next = first; !is_used[next];) {
      is_used[next] = true;
      loop.push_back(edges[next].from);
      const Vec3 end = edges[next].to;
      double gap = std::min(widest_gap, glm::distance(end, loop[0]));
      auto i =
          static_cast<std::size_t>(std::ranges::lower_bound(edges, place(end) - gap, {}, start_of) - edges.begin());
      for (; i < edges.size() && start_of(edges[i]) <= place(end) + gap; ++i) {
        if (is_used[i] || glm::distance(edges[i].from, end) >= gap) continue;
        gap = glm::distance(edges[i].from, end);
        next = i;
      }
    }
    if (loop.size() >= 3) loops.push_back(std::move(loop));
  }
  return loops;
}

/// Cuts off the fattest ear each time, so that points on a straight edge stay corners and make no slivers.
/// Gives up, and adds nothing, if the ring crosses itself.
bool clip_ears(Ring ring, Loop loop, std::vector<Corners>& triangles) {
  const std::size_t before = triangles.size();
  while (ring.size() >= 3) {
    const std::size_t count = ring.size();
    std::size_t best = count;
    double fattest = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::array ear{ring[(i + count - 1) % count], ring[i], ring[(i + 1) % count]};
      const Vec2 base = ear[0] - ear[2];
      const double fatness = wedge(ear[1] - ear[0], ear[2] - ear[1]) / glm::dot(base, base);
      const auto is_in_ear = [&](const Vec2& point) {
        return std::ranges::count(ear, point) == 0 && wedge(ear[1] - ear[0], point - ear[0]) >= 0 &&
               wedge(ear[2] - ear[1], point - ear[1]) >= 0 &&
               wedge(base, point - ear[2]) >= -same_point * glm::length(base);
      };
      if (fatness > fattest && std::ranges::none_of(ring, is_in_ear)) {
        fattest = fatness;
        best = i;
      }
    }
    if (best == count) {
      triangles.resize(before);
      return false;
    }
    triangles.push_back({loop[(best + count - 1) % count], loop[best], loop[(best + 1) % count]});
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(best));
    loop.erase(loop.begin() + static_cast<std::ptrdiff_t>(best));
  }
  return true;
}

}  // namespace

std::vector<Corners> fill_rings(std::vector<Edge> edges, const Vec3& normal) {
  constexpr std::size_t most_ears = 40;
  const std::vector<Loop> loops = chained(std::move(edges));
  if (loops.empty()) return {};
  const Vec3 origin = loops[0][0];
  const Vec3 u = direction_in_plane(normal);
  const Vec3 v = glm::cross(normal, u);
  std::vector<Ring> rings(loops.size());
  for (std::size_t i = 0; i < loops.size(); ++i)
    for (const Vec3& point : loops[i]) rings[i].emplace_back(glm::dot(point - origin, u), glm::dot(point - origin, v));

  std::vector<Corners> triangles;
  for (const std::vector<std::size_t>& nest : nest_rings(rings)) {
    const bool is_simple = nest.size() == 1 && rings[nest[0]].size() <= most_ears;
    if (is_simple && clip_ears(rings[nest[0]], loops[nest[0]], triangles)) continue;
    Outline outline;
    Loop points;
    for (const std::size_t ring : nest) {
      outline.rings.push_back(rings[ring]);
      points.insert(points.end(), loops[ring].begin(), loops[ring].end());
    }
    const Triangulation cut = triangulate_outline(outline);
    for (std::size_t i = points.size(); i < cut.points.size(); ++i)
      points.push_back(origin + u * cut.points[i].x + v * cut.points[i].y);
    for (const auto& [a, b, c] : cut.triangles) triangles.push_back({points[a], points[b], points[c]});
  }
  return triangles;
}

}  // namespace pfl::fracture
