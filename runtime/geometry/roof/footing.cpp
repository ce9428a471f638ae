#include "runtime/geometry/roof/footing.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/base/error.h"
#include "runtime/geometry/outline_rings.h"

namespace pfl::roof {
namespace {

constexpr double greatest_noise = 1e-3;
constexpr double noise_per_extent = 1e-4;

bool comes_before(const Vec2& a, const Vec2& b) { return std::pair(a.x, a.y) < std::pair(b.x, b.y); }
bool ring_comes_before(const Ring& a, const Ring& b) {
  return std::ranges::lexicographical_compare(a, b, comes_before);
}

void drop_repeats(Ring& ring) {
  ring.erase(std::ranges::unique(ring).begin(), ring.end());
  if (ring.size() > 1 && ring.front() == ring.back()) ring.pop_back();
}

/// The least of its rotations. More than one starts at the least point if the ring touches itself there.
Ring in_fixed_order(Ring ring, bool is_hole) {
  drop_repeats(ring);
  if (ring.empty()) return ring;
  if ((ring_area(ring) < 0) != is_hole) std::ranges::reverse(ring);
  const Vec2 least = *std::ranges::min_element(ring, comes_before);
  Ring best = ring;
  Ring rotated(ring.size());
  for (auto start = ring.begin(); start != ring.end(); ++start) {
    if (*start != least) continue;
    std::ranges::rotate_copy(ring, start, rotated.begin());
    if (ring_comes_before(rotated, best)) best = rotated;
  }
  return best;
}

/// Gives corners that are within `reach` of each other one place, and returns the places.
std::vector<Vec2> weld_corners(std::vector<Ring>& rings, double reach, const Budget& budget) {
  std::vector<Vec2> places;
  for (Ring& ring : rings) {
    for (Vec2& point : ring) {
      budget.poll();
      const auto near =
          std::ranges::find_if(places, [&](const Vec2& place) { return glm::distance(place, point) <= reach; });
      if (near == places.end())
        places.push_back(point);
      else
        point = *near;
    }
    drop_repeats(ring);
  }
  return places;
}

/// Leads each edge through the corners that touch it.
Ring through_touches(const Ring& ring, const std::vector<Vec2>& corners, double reach, const Budget& budget) {
  Ring result;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    budget.poll();
    const Vec2& from = ring[i];
    const Vec2& to = ring[(i + 1) % ring.size()];
    result.push_back(from);
    const auto first_touch = std::ssize(result);
    for (const Vec2& corner : corners)
      if (corner != from && corner != to && distance_to_segment(corner, from, to) <= reach) result.push_back(corner);
    std::stable_sort(result.begin() + first_touch, result.end(),
                     [&](const Vec2& a, const Vec2& b) { return glm::dot(b - a, to - from) > 0; });
  }
  return result;
}

/// Edges that run along each other, as where a hole shares a stretch of the outline, are left out.
void add_rings(const std::vector<Ring>& rings, Footing& footing) {
  std::map<std::pair<double, double>, NodeId> nodes;
  const auto node_at = [&](const Vec2& point) {
    const auto [entry, is_new] = nodes.try_emplace({point.x, point.y}, nodes.size());
    if (is_new) footing.surface.add_node(Vec3(point, 0));
    return entry->second;
  };
  std::vector<Arc> arcs;
  for (const Ring& ring : rings)
    for (std::size_t i = 0; i < ring.size(); ++i)
      arcs.push_back({node_at(ring[i]), node_at(ring[(i + 1) % ring.size()])});
  const std::vector<Path> loops = loops_of(net_arcs(std::move(arcs))).value();
  for (const Path& loop : loops) {
    std::vector<FrontEdge>& ring = footing.front.emplace_back();
    for (std::size_t i = 0; i < loop.size(); ++i) {
      const Vec2 along = footing.surface.plan(loop[(i + 1) % loop.size()]) - footing.surface.plan(loop[i]);
      ring.push_back({loop[i], glm::normalize(along)});
    }
  }
}

}  // namespace

Footing footing_of(const Outline& outline, const Budget& budget) {
  Bounds bounds;
  for (const Ring& ring : outline.rings)
    for (const Vec2& point : ring) {
      if (!(glm::length(point) < 1e15)) fail("a roof needs an outline of finite size");
      bounds.include(Vec3(point, 0));
    }
  Footing footing{.origin = Vec2(bounds.center()), .extent = std::max(bounds.size().x, bounds.size().y)};
  const double noise = std::min(greatest_noise, noise_per_extent * footing.extent);

  Outline centered;
  for (Ring ring : outline.rings) {
    for (Vec2& point : ring) point -= footing.origin;
    centered.rings.push_back(in_fixed_order(std::move(ring), !centered.rings.empty()));
  }
  if (std::vector<Ring> rings = straightened(centered, {.distance = noise}).rings; !rings.empty()) {
    std::sort(rings.begin() + 1, rings.end(), ring_comes_before);
    const std::vector<Vec2> corners = weld_corners(rings, noise, budget);
    for (Ring& ring : rings) ring = through_touches(ring, corners, noise, budget);
    add_rings(rings, footing);
  }
  if (footing.front.empty()) fail("a roof needs an outline with some area");
  return footing;
}

}  // namespace pfl::roof
