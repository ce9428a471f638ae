// Indexed triangles.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/math/vectors.h"

namespace pfl {

/// Anticlockwise when seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

/// Each of `normals`, `uvs` and `colors` is empty or as long as `positions`. Without normals, faces are flat.
/// Points and lines are positions that no triangle uses.
struct Mesh {
  std::vector<Vec3> positions;
  std::vector<glm::vec3> normals;
  /// As in glTF, v runs downwards.
  std::vector<glm::vec2> uvs;
  std::vector<glm::vec4> colors;
  std::vector<Triangle> triangles;

  std::size_t byte_size() const;
};

Bounds mesh_bounds(const Mesh& mesh, const Mat4& transform = Mat4(1));
double mesh_area(const Mesh& mesh, const Mat4& transform = Mat4(1));
/// Positive if the faces point outwards. A mirroring transform does not turn them inwards, as in glTF.
double mesh_volume(const Mesh& mesh, const Mat4& transform = Mat4(1));

/// Appends a transformed copy of `part`, keeping its faces outwards. What only one of the two has is filled in.
void append_mesh(Mesh& whole, const Mesh& part, const Mat4& transform = Mat4(1));
/// The mean of the faces at each vertex, by area.
std::vector<glm::vec3> vertex_normals(const Mesh& mesh);

}  // namespace pfl
