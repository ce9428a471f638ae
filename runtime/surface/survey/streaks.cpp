#include "runtime/surface/survey/streaks.h"

#include <tuple>

#include "runtime/base/hash.h"

namespace pfl::surveying {
namespace {

constexpr double longest_streak = 2.2;
/// What drips from farther out misses the wall.
constexpr double farthest_out = 0.4;

double noise(double x, std::uint64_t seed) {
  const double node = std::floor(x);
  const auto value = [&](double at) {
    return static_cast<double>(scramble(static_cast<std::uint64_t>(static_cast<std::int64_t>(at)) * 8 + seed) >> 48U);
  };
  return glm::mix(value(node), value(node + 1), ramp(0, 1, x - node)) / 65536;
}

/// From 0 at the line that it falls from, through 1, to 0 at its end.
double fading(double fall, double gap, double length) {
  const double left = std::max(1 - std::max(fall - gap, 0.0) / length, 0.0);
  return ramp(gap / 2 - 0.02, gap + 0.01, fall) * left * (0.4 + 0.6 * left);
}

void remove_doubles(std::vector<Drip>& drips) {
  std::ranges::sort(drips, {}, [](const Drip& drip) {
    return std::tie(drip.from.x, drip.from.y, drip.from.z, drip.to.x, drip.to.y, drip.to.z);
  });
  drips.erase(std::ranges::unique(drips).begin(), drips.end());
}

/// How much rain gathers behind an edge.
double catchment(const World& world, const Edge& edge) {
  const Vec3 middle = glm::mix(edge.from, edge.to, 0.47);
  const Vec3 behind = middle - edge.outward * 0.005 + up * 0.015 - edge.normal * (edge.normal.y > 0.5 ? 0 : 0.005);
  if (world.is_clear(behind, up, 1.5)) return 1;
  // The wind drives some under a lintel or the eaves, but none onto the top of a wall that bears a roof.
  return world.is_clear(behind, up, 0.3) ? 0.8 : 0;
}

}  // namespace

double rivulets(const Vec3& point, const Vec3& normal, double spacing) {
  // Along an axis, and not along the face, so that the facets of a round tower agree.
  const double x = std::abs(normal.x) > 1.013 * std::abs(normal.z) ? point.z : point.x;
  double sum = 0.5;
  std::uint64_t seed = 1;
  for (const auto& [width, weight] : {std::pair{0.29, 0.5}, {0.083, 0.6}, {0.031, 0.4}})
    sum += (noise(x / width, seed++) - 0.5) * weight * ramp(width, width / 2, spacing);
  return ramp(0.1, 0.9, sum);
}

std::vector<Drip> rain_drips(const World& world, const EdgeMap& edges, const Lattice& lattice, const glm::ivec3& cell) {
  std::vector<Drip> drips;
  const Edges near = edges.around(lattice, cell);
  for (const Edge& edge : *near) {
    const bool is_top = std::abs(edge.normal.y) < 0.5 && edge.outward.y > 0.7;
    const bool is_eave = edge.normal.y > 0.5 && edge.outward.y < -0.05;
    const double length = glm::distance(edge.from, edge.to);
    if (edge.turn <= 0 || length < 0.04 || (!is_top && !is_eave)) continue;
    const double flow = catchment(world, edge);
    if (flow == 0) continue;
    const Vec3 facing = is_top ? edge.normal : edge.outward;
    const double end_flow = flow * ramp(0.1, 0.5, length);
    drips.push_back({edge.from, edge.to, glm::normalize(Vec3(facing.x, 0, facing.z)),
                     flow * (0.3 + 0.5 * ramp(0.1, 0.4, length)), edge.starts ? end_flow : 0,
                     edge.stops ? end_flow : 0});
  }
  return drips;
}

std::vector<Drip> source_drips(const World& sources, const Lattice& lattice, const glm::ivec3& cell) {
  std::vector<Drip> drips;
  // Rounding leaves few lines of a fine mesh.
  const double grain = lattice.step / 32;
  sources.around(lattice.middle(cell), lattice.step * 0.867 + edge_reach, [&](const RayHit& hit) {
    const Facet facet = sources.facet(hit);
    if (facet.normal.y > 0.5) return;
    for (int i = 0; i < 3; ++i) {
      Vec3 from = glm::floor(facet.corners[i] / grain + 0.5) * grain;
      Vec3 to = glm::floor(facet.corners[(i + 1) % 3] / grain + 0.5) * grain;
      if (std::tie(to.y, to.x, to.z) < std::tie(from.y, from.x, from.z)) std::swap(from, to);
      // What is steep sheds its water at its foot.
      const bool is_steep = to.y - from.y > 0.7 * glm::distance(from, to);
      drips.push_back(is_steep ? Drip{from, from, Vec3(0), 0, 1, 0} : Drip{from, to, Vec3(0), 0.8});
    }
  });
  remove_doubles(drips);
  return drips;
}

StreakMap::Drips StreakMap::above(const Lattice& lattice, const glm::ivec3& cell) const {
  return above_.get({cell, lattice.level}, [&] {
    std::vector<Drip> all;
    for (int rise = 0; rise * lattice.step < longest_streak + lattice.step; ++rise) {
      const glm::ivec3 higher = cell + glm::ivec3(0, rise, 0);
      const Drips drips = within_.get(
          {higher, lattice.level}, [&] { return std::make_shared<const std::vector<Drip>>(find_(lattice, higher)); });
      all.insert(all.end(), drips->begin(), drips->end());
    }
    remove_doubles(all);
    return std::make_shared<const std::vector<Drip>>(all);
  });
}

StreakMap::Reader::Reader(const StreakMap& map, double spacing, std::size_t probe_count)
    : map_(map),
      lattice_(EdgeMap::cells_for(spacing)),
      spacing_(spacing),
      width_(std::clamp(2 * spacing, 0.07, 0.2)),
      cells_(probe_count) {}

void StreakMap::Reader::fill(Cell& cell, const Spot& spot, const glm::ivec3& index) const {
  const double level = glm::length(Vec2(spot.normal.x, spot.normal.z));
  cell.out = Vec3(spot.normal.x, 0, spot.normal.z) / level;
  cell.across = glm::cross(up, cell.out);
  cell.origin = lattice_.middle(index);
  cell.origin -= spot.normal * glm::dot(cell.origin - spot.facet->corners[0], spot.normal);
  cell.lean = -spot.normal.y / level;
  cell.lines.clear();
  const auto seen = [&](const Vec3& point) {
    const Vec3 way = point - cell.origin;
    return Vec3(glm::dot(way, cell.across), way.y, glm::dot(way, cell.out) - way.y * cell.lean);
  };
  const double reach = lattice_.step * 0.71 + width_;
  const Drips drips = map_.above(lattice_, index);
  for (const Drip& drip : *drips) {
    if (drip.facing != Vec3(0) && glm::dot(drip.facing, cell.out) < 0.6) continue;
    Line line{seen(drip.from), seen(drip.to), drip.flow, drip.first_flow, drip.last_flow};
    if (line.left.x > line.right.x) line = {line.right, line.left, line.flow, line.right_flow, line.left_flow};
    if (line.left.x > reach || line.right.x < -reach || std::max(line.left.y, line.right.y) < -reach) continue;
    if (std::min(line.left.z, line.right.z) > farthest_out || std::max(line.left.z, line.right.z) < -0.05) continue;
    // Of a line that runs into the wall, the nearer end counts.
    if (line.right.x - line.left.x < 1e-3) {
      line.left.z = line.right.z = std::max(std::min(line.left.z, line.right.z), 0.0);
      line.left.y = line.right.y = std::min(line.left.y, line.right.y);
    }
    cell.lines.push_back(line);
  }
}

double StreakMap::Reader::at(const Spot& spot) {
  const glm::ivec3 index = lattice_.cell_of(spot.position);
  const Cell& cell = cells_.get(spot.key(index), [&](Cell& slot) { fill(slot, spot, index); });
  const double x = glm::dot(spot.position - cell.origin, cell.across);
  const double y = spot.position.y - cell.origin.y;
  double most = 0;
  double share = -1;
  for (const Line& line : cell.lines) {
    const double aside = std::max({line.left.x - x, x - line.right.x, 0.0});
    if (aside >= width_) continue;
    const double span = std::max(line.right.x - line.left.x, 1e-3);
    const Vec3 head = glm::mix(line.left, line.right, std::clamp((x - line.left.x) / span, 0.0, 1.0));
    const double fall = head.y - y;
    if (fall < -0.02 || fall > longest_streak) continue;
    if (share < 0) share = rivulets(spot.position, spot.normal, spacing_);
    // It is dry right under an overhang.
    const double gap = std::max(head.z, 0.0) * 0.7;
    const double curtain =
        line.flow * (0.35 + 0.65 * share) * ramp(width_ / 2, 0, aside) * fading(fall, gap, 0.3 + 1.3 * share * share);
    const double ends = std::max(line.left_flow * ramp(width_, 0, std::abs(x - line.left.x)),
                                 line.right_flow * ramp(width_, 0, std::abs(x - line.right.x)));
    const double gush = ends * fading(fall, gap / 2, longest_streak * (0.45 + 0.2 * share + 0.2 * ends));
    most = std::max(most, std::max(curtain, gush) * ramp(farthest_out, 0.2, head.z) * ramp(-0.05, -0.01, head.z));
  }
  return most;
}

}  // namespace pfl::surveying
