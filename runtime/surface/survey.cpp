#include "runtime/surface/survey.h"

#include "runtime/surface/survey/surveyor.h"

namespace pfl {
namespace {

using surveying::World;

/// Which of the copies that instancing makes of a surface a probe is on.
std::uint32_t copy_at(const World& world, const Probe& probe, std::uint32_t first, std::uint32_t count) {
  if (count == 1 || !surveying::is_in_range(probe.position)) return first;
  const std::optional<RayHit> hit = world.index().nearest(probe.position, 0.01, [&](const RayHit& found) {
    return found.placement >= first && found.placement < first + count && found.triangle == probe.triangle;
  });
  return hit ? hit->placement : first;
}

}  // namespace

struct Survey::State : surveying::Fields {
  using Fields::Fields;
};

Survey::Survey(const Scene& scene, bool ignores_edges) : state_(std::make_unique<State>(scene)) {
  state_->edges.is_blind = ignores_edges;
}

Survey::~Survey() = default;

std::size_t Survey::add_sources(const SourceTest& test, double reach) {
  std::vector<bool> is_source;
  is_source.reserve(state_->world.pieces().size());
  for (const surveying::Piece& piece : state_->world.pieces()) is_source.push_back(test(piece.object, piece.surface));
  state_->sources.emplace_back(state_->world, std::move(is_source), reach, state_->budget);
  return state_->sources.size() - 1;
}

void Survey::measure(const Request& request, std::span<const Probe> probes, std::span<Surroundings> results) const {
  const World& world = state_->world;
  const auto owner = [](const surveying::Piece& piece) { return std::pair(piece.object, piece.surface); };
  const auto copies = std::ranges::equal_range(world.pieces(), std::pair(request.object, request.surface), {}, owner);
  if (copies.empty()) {
    std::ranges::fill(results, Surroundings{});
    return;
  }
  const auto first = static_cast<std::uint32_t>(copies.begin() - world.pieces().begin());
  const auto piece_of = [&](std::size_t i) {
    return copy_at(world, probes[i], first, static_cast<std::uint32_t>(copies.size()));
  };
  for (std::size_t start = 0; start < probes.size();) {
    const std::uint32_t piece = piece_of(start);
    std::size_t count = 1;
    while (start + count < probes.size() && piece_of(start + count) == piece) ++count;
    measure_piece(*state_, piece, request, probes.subspan(start, count), results.subspan(start, count));
    start += count;
  }
}

}  // namespace pfl
