// Whether a point is inside something. Few real meshes are closed, and many have faces within them, so it goes by how
// many directions show the backs of faces.
#pragma once

#include "runtime/layout/fit.h"

namespace pfl::layout {

/// What the point is in, or `no_id`. `patches` are at least those whose box holds it.
ObjectId enclosure_of(const Obstacles& obstacles, const Vec3& point, std::span<const Patch* const> patches);

}  // namespace pfl::layout
