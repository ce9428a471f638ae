// The outline of many overlapping polygons.
#pragma once

#include <span>

#include "runtime/geometry/outline.h"

namespace pfl {

/// What the convex rings cover together, in either winding. Cracks narrower than `crack` are closed, and corners that
/// change the outline by much less are left out.
std::vector<Outline> welded(std::span<const Ring> convex, double crack);

}  // namespace pfl
