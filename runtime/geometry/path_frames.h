// Frames that follow a path of straight legs and turn no more than they must.
#pragma once

#include <span>
#include <vector>

#include "runtime/math/vectors.h"

namespace pfl {

/// Unit axes, as seen looking along the path.
struct PathFrame {
  Vec3 right, up, forward;

  Vec3 across(const Vec2& offset) const { return offset.x * right + offset.y * up; }
  /// Turned about `forward`, from `right` towards `up`.
  PathFrame rolled(double degrees) const;
};

struct PathFrames {
  /// One for each leg. The first that is not vertical has a level `right`.
  std::vector<PathFrame> legs;
  /// For a path that ends where it starts, the roll in degrees to spread along it so that its ends meet.
  double closing_roll = 0;
};

/// Neighbouring points differ, and no leg runs straight back along the one before it.
PathFrames path_frames(std::span<const Vec3> path);

}  // namespace pfl
