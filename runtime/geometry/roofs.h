// Roofs on any outline, from its straight skeleton.
#pragma once

#include "runtime/base/limits.h"
#include "runtime/geometry/outline.h"
#include "runtime/geometry/polyhedron.h"

namespace pfl {

enum class RoofKind : std::uint8_t { Hip, Gable, Shed, Pyramid, Mansard };

struct RoofPlan {
  RoofKind kind = RoofKind::Hip;
  /// Of the slopes, in degrees; of a mansard, of the lower ones.
  double angle = 30;
  /// How far the slopes run on beyond the outline, measured level: at the eaves, and at the gables.
  double overhang = 0, gable_overhang = 0;
  /// Of a roof that overhangs: how far its slopes are above its soffits.
  double thickness = 0.1;
  /// Of a mansard: how high the lower slopes rise, and the angle above them, which may be 0.
  double break_height = 2, upper_angle = 15;
  /// A shed roof falls towards this. If it is not zero, a gable roof has its gables at the ends that face along it.
  Vec2 direction{0};
};

struct Roof {
  /// Closed, with z up. The slopes pass through the outline at z = 0, or if they overhang, their soffits do.
  Polyhedron solid;
  /// Whether the roof that was asked for failed its checks, so that this is a plainer one.
  bool is_simplified = false;
};

/// It does not depend on the vertex that the outline starts at. Throws an Error that names a wrong argument.
Roof make_roof(const Outline& outline, const RoofPlan& plan, const Budget& budget);

}  // namespace pfl
