// Cuts a polygon into triangles.
#pragma once

#include <span>
#include <vector>

#include "runtime/geometry/mesh.h"

namespace pfl {

/// Triangles that cover a roughly planar polygon, wound as it is, as indices into `outline`. It may be concave,
/// touch itself, and have repeated or collinear points. Three points always give their one triangle; a longer outline
/// without area gives none. One that crosses itself has no inside, and becomes a fan.
std::vector<Triangle> triangulate(std::span<const Vec3> outline);

}  // namespace pfl
