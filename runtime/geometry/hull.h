// What encloses points in space: boxes and convex hulls.
#pragma once

#include <span>
#include <vector>

#include "runtime/geometry/mesh.h"

namespace pfl {

Bounds bounds_of(std::span<const Vec3> points);

/// Closed and facing outwards, with only the points that it needs. Points that span no volume, to a few millionths of
/// their size, give no triangles. It takes quadratic time if most points are corners.
Mesh convex_hull(std::span<const Vec3> points);

/// The hull of the points that lie furthest out along the axes and their diagonals, so it has at most 26 corners and
/// the same bounds. Flat points are given a thickness. `points` is not empty.
Mesh simple_hull(std::span<const Vec3> points);

}  // namespace pfl
