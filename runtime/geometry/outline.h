// Polygons with holes, in a plane.
#pragma once

#include <vector>

#include "runtime/math/vectors.h"

namespace pfl {

/// The first point is not repeated at the end.
using Ring = std::vector<Vec2>;

/// The inside is to the left of each edge: the first ring runs anticlockwise, and the holes after it clockwise.
/// No two edges cross.
struct Outline {
  std::vector<Ring> rings;
};

}  // namespace pfl
