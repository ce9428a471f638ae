// Where the rain on each sample goes: a forest whose roots are the outlets. It takes time in step with the samples.
#pragma once

#include <limits>

#include "runtime/terrain/lattice.h"

namespace pfl {

constexpr float no_sea = std::numeric_limits<float>::lowest();

struct DrainageRules {
  /// Whether water leaves wherever it touches the border, or only where it finds no lower sample there.
  bool leaves_anywhere = true;
  /// What lies below is an outlet.
  float sea_level = no_sea;
  /// Water takes one of the steeper ways down, by chance, as the steepest alone draws the lattice's eight directions.
  std::uint64_t key = 0;
};

struct Drainage {
  /// The neighbour that each sample drains to, or itself for an outlet. From a pit, that leads up to the lowest pass.
  std::vector<SampleIndex> receivers;
  /// Each sample comes before its receiver.
  std::vector<SampleIndex> order;
  /// How many samples drain through each, with itself.
  std::vector<std::uint32_t> areas;
  /// The surface of the ground, or of the water that stands on it once each hollow has filled.
  std::vector<float> levels;

  /// Uses its memory again, if it has been traced before.
  void trace(const Grid& heights, const DrainageRules& rules, const Budget& budget);
  bool is_outlet(SampleIndex sample) const { return receivers[sample] == sample; }
};

}  // namespace pfl
