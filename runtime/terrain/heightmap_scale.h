// How wide and how high the land of a heightmap is.
#pragma once

#include <optional>

#include "runtime/image/pictures.h"

namespace pfl {

/// Throws if it has too few samples for a terrain, or cells of no usable width.
void check_field(const Grid& heights, double cell);

/// The heights of black and of white, in metres.
struct HeightRange {
  double black = 0, white = 1;
};

/// What is known of a heightmap. The rest is guessed.
struct HeightmapScale {
  std::optional<double> cell;
  std::optional<HeightRange> range;
};

struct Heightmap {
  /// In metres.
  Grid heights;
  double cell = 1;
  HeightRange range;
};

/// From grey levels between 0 and 1.
Heightmap scaled_heightmap(Grid greys, const HeightmapScale& known);

}  // namespace pfl
