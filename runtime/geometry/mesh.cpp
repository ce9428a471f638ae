#include "runtime/geometry/mesh.h"

#include <cmath>
#include <limits>

#include "runtime/base/error.h"
#include "runtime/math/directions.h"
#include "runtime/math/transform.h"

namespace pfl {
namespace {

Vec3 doubled_area_vector(const Mesh& mesh, const Triangle& triangle) {
  const Vec3& corner = mesh.positions[triangle[0]];
  return glm::cross(mesh.positions[triangle[1]] - corner, mesh.positions[triangle[2]] - corner);
}

glm::vec3 unit_or_up(const Vec3& v) { return unit_or(v, Vec3(0, 1, 0)); }

template <typename T>
void append_channel(std::vector<T>& whole, std::size_t before, const std::vector<T>& part, std::size_t after,
                    T filler) {
  if (whole.empty() && part.empty()) return;
  whole.resize(before, filler);
  whole.insert(whole.end(), part.begin(), part.end());
  whole.resize(after, filler);
}

}  // namespace

std::size_t Mesh::byte_size() const {
  const auto bytes = [](const auto& items) { return items.size() * sizeof(items[0]); };
  return bytes(positions) + bytes(normals) + bytes(uvs) + bytes(colors) + bytes(triangles);
}

Bounds mesh_bounds(const Mesh& mesh, const Mat4& transform) {
  Bounds bounds;
  for (const Vec3& position : mesh.positions) bounds.include(transform_point(transform, position));
  return bounds;
}

double mesh_area(const Mesh& mesh, const Mat4& transform) {
  const Mat3 carry = cofactors(transform);
  double doubled = 0;
  for (const Triangle& triangle : mesh.triangles) doubled += glm::length(carry * doubled_area_vector(mesh, triangle));
  return doubled / 2;
}

double mesh_volume(const Mesh& mesh, const Mat4& transform) {
  const Mat3 carry = cofactors(transform);
  double sixfold = 0;
  for (const Triangle& triangle : mesh.triangles)
    sixfold +=
        glm::dot(transform_point(transform, mesh.positions[triangle[0]]), carry * doubled_area_vector(mesh, triangle));
  return (glm::determinant(Mat3(transform)) < 0 ? -sixfold : sixfold) / 6;
}

std::vector<glm::vec3> vertex_normals(const Mesh& mesh) {
  std::vector<Vec3> sums(mesh.positions.size(), Vec3(0));
  for (const Triangle& triangle : mesh.triangles)
    for (const std::uint32_t corner : triangle) sums[corner] += doubled_area_vector(mesh, triangle);
  std::vector<glm::vec3> normals;
  normals.reserve(sums.size());
  for (const Vec3& sum : sums) normals.push_back(unit_or_up(sum));
  return normals;
}

void append_mesh(Mesh& whole, const Mesh& part, const Mat4& transform) {
  const std::size_t before = whole.positions.size();
  const std::size_t after = before + part.positions.size();
  if (after >= std::numeric_limits<std::uint32_t>::max()) fail("a mesh cannot have {} points", after);
  const bool mirrors = glm::determinant(Mat3(transform)) < 0;

  if (!whole.normals.empty() || !part.normals.empty()) {
    if (whole.normals.empty()) whole.normals = vertex_normals(whole);
    const Mat3 carry = cofactors(transform) * (mirrors ? -1.0 : 1.0);
    for (const glm::vec3& normal : part.normals.empty() ? vertex_normals(part) : part.normals)
      whole.normals.push_back(unit_or_up(carry * Vec3(normal)));
  }
  append_channel(whole.uvs, before, part.uvs, after, glm::vec2(0));
  append_channel(whole.colors, before, part.colors, after, glm::vec4(1));
  for (const Vec3& position : part.positions) whole.positions.push_back(transform_point(transform, position));
  const auto base = static_cast<std::uint32_t>(before);
  for (const auto& [a, b, c] : part.triangles)
    whole.triangles.push_back({base + a, base + (mirrors ? c : b), base + (mirrors ? b : c)});
}

}  // namespace pfl
