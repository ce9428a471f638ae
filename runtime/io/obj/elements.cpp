#include "runtime/io/obj/elements.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/base/hash.h"
#include "runtime/geometry/triangulate.h"
#include "runtime/math/portable.h"

namespace pfl::obj {
namespace {

/// A position, a texture coordinate, a normal, and what shares a derived normal.
using VertexKey = std::array<std::uint64_t, 4>;

struct KeyHash {
  std::size_t operator()(const VertexKey& key) const {
    return hash_combine(key[0] << 32U | key[1], key[2] << 32U ^ key[3]);
  }
};

glm::vec4 linear_color(const VertexLists& lists, Index position) {
  glm::vec4 color(1);
  if (position >= lists.colors.size() || lists.colors[position].r < 0) return color;
  for (int i = 0; i < 3; ++i)
    color[i] = static_cast<float>(portable::srgb_to_linear(lists.colors[position][i] / lists.full_color));
  return color;
}

/// Gives vertices without a normal the mean of the faces that share their position and smoothing group.
void derive_normals(Mesh& mesh, std::span<const VertexKey> keys) {
  std::unordered_map<VertexKey, Vec3, KeyHash> sums;
  const auto sum_at = [&](Index vertex) -> Vec3& {
    return sums.try_emplace({keys[vertex][0], 0, 0, keys[vertex][3]}, 0).first->second;
  };
  for (const auto& [a, b, c] : mesh.triangles)
    for (const Index vertex : {a, b, c})
      if (keys[vertex][2] == no_id)
        sum_at(vertex) += glm::cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
  for (Index vertex = 0; vertex < keys.size(); ++vertex)
    if (keys[vertex][2] == no_id && glm::length(sum_at(vertex)) > 0)
      mesh.normals[vertex] = glm::normalize(sum_at(vertex));
}

void add_face(Mesh& mesh, std::span<const Index> vertices) {
  std::vector<Vec3> outline;
  for (const Index vertex : vertices) outline.push_back(mesh.positions[vertex]);
  for (const auto& [a, b, c] : triangulate(outline)) mesh.triangles.push_back({vertices[a], vertices[b], vertices[c]});
}

}  // namespace

Mesh build_mesh(const Part& part, const VertexLists& lists, std::vector<Index>& order, const Budget& budget) {
  const bool is_surface = part.mode == gltf::Mode::Triangles;
  const auto any_corner = [&](auto test) { return std::ranges::any_of(part.corners, test); };
  const bool has_uvs = any_corner([](const Corner& c) { return c.uv != no_id; });
  const bool has_colors =
      any_corner([&](const Corner& c) { return c.position < lists.colors.size() && lists.colors[c.position].r >= 0; });
  const bool has_normals = any_corner([](const Corner& c) { return c.normal != no_id; }) ||
                           (is_surface && std::ranges::any_of(part.elements, &Element::smoothing_group));

  Mesh mesh;
  std::vector<VertexKey> keys;
  std::unordered_map<VertexKey, Index, KeyHash> known;
  const auto vertex_of = [&](const Corner& corner, std::uint64_t shading) {
    const VertexKey key = {corner.position, corner.uv, corner.normal,
                           has_normals && corner.normal == no_id ? shading : 0};
    const auto [entry, is_new] = known.try_emplace(key, static_cast<Index>(keys.size()));
    if (!is_new) return entry->second;
    keys.push_back(key);
    mesh.positions.push_back(lists.positions[corner.position]);
    if (has_normals) mesh.normals.push_back(corner.normal == no_id ? glm::vec3(0) : lists.normals[corner.normal]);
    if (has_uvs) mesh.uvs.push_back(corner.uv == no_id ? glm::vec2(0) : lists.uvs[corner.uv]);
    if (has_colors) mesh.colors.push_back(linear_color(lists, corner.position));
    return entry->second;
  };

  const Corner* corner = part.corners.data();
  std::vector<Index> vertices;
  for (const Element& element : part.elements) {
    budget.poll();
    // A flat face is a smoothing group of its own.
    const std::uint64_t shading = element.smoothing_group != 0 ? element.smoothing_group : no_id + element.line;
    vertices.clear();
    while (vertices.size() < element.corner_count) vertices.push_back(vertex_of(*corner++, shading));
    if (is_surface) {
      add_face(mesh, vertices);
    } else if (part.mode == gltf::Mode::Points) {
      order.insert(order.end(), vertices.begin(), vertices.end());
    } else {
      for (std::size_t i = 1; i < vertices.size(); ++i) order.insert(order.end(), {vertices[i - 1], vertices[i]});
    }
  }
  if (has_normals) derive_normals(mesh, keys);
  return mesh;
}

}  // namespace pfl::obj
