// Material slides to each neighbour that lies too far below. Both ends of a pair work out the same flow, so that no
// sample writes to another, and what one loses the other gains.
#include <algorithm>
#include <cmath>

#include "runtime/terrain/erosion.h"
#include "runtime/terrain/row_pairs.h"

namespace pfl {
namespace {

/// With eight neighbours, a larger share would overshoot.
constexpr float share = 1.0F / 8;
/// In metres. A film that thins without end would become a subnormal number, which is slow.
constexpr float thinnest = 1e-6F;

void slide_row(const Soil& soil, Sliding sliding, std::size_t y, Soil& next) {
  const std::size_t width = soil.heights.size.width;
  const float* all_heights = soil.heights.samples.data();
  const float* all_loose = soil.loose.samples.data();
  const float* heights = soil.heights.at(0, y);
  const float* loose = soil.loose.at(0, y);
  std::vector<float> flows(2 * width);
  float* gains = flows.data();
  float* losses = gains + width;
  const auto flow = [sliding](float fall, float distance, float supply) {
    const float excess = std::max(fall - sliding.repose * distance, 0.0F);
    return std::min(std::max(fall * sliding.creep, excess), supply + excess * sliding.crumbling);
  };
  for_each_pair_in_row(soil.heights.size, y, [=](std::size_t x, std::size_t other, float distance) {
    gains[x] += flow(all_heights[other] - heights[x], distance, all_loose[other]);
    losses[x] += flow(heights[x] - all_heights[other], distance, loose[x]);
  });
  for (std::size_t x = 0; x < width; ++x) {
    const float left = std::max(loose[x] - losses[x] * share, 0.0F) + gains[x] * share;
    *next.heights.at(x, y) = heights[x] + (gains[x] - losses[x]) * share;
    *next.loose.at(x, y) = left < thinnest ? 0 : left;
  }
}

}  // namespace

void slide(Soil& soil, const Sliding& sliding, std::size_t steps, const Budget& budget) {
  const ImageSize size = soil.heights.size;
  Soil next{Grid(size), Grid(size)};
  for (std::size_t step = 0; step < steps; ++step) {
    for_each_row(budget, size.height, [&](std::size_t y) { slide_row(soil, sliding, y, next); });
    std::swap(soil, next);
  }
}

}  // namespace pfl
