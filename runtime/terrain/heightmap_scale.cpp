#include "runtime/terrain/heightmap_scale.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/math/vectors.h"

namespace pfl {
namespace {

/// In metres. Beyond it, the 32-bit floats of a file are too coarse for any use.
constexpr double farthest = 1e9;
constexpr double white_level = 65535;

/// A survey in whole metres is nearly black, as no mountain is a seventh of 16 bits high. The levels of an 8-bit
/// picture are multiples of 257.
bool holds_metres(const Grid& greys) {
  constexpr double highest_mountain = 9000;
  return std::ranges::max(greys.samples) * white_level <= highest_mountain &&
         std::ranges::any_of(greys.samples, [](float grey) { return std::lround(grey * white_level) % 257 != 0; });
}

/// The finest of the spacings in which surveys are published at which the land is no steeper than real hills are.
double likely_cell(const Grid& heights) {
  constexpr std::array spacings{1.0, 2.0, 5.0, 10.0, 30.0, 90.0, 250.0, 1000.0};
  constexpr double hilly = 0.3;
  double rise = 0;
  for (std::size_t z = 1; z < heights.size.height; ++z)
    for (std::size_t x = 1; x < heights.size.width; ++x)
      rise += glm::length(Vec2(*heights.at(x - 1, z), *heights.at(x, z - 1)) - Vec2(*heights.at(x, z)));
  rise /= static_cast<double>(heights.size.area());
  const auto* found = std::ranges::find_if(spacings, [&](double cell) { return rise <= hilly * cell; });
  return found == spacings.end() ? spacings.back() : *found;
}

}  // namespace

void check_field(const Grid& heights, double cell) {
  if (std::min(heights.size.width, heights.size.height) < 2)
    fail("a terrain needs at least 2 by 2 samples, but has {} by {}", heights.size.width, heights.size.height);
  const auto longest = static_cast<double>(std::max(heights.size.width, heights.size.height));
  if (std::isnan(cell) || cell < 1e-6 || cell * longest > farthest)
    fail("the cells of this terrain must be from 1e-6 to {:.3g} m wide, not {}", farthest / longest, cell);
}

Heightmap scaled_heightmap(Grid greys, const HeightmapScale& known) {
  // As high as an eighth of its width, a painted heightmap looks like mountains.
  constexpr double usual_height = 0.125;
  check_field(greys, known.cell.value_or(1));
  const bool is_painted = !known.range && !holds_metres(greys);
  const auto longest = static_cast<double>(std::max(greys.size.width, greys.size.height));
  const HeightRange range =
      known.range.value_or(HeightRange{0, is_painted ? usual_height * longest * known.cell.value_or(1) : white_level});
  if (!(range.black < range.white) || range.black < -farthest || range.white > farthest)
    fail("a height range must rise, and lie within 1e9 m of 0, but is from {} to {}", range.black, range.white);
  for (float& sample : greys.samples) {
    // The float of a stored level is a little off, which would show in a survey's whole metres.
    const double level = sample * white_level;
    const double exact = std::abs(level - std::round(level)) < 0.01 ? std::round(level) : level;
    sample = static_cast<float>(range.black + (range.white - range.black) * exact / white_level);
  }
  const double cell = known.cell ? *known.cell : is_painted ? 1 : likely_cell(greys);
  return {std::move(greys), cell, range};
}

}  // namespace pfl
