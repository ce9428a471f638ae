#include "runtime/geometry/roof/gables.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "runtime/math/planar.h"
#include "runtime/math/portable.h"

namespace pfl::roof {
namespace {

/// In degrees. A wall may bend by the first. The two corners of an end turn by the second each, and by the third
/// together, which leaves out the sides of a hexagon: no ridge would run up to them.
constexpr double greatest_bend = 15, least_corner = 30, least_corners = 125;

/// The edges from one corner to the next.
struct Wall {
  std::vector<FrontEdge*> edges;
  std::vector<Arc> arcs;
  Vec2 chord{0};
  /// To the left, at its start.
  double turn = 0;
  std::size_t previous = 0, next = 0;
  bool is_gable = false;
};

double turn_between(const Vec2& a, const Vec2& b) { return portable::atan2(wedge(a, b), glm::dot(a, b)); }

void add_walls(std::vector<FrontEdge>& ring, const Surface& surface, std::vector<Wall>& walls) {
  const std::size_t count = ring.size();
  const auto turn_at = [&](std::size_t i) {
    return turn_between(ring[(i + count - 1) % count].direction, ring[i].direction);
  };
  std::size_t start = 0;
  while (start < count && std::abs(turn_at(start)) <= greatest_bend) ++start;
  if (start == count) return;
  const std::size_t first = walls.size();
  for (std::size_t step = 0; step < count; ++step) {
    const std::size_t i = (start + step) % count;
    if (const double turn = turn_at(i); std::abs(turn) > greatest_bend)
      walls.push_back({.turn = turn, .previous = walls.size() - 1, .next = walls.size() + 1});
    const Arc arc{ring[i].start, ring[(i + 1) % count].start};
    walls.back().edges.push_back(&ring[i]);
    walls.back().arcs.push_back(arc);
    walls.back().chord += surface.plan(arc.to) - surface.plan(arc.from);
  }
  walls[first].previous = walls.size() - 1;
  walls.back().next = first;
}

std::vector<Wall> walls_of(Footing& footing) {
  std::vector<Wall> walls;
  for (std::vector<FrontEdge>& ring : footing.front) add_walls(ring, footing.surface, walls);
  return walls;
}

bool is_end(const Wall& wall, const Wall& next) {
  const auto is_straight = [&](const FrontEdge* edge) {
    return std::abs(turn_between(wall.chord, edge->direction)) <= greatest_bend;
  };
  return &wall != &next && std::min(wall.turn, next.turn) > least_corner &&
         std::ranges::all_of(wall.edges, is_straight);
}

/// So that rounding does not decide between walls that are alike.
double rounded(double share) { return std::round(share * 1e5); }

/// Lower ranks go first, and ties in the order of the walls.
using Candidates = std::set<std::pair<std::pair<double, double>, std::size_t>>;

void mark_apart(std::vector<Wall>& walls, const Candidates& candidates) {
  for (const auto& [rank, index] : candidates) {
    Wall& wall = walls[index];
    wall.is_gable = !walls[wall.previous].is_gable && !walls[wall.next].is_gable;
    for (FrontEdge* edge : wall.edges) edge->gable = wall.is_gable ? index + 1 : 0;
  }
}

}  // namespace

void mark_gables_at_hips(Footing& footing, const Surface& hipped) {
  std::map<Arc, std::size_t> owners;
  for (std::size_t i = 0; i < hipped.facets.size(); ++i)
    for (const Arc& arc : hipped.facets[i].arcs)
      if (arc.from != arc.to) owners[arc] = i;
  std::vector<Wall> walls = walls_of(footing);
  const auto is_triangle = [&](const Wall& wall) {
    std::set<std::size_t> near;
    for (const Wall* each : {&wall, &std::as_const(walls)[wall.previous], &std::as_const(walls)[wall.next]})
      for (const Arc& arc : each->arcs) near.insert(owners.at(arc));
    for (const Arc& eave : wall.arcs)
      for (const Arc& arc : hipped.facets[owners.at(eave)].arcs)
        if (const auto other = owners.find(arc.reversed()); other != owners.end() && !near.contains(other->second))
          return false;
    return true;
  };
  Candidates candidates;
  for (std::size_t i = 0; i < walls.size(); ++i) {
    const Wall& wall = walls[i];
    const Wall& next = walls[wall.next];
    if (!is_end(wall, next) || wall.turn + next.turn < least_corners || !is_triangle(wall)) continue;
    const double length = glm::length(wall.chord);
    candidates.insert({{rounded(length / footing.extent), rounded(std::abs(wall.chord.x) / length)}, i});
  }
  mark_apart(walls, candidates);
}

void mark_gables_along(Footing& footing, const Vec2& axis) {
  std::vector<Wall> walls = walls_of(footing);
  Candidates candidates;
  for (std::size_t i = 0; i < walls.size(); ++i) {
    if (!is_end(walls[i], walls[walls[i].next])) continue;
    const double slant = rounded(std::abs(glm::dot(glm::normalize(walls[i].chord), glm::normalize(axis))));
    if (slant <= rounded(portable::sin(45))) candidates.insert({{slant, 0}, i});
  }
  mark_apart(walls, candidates);
}

bool unmark_buried_gables(Footing& footing, const Footing& eaves) {
  std::set<std::size_t> buried;
  auto facet = eaves.surface.facets.begin();
  for (const std::vector<FrontEdge>& ring : eaves.front)
    for (const FrontEdge& edge : ring) {
      // An arc that runs the way of the base has the wall above it.
      const auto stands_on_slope = [&](const Arc& arc) {
        const Vec3& from = eaves.surface.nodes[arc.from];
        const Vec3& to = eaves.surface.nodes[arc.to];
        return glm::dot(Vec2(to - from), edge.direction) > 0 && std::max(from.z, to.z) > 0;
      };
      if (edge.gable != 0 && std::ranges::any_of(net_arcs(facet->arcs), stands_on_slope)) buried.insert(edge.gable);
      ++facet;
    }
  for (std::vector<FrontEdge>& ring : footing.front)
    for (FrontEdge& edge : ring)
      if (buried.contains(edge.gable)) edge.gable = 0;
  return !buried.empty();
}

}  // namespace pfl::roof
