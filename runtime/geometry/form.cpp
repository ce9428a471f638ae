// Forms from meshes, and meshes from forms.
#include "runtime/geometry/form.h"

#include <algorithm>

#include "runtime/geometry/form_boxes.h"
#include "runtime/geometry/polyhedron_edges.h"
#include "runtime/geometry/polyhedron_faces.h"
#include "runtime/math/transform.h"

namespace pfl {
namespace {

/// How far the rounding of a file's 32-bit floats may have moved points out of their plane.
double rounding_of(const Mesh& mesh, const Mat4& transform) {
  Vec3 farthest(0);
  for (const Vec3& position : mesh.positions) farthest = glm::max(farthest, glm::abs(position));
  return 3e-7 * glm::length(Mat3(transform) * farthest);
}

std::vector<Face> triangle_faces(const Mesh& mesh, const Mat4& transform, double tolerance) {
  const bool mirrors = glm::determinant(Mat3(transform)) < 0;
  std::vector<Face> faces;
  faces.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    const auto corner = [&](std::size_t i) { return transform_point(transform, mesh.positions[triangle[i]]); };
    const Vec3 a = corner(0);
    const Vec3 b = corner(mirrors ? 2 : 1);
    const Vec3 c = corner(mirrors ? 1 : 2);
    const Vec3 area = glm::cross(b - a, c - a);
    const double longest = std::max({glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)});
    if (glm::length(area) > longest * tolerance / 2)
      faces.push_back({.rings = {std::vector{a, b, c}}, .normal = area / glm::length(area)});
  }
  return faces;
}

void add_side_to_mesh(Mesh& mesh, const BoxSide& side) {
  const Mat3 axes = plane_axes(side.normal);
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (const Vec3& corner : side.corners) {
    mesh.positions.push_back(corner);
    mesh.normals.emplace_back(side.normal);
    mesh.uvs.emplace_back(Vec2(glm::dot(corner, axes[0]), -glm::dot(corner, axes[1])) + 0.0);
  }
  mesh.triangles.push_back({first, first + 1, first + 2});
  mesh.triangles.push_back({first, first + 2, first + 3});
}

}  // namespace

Form form_of_mesh(const Mesh& mesh, const Mat4& transform) {
  if (mesh.positions.empty()) return refitted({}, {});
  const Bounds bounds = mesh_bounds(mesh, transform);
  const double tolerance = tolerance_for(bounds.size());
  // The limit keeps the details of a small thing that is far from its origin.
  const double flatness = std::clamp(rounding_of(mesh, transform), 100 * tolerance, 1e4 * tolerance);
  const std::vector<Face> triangles = triangle_faces(mesh, translation_matrix(-bounds.min) * transform, tolerance);
  return refitted({.frame = {.origin = bounds.min}}, join_faces(triangles, tolerance, flatness));
}

Polyhedron faces_of(const Form& form) {
  if (form.faces) return *form.faces;
  Polyhedron box{.is_solid = is_solid(form)};
  visit_box_sides(form, [&](const BoxSide& side) {
    box.faces.push_back({{std::vector(side.corners.begin(), side.corners.end())}, side.normal});
  });
  return box;
}

bool is_solid(const Form& form) {
  return form.faces ? form.faces->is_solid : form.size.x > 0 && form.size.y > 0 && form.size.z > 0;
}

Mesh mesh_of(const Form& form) {
  Mesh mesh;
  if (form.faces) {
    for (const Face& face : form.faces->faces) add_face_to_mesh(mesh, face);
    return mesh;
  }
  const std::size_t sides = is_solid(form) ? 6 : 1;
  mesh.positions.reserve(4 * sides);
  mesh.normals.reserve(4 * sides);
  mesh.uvs.reserve(4 * sides);
  mesh.triangles.reserve(2 * sides);
  visit_box_sides(form, [&](const BoxSide& side) { add_side_to_mesh(mesh, side); });
  return mesh;
}

}  // namespace pfl
