// Thermal and hydraulic erosion. Both only move material, so the sum of the heights stays as it was.
#pragma once

#include "runtime/terrain/drainage.h"

namespace pfl {

struct Soil {
  Grid heights;
  /// How much of each height is loose: scree, gravel and silt.
  Grid loose;
};

struct Sliding {
  /// The difference in height over one cell at which loose material comes to rest.
  float repose = 0;
  /// How fast rock that is steeper gives way, from 0 to 1, which is as fast as what is loose.
  float crumbling = 1;
  /// How fast loose material spreads over gentler slopes, from 0 to 1.
  float creep = 0;
};

/// Each step moves material by one cell at most.
void slide(Soil& soil, const Sliding& sliding, std::size_t steps, const Budget& budget);

struct Rainfall {
  float amount = 1;
  /// As in `Sliding`.
  float repose = 0;
  /// The distance between the largest valleys, in cells.
  double valley_size = 0;
  float sea_level = no_sea;
  /// Whether sediment leaves with the water.
  bool has_open_border = false;
  std::uint64_t key = 0;
};

/// Streams cut nothing where `hardness`, which may have any size, is 1. Returns the sum of the heights that have left
/// over the border.
double wash(Soil& soil, const Grid& hardness, const Rainfall& rainfall, const Budget& budget);

}  // namespace pfl
