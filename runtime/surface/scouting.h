// A first, coarse look at where the paint goes, so that texels are spent only there.
#pragma once

#include "runtime/surface/brush.h"
#include "runtime/surface/patch.h"

namespace pfl::baking {

struct Sighting {
  bool has_paint = false, has_opacity = false;
  /// The most that a layer which has paint there asks for.
  double density = 0;
  /// Those that were looked at, and those of them that are known to see no sky.
  std::size_t spots = 0, shut_in = 0;

  /// As a roof is under its tiles.
  bool is_mostly_shut_in() const { return 6 * shut_in > 5 * spots; }
};

/// One for each patch, from a sixteenth of its texels at most.
std::vector<Sighting> scout(std::span<const Patch> patches, const Brush& brush, Worker& worker);

/// Calls `visit` with so many points that are spread evenly over the chart, each by the weights in its facet.
void spread_over(const Chart& chart, std::size_t count, const std::function<void(const Facet&, const Vec2&)>& visit);

}  // namespace pfl::baking
