#include "runtime/geometry/tangents.h"

#include <cmath>

namespace pfl {
namespace {

/// The part of `v` at right angles to `normal`, with a length of 1, or zero if it has none.
Vec3 unit_part_across(const Vec3& v, const Vec3& normal) {
  const Vec3 across = v - normal * glm::dot(v, normal);
  const double length = glm::length(across);
  return std::isnormal(length) && length > 1e-9 * glm::length(v) ? across / length : Vec3(0);
}

Vec3 unit_normal(const Mesh& mesh, std::size_t vertex) { return unit_part_across(mesh.normals[vertex], Vec3(0)); }

}  // namespace

std::vector<glm::vec4> mesh_tangents(const Mesh& mesh) {
  if (mesh.normals.empty() || mesh.uvs.empty()) return {};
  std::vector<Vec3> rights(mesh.positions.size(), Vec3(0));
  std::vector<Vec3> ups = rights;
  for (const Triangle& corners : mesh.triangles) {
    const auto edge = [&](int to) { return mesh.positions[corners[to]] - mesh.positions[corners[0]]; };
    const auto step = [&](int to) { return Vec2(mesh.uvs[corners[to]]) - Vec2(mesh.uvs[corners[0]]); };
    const double side = step(1).x * step(2).y < step(1).y * step(2).x ? -1 : 1;
    const Vec3 right = (edge(1) * step(2).y - edge(2) * step(1).y) * side;
    const Vec3 up = (edge(1) * step(2).x - edge(2) * step(1).x) * side;
    for (const std::uint32_t vertex : corners) {
      const Vec3 normal = unit_normal(mesh, vertex);
      rights[vertex] += unit_part_across(right, normal);
      ups[vertex] += unit_part_across(up, normal);
    }
  }
  std::vector<glm::vec4> tangents(rights.size());
  for (std::size_t i = 0; i < tangents.size(); ++i) {
    const Vec3 normal = unit_normal(mesh, i);
    Vec3 right = unit_part_across(rights[i], normal);
    // Where the UVs have collapsed, any direction will do.
    if (right == Vec3(0)) right = unit_part_across(std::abs(normal.x) < 0.9 ? Vec3(1, 0, 0) : Vec3(0, 0, 1), normal);
    tangents[i] = Vec4(right, glm::dot(glm::cross(normal, right), ups[i]) < 0 ? -1 : 1);
  }
  return tangents;
}

}  // namespace pfl
