// Convex hulls of points in a plane, and the smallest rectangles around them.
#pragma once

#include <vector>

#include "runtime/geometry/outline.h"

namespace pfl {

/// Anticlockwise, without points that lie on a side. Fewer than three if the points are all on one line.
Ring convex_hull(std::vector<Vec2> points);

struct TurnedRectangle {
  Vec2 center{0};
  /// Of length 1, along the longer side.
  Vec2 axis{1, 0};
  /// Along the axis, and across it.
  Vec2 size{0};
};

TurnedRectangle smallest_rectangle(const Ring& hull);

}  // namespace pfl
