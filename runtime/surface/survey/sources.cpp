#include "runtime/surface/survey/sources.h"

namespace pfl::surveying {
namespace {

constexpr double finest_step = 1.0 / 32;
/// In steps of a lattice: from what distance the next finer one is used alone, and from what distance not at all.
constexpr double near_steps = 1.5, far_steps = 2.5;
/// How far water spreads around a source that stands on level ground.
constexpr double puddle = 0.2;

std::vector<Piece> chosen(const World& all, const std::vector<bool>& is_chosen) {
  std::vector<Piece> pieces;
  for (std::size_t i = 0; i < is_chosen.size(); ++i)
    if (is_chosen[i]) pieces.push_back(all.pieces()[i]);
  return pieces;
}

}  // namespace

Sources::Sources(const World& all, std::vector<bool> is_source, double reach, Budget& budget)
    : is_source_(std::move(is_source)),
      reach_(reach > 0 ? std::min(reach, farthest) : 0),
      world_(chosen(all, is_source_), budget),
      streaks_([this](const Lattice& lattice, const glm::ivec3& cell) { return source_drips(world_, lattice, cell); }) {
}

Sources::Reader::Reader(const Sources& sources, std::uint32_t piece, double spacing, std::size_t probe_count)
    : sources_(sources), is_source_(sources.is_source_[piece]), streaks_(sources.streaks_, spacing, probe_count) {
  const double finest = Lattice(finest_step, 2 * spacing).step;
  const double reach = std::max(sources.reach_, puddle);
  for (const double factor : {16, 4, 1}) {
    const Lattice lattice(finest_step, finest * factor);
    // Every node of a cell that has a point within reach holds its true distance.
    levels_.emplace_back(lattice.step,
                         DistanceField::Reader(sources.distances_, lattice, reach + 4 * lattice.step, probe_count));
  }
}

double Sources::Reader::unlimited_distance(const Vec3& point) {
  double distance = 0;
  double rest = 1;
  for (auto& [step, reader] : levels_) {
    const double found = reader.at(point);
    const double share = step == levels_.back().first ? 1 : ramp(near_steps * step, far_steps * step, found);
    distance += rest * share * found;
    rest *= 1 - share;
    if (rest == 0) break;
  }
  return distance;
}

double Sources::Reader::distance(const Vec3& point) {
  if (is_source_) return 0;
  return sources_.world_.pieces().empty() ? sources_.reach_ : std::min(unlimited_distance(point), sources_.reach_);
}

double Sources::Reader::runoff(const Spot& spot) {
  if (is_source_) return 1;
  if (sources_.world_.pieces().empty()) return 0;
  const double steepness = ramp(0.95, 0.8, spot.normal.y) * ramp(-0.6, -0.3, spot.normal.y);
  const double pooling = ramp(0.5, 0.9, spot.normal.y);
  return std::max(steepness > 0 ? steepness * streaks_.at(spot) : 0,
                  pooling > 0 ? 0.7 * pooling * ramp(puddle, 0, unlimited_distance(spot.position)) : 0);
}

}  // namespace pfl::surveying
