// A chart of a canvas, with its share of the texels.
#pragma once

#include "runtime/surface/canvas.h"

namespace pfl::baking {

constexpr int longest_page_side = 4096;

struct Patch {
  Patch(const Canvas& whole, Chart own_chart, double wanted_density);
  /// The same, for a piece of its chart.
  Patch piece(Chart own_chart) const;

  /// The steps from its first texel to its last. Their middles are on the chart's bounds, so no lookup leaves them.
  glm::ivec2 steps() const;
  /// The texels around those, which keep others out of its mipmaps.
  int padding() const;
  glm::ivec2 room() const { return (steps() + 2 + 2 * padding()) / 2 * 2; }

  const Canvas* canvas;
  Chart chart;
  /// In the world.
  Bounds bounds;
  /// In texels to the metre. Where the budget is short, each gets what it wants times its weight and a common factor.
  double wanted, weight = 1, density = 0;
  bool is_overlay = false;
  /// Whether the old textures are finer than its texels.
  bool is_filtered = false;
  /// Whether a layer is known to change its opacity.
  bool has_opacity = false;
  /// Of its first texel, in its page.
  glm::ivec2 corner{0};
};

/// What of the patch's chart lies in the box.
Chart part_within(const Patch& patch, const Bounds& box);

/// Sets each density, so that together they take at most so many texels if they can. Gives the common factor, which
/// is at most `finest`.
double share_out(std::span<Patch> patches, double texels, double finest);

/// Runs of patches of one canvas, each of about so much cost: the index of each run's first, and then their number.
std::vector<std::size_t> runs_of(std::span<const Patch> patches, double cost,
                                 const std::function<double(const Patch&)>& cost_of);

}  // namespace pfl::baking
