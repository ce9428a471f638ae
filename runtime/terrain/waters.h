// The sea, lakes and rivers of a height field. Places and widths are in cells, and heights in metres.
#pragma once

#include "runtime/math/vectors.h"
#include "runtime/terrain/drainage.h"

namespace pfl {

struct WaterRules {
  /// In metres.
  double cell = 1;
  float sea_level = no_sea;
  /// How many samples must drain through one for a river to spring there.
  double river_area = 0;
  /// A river's width, over the root of the area that it drains.
  double river_width = 0;
  /// A hollow with fewer samples, or a shallower one, stays dry, and rivers cut their way out of it.
  double lake_area = 0, lake_depth = 0;
};

struct LakeSite {
  double level = 0, area = 0;
  Vec2 outlet{0};
  Bounds bounds;
};

struct RiverCourse {
  std::vector<Vec3> points;
  std::vector<double> widths;
};

struct Waters {
  /// With the beds of the rivers.
  Grid land;
  Grid depths;
  /// In square metres.
  Grid drained;
  /// From 1, and 0 outside the lakes.
  Grid lake_numbers;
  std::vector<LakeSite> lakes;
  /// Each comes before its tributaries.
  std::vector<RiverCourse> rivers;
};

Waters find_waters(const Grid& heights, const WaterRules& rules, const Budget& budget);

/// The rivers that link the lakes and the sea.
std::vector<RiverCourse> trace_rivers(const Grid& heights, const Drainage& drainage, const Grid& lake_numbers,
                                      const WaterRules& rules, const Budget& budget);

/// In metres, for a width in cells.
inline double river_depth(double width, const WaterRules& rules) { return width * rules.cell / 10; }

}  // namespace pfl
