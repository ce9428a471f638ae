#include "runtime/geometry/roof/facets.h"

#include <algorithm>
#include <iterator>

#include "runtime/geometry/crossings.h"
#include "runtime/geometry/outline_rings.h"

namespace pfl::roof {
namespace {

/// For each node, whether it merely lies along an edge, which it should not cut in two.
std::vector<bool> find_passing_nodes(const Surface& surface, const std::vector<Arc>& sorted_arcs, double tolerance) {
  std::vector<bool> passing(surface.nodes.size());
  for (auto first = sorted_arcs.begin(); first != sorted_arcs.end();) {
    const auto end = std::find_if(first, sorted_arcs.end(), [&](const Arc& arc) { return arc.from != first->from; });
    if (end - first == 2) {
      const Vec3 back = surface.nodes[first[0].to] - surface.nodes[first->from];
      const Vec3 on = surface.nodes[first[1].to] - surface.nodes[first->from];
      passing[first->from] =
          glm::dot(back, on) < 0 && glm::length(glm::cross(back, on)) < tolerance * glm::distance(back, on);
    }
    first = end;
  }
  return passing;
}

/// A ring of a face, also as it lies in the face's plane.
struct Loop {
  std::vector<Vec3> points;
  Ring flat;
  double area = 0;
};

std::optional<Loop> flat_loop(std::vector<Vec3> points, const Vec3& normal, const Vec3& origin, double tolerance) {
  const Vec3 right = glm::normalize(glm::cross(std::abs(normal.z) < 0.9 ? Vec3(0, 0, 1) : Vec3(0, 1, 0), normal));
  const Vec3 up = glm::cross(normal, right);
  Loop loop{std::move(points)};
  loop.flat.reserve(loop.points.size());
  for (const Vec3& point : loop.points) {
    if (!(std::abs(glm::dot(point - origin, normal)) <= tolerance)) return std::nullopt;
    loop.flat.emplace_back(glm::dot(point, right), glm::dot(point, up));
  }
  loop.area = ring_area(loop.flat);
  return loop;
}

bool loops_cross(const std::vector<Loop>& loops, double tolerance, const Budget& budget) {
  std::vector<Ring> rings(loops.size());
  std::ranges::transform(loops, rings.begin(), &Loop::flat);
  return has_more_crossings(rings, 0, tolerance, budget);
}

/// By the middles of its edges, since a hole may touch its rim at corners.
bool surrounds(const Ring& rim, const Ring& hole) {
  std::size_t inside = 0;
  for (std::size_t i = 0; i < hole.size(); ++i)
    inside += ring_contains(rim, (hole[i] + hole[(i + 1) % hole.size()]) / 2.0);
  return 2 * inside > hole.size();
}

/// One face for each anticlockwise loop. False if a hole is in none of them.
bool add_faces(const Facet& facet, const std::vector<Loop>& loops, std::vector<Face>& faces) {
  const std::size_t first_face = faces.size();
  std::vector<const Loop*> rims;
  for (const Loop& loop : loops) {
    if (loop.area <= 0) continue;
    rims.push_back(&loop);
    faces.push_back({{loop.points}, facet.normal, facet.trim});
  }
  for (const Loop& hole : loops) {
    if (hole.area > 0) continue;
    std::optional<std::size_t> tightest;
    for (std::size_t i = 0; i < rims.size(); ++i)
      if (rims[i]->area > -hole.area && (!tightest || rims[i]->area < rims[*tightest]->area) &&
          surrounds(rims[i]->flat, hole.flat))
        tightest = i;
    if (!tightest) return false;
    faces[first_face + *tightest].rings.push_back(hole.points);
  }
  return true;
}

}  // namespace

std::vector<Arc> net_arcs(std::vector<Arc> arcs) {
  std::vector<Arc> reverses(arcs.size());
  std::ranges::transform(arcs, reverses.begin(), &Arc::reversed);
  std::ranges::sort(arcs);
  std::ranges::sort(reverses);
  std::vector<Arc> net;
  net.reserve(arcs.size());
  std::ranges::set_difference(arcs, reverses, std::back_inserter(net));
  return net;
}

std::optional<std::vector<Path>> loops_of(const std::vector<Arc>& arcs) {
  std::vector<bool> used(arcs.size());
  const auto follow = [&](NodeId node) -> std::optional<NodeId> {
    auto i = static_cast<std::size_t>(std::ranges::lower_bound(arcs, Arc{node, 0}) - arcs.begin());
    while (i < arcs.size() && used[i]) ++i;
    if (i == arcs.size() || arcs[i].from != node) return std::nullopt;
    used[i] = true;
    return arcs[i].to;
  };
  std::vector<Path> loops;
  for (std::size_t first = 0; first < arcs.size(); ++first) {
    if (used[first]) continue;
    Path path{arcs[first].from};
    do {
      const std::optional<NodeId> next = follow(path.back());
      if (!next) return std::nullopt;
      if (const auto visit = std::ranges::find(path, *next); visit != path.end()) {
        loops.emplace_back(visit, path.end());
        path.erase(visit, path.end());
      }
      path.push_back(*next);
    } while (path.size() > 1);
  }
  return loops;
}

std::optional<Polyhedron> solid_of(Surface surface, double tolerance, const Budget& budget) {
  std::vector<Arc> all;
  for (Facet& facet : surface.facets) {
    facet.arcs = net_arcs(std::move(facet.arcs));
    all.insert(all.end(), facet.arcs.begin(), facet.arcs.end());
  }
  if (all.empty() || !net_arcs(all).empty()) return std::nullopt;
  std::ranges::sort(all);
  const std::vector<bool> passing = find_passing_nodes(surface, all, tolerance);

  Polyhedron solid{.is_solid = true};
  for (const Facet& facet : surface.facets) {
    const std::optional<std::vector<Path>> paths = loops_of(facet.arcs);
    if (!paths) return std::nullopt;
    std::vector<Loop> loops;
    for (const Path& path : *paths) {
      std::vector<Vec3> points;
      for (const NodeId node : path)
        if (!passing[node]) points.push_back(surface.nodes[node]);
      // What is left of a loop without width is an arc and its reverse.
      if (points.size() < 3) continue;
      std::optional<Loop> loop =
          flat_loop(std::move(points), facet.normal, surface.nodes[facet.arcs[0].from], tolerance);
      if (!loop) return std::nullopt;
      loops.push_back(std::move(*loop));
    }
    if (loops_cross(loops, tolerance, budget) || !add_faces(facet, loops, solid.faces)) return std::nullopt;
  }
  return solid;
}

}  // namespace pfl::roof
