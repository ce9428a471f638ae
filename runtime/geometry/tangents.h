// The frames that normal maps are read in.
#pragma once

#include "runtime/geometry/mesh.h"

namespace pfl {

/// For each vertex, the mean way that u grows on its triangles, at right angles to its normal. As in glTF,
/// `cross(normal, tangent) * w` is the way that v falls. Empty unless the mesh has normals and UVs.
std::vector<glm::vec4> mesh_tangents(const Mesh& mesh);

}  // namespace pfl
