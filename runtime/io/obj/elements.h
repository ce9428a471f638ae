// The faces, lines and points of an OBJ file, and the meshes that they make.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/io/gltf/primitive.h"

namespace pfl::obj {

using gltf::Index;

/// Shared by all objects of a file.
struct VertexLists {
  std::vector<Vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uvs;
  /// As written. It ends with the last position that has a colour, and those without have a negative one.
  std::vector<glm::vec3> colors;
  /// What a full channel is written as: 1 or 255.
  float full_color = 1;
};

struct Corner {
  Index position = 0, uv = no_id, normal = no_id;
};

struct Element {
  std::size_t line = 0;
  std::uint32_t corner_count = 0;
  /// 0 is flat.
  std::uint32_t smoothing_group = 0;
};

/// Elements of one kind, with one material, in one group.
struct Part {
  gltf::Mode mode = gltf::Mode::Triangles;
  std::vector<Element> elements;
  std::vector<Corner> corners;
};

/// Every index of the part must be in range. For points and lines, `order` is given the vertices as the mode takes
/// them.
Mesh build_mesh(const Part& part, const VertexLists& lists, std::vector<Index>& order, const Budget& budget);

}  // namespace pfl::obj
