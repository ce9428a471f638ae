#include "runtime/geometry/silhouette.h"

#include <algorithm>
#include <cmath>

namespace pfl {
namespace {

using Edge = std::pair<GridPoint, GridPoint>;
using Loop = std::vector<GridPoint>;

std::int64_t turn(const GridPoint& a, const GridPoint& b, const GridPoint& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/// In order, and without the pairs that run against each other.
std::vector<Edge> boundary_of(std::vector<Edge> edges) {
  std::vector<Edge> reversed;
  reversed.reserve(edges.size());
  for (const auto& [from, to] : edges) reversed.emplace_back(to, from);
  std::ranges::sort(edges);
  std::ranges::sort(reversed);
  std::vector<Edge> boundary;
  std::ranges::set_difference(edges, reversed, std::back_inserter(boundary));
  return boundary;
}

Loop without_straight_corners(const Loop& loop) {
  Loop kept;
  for (const GridPoint& point : loop) {
    while (kept.size() >= 2 && turn(kept.end()[-2], kept.back(), point) == 0) kept.pop_back();
    kept.push_back(point);
  }
  while (kept.size() >= 3 && turn(kept.end()[-2], kept.back(), kept.front()) == 0) kept.pop_back();
  return kept;
}

/// As many edges leave each point as reach it, so a walk can only end where it began.
void add_loops(const std::vector<Edge>& boundary, std::vector<Loop>& loops) {
  // At the first edge from each point, how many from that point have been walked.
  std::vector<std::size_t> taken(boundary.size());
  const auto take_from = [&](const GridPoint& point) -> const Edge* {
    const auto first =
        static_cast<std::size_t>(std::ranges::lower_bound(boundary, point, {}, &Edge::first) - boundary.begin());
    const std::size_t next = first + taken[first];
    if (next == boundary.size() || boundary[next].first != point) return nullptr;
    ++taken[first];
    return &boundary[next];
  };
  for (const Edge& start : boundary) {
    Loop loop;
    for (const Edge* edge = take_from(start.first); edge; edge = take_from(edge->second)) {
      loop.push_back(edge->first);
      if (edge->second == start.first) break;
    }
    if (loop = without_straight_corners(loop); loop.size() >= 3) loops.push_back(std::move(loop));
  }
}

}  // namespace

std::vector<Loop> silhouette(std::span<const Vec2> points, std::span<const Triangle> triangles) {
  const auto rounded = [&](std::uint32_t i) { return GridPoint{std::llround(points[i].x), std::llround(points[i].y)}; };
  std::vector<Edge> fronts;
  std::vector<Edge> backs;
  for (const Triangle& triangle : triangles) {
    const GridPoint a = rounded(triangle[0]);
    const GridPoint b = rounded(triangle[1]);
    const GridPoint c = rounded(triangle[2]);
    if (turn(a, b, c) > 0) fronts.insert(fronts.end(), {{a, b}, {b, c}, {c, a}});
    if (turn(a, b, c) < 0) backs.insert(backs.end(), {{b, a}, {c, b}, {a, c}});
  }
  fronts = boundary_of(std::move(fronts));
  backs = boundary_of(std::move(backs));
  std::vector<Loop> loops;
  add_loops(fronts, loops);
  // The back of a solid has the outline of its front.
  if (backs != fronts) add_loops(backs, loops);
  return loops;
}

}  // namespace pfl
