// The outline that a roof is built on: near the origin, in a fixed order, and without the noise of a survey.
#pragma once

#include "runtime/geometry/outline.h"
#include "runtime/geometry/roof/wavefront.h"

namespace pfl::roof {

struct Footing {
  /// The corners at z = 0, as yet without facets.
  Surface surface;
  Front front;
  /// What to add to a node to have it in the outline's space.
  Vec2 origin{0};
  /// The longer side of its bounds.
  double extent = 0;
};

/// It is the same whichever vertex a ring starts at, whichever way it runs, and in any order of the holes. It is within
/// a millimetre of the outline, or less if that is small. Throws an Error if the outline has no area.
Footing footing_of(const Outline& outline, const Budget& budget);

}  // namespace pfl::roof
