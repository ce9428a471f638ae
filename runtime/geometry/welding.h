// The outlines of many triangles that may overlap, or nearly meet.
#pragma once

#include <span>

#include "runtime/base/limits.h"
#include "runtime/geometry/outline.h"

namespace pfl {

/// What the triangles cover together. Each three points are one, in either winding. Cracks narrower than `crack` are
/// closed, and corners that change the outline by much less are left out.
std::vector<Outline> welded(std::span<const Vec2> corners, double crack, const Budget& budget);

}  // namespace pfl
