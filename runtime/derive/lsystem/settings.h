// The settings of an L-system.
#pragma once

#include "runtime/derive/worker.h"

namespace pfl {

struct GrowthSettings {
  /// May have a fraction.
  double steps = 1;
  double angle = 90, step = 1;
  /// The diameter of a branch. Without it, a tenth of `step`.
  double width = 0.1;
  /// In world space, and how strongly each segment bends towards it.
  Vec3 tropism{0};
  double susceptibility = 0;
  /// Of a tube. Without it, thick tubes get more than thin ones.
  std::optional<std::int64_t> sides;
  /// The turtle starts with the first, and a bare `'` takes the next.
  std::vector<Material> materials;
};

/// Throws if one is out of range.
GrowthSettings evaluate_settings(Worker& worker, const Generator& generator, std::uint64_t key);

}  // namespace pfl
