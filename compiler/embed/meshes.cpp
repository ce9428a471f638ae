#include "compiler/embed/meshes.h"

#include "runtime/geometry/primitives.h"

namespace pfl::api {

Mesh public_mesh(const pfl::Mesh& mesh, const Budget& budget) {
  budget.check_room(mesh.byte_size(), 2, "a copy of this mesh");
  Mesh copy{.triangles = mesh.triangles};
  for (const auto& point : mesh.positions) copy.positions.push_back({point.x, point.y, point.z});
  for (const auto& normal : mesh.normals) copy.normals.push_back({normal.x, normal.y, normal.z});
  for (const auto& uv : mesh.uvs) copy.uvs.push_back({uv.x, uv.y});
  for (const auto& color : mesh.colors) copy.colors.push_back({color.x, color.y, color.z, color.w});
  return copy;
}

pfl::Mesh inner_mesh(const Mesh& mesh, const Budget& budget) {
  MeshLists lists;
  for (const Vec3& point : mesh.positions) lists.points.emplace_back(point.x, point.y, point.z);
  for (const auto& triangle : mesh.triangles) lists.faces.emplace_back(triangle.begin(), triangle.end());
  for (const Vec3& normal : mesh.normals) lists.normals.emplace_back(normal.x, normal.y, normal.z);
  for (const Vec2& uv : mesh.uvs) lists.uvs.emplace_back(uv.x, uv.y);
  for (const Color& color : mesh.colors) lists.colors.push_back({color.r, color.g, color.b, color.a});
  return mesh_from_lists(lists, budget);
}

}  // namespace pfl::api
