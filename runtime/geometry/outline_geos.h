// Outlines as GEOS holds them.
#pragma once

#include <span>

#include "runtime/geometry/geos.h"
#include "runtime/geometry/outline.h"

namespace pfl {

/// Each ring must have at least three points.
GeosGeometry to_geos(const Outline& outline);
GeosGeometry to_geos(std::span<const Outline> outlines);
/// All the polygons in it, with their rings turned the right way. Lines and points are left out.
std::vector<Outline> from_geos(const GEOSGeometry& geometry);

}  // namespace pfl
