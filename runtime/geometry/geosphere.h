// A sphere of even triangles, with no seam and no poles.
#pragma once

#include "runtime/base/limits.h"
#include "runtime/geometry/mesh.h"

namespace pfl {

/// An icosahedron with each edge cut into `divisions`. It has normals, but no UVs.
Mesh geosphere_mesh(double radius, std::int64_t divisions, const Budget& budget);

}  // namespace pfl
