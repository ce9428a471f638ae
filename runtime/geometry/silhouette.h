// The outline of a mesh's shadow, without the edges between its triangles.
#pragma once

#include <span>
#include <vector>

#include "runtime/geometry/mesh.h"

namespace pfl {

using GridPoint = std::array<std::int64_t, 2>;

/// Closed loops that wind around just the points which the triangles cover. They may cross where a mesh overlaps
/// itself. Points are rounded to whole numbers, which must be below 2^30, and are one if they then agree.
std::vector<std::vector<GridPoint>> silhouette(std::span<const Vec2> points, std::span<const Triangle> triangles);

}  // namespace pfl
