#include "runtime/geometry/polyhedron_faces.h"

#include <algorithm>
#include <cmath>

#include "runtime/geometry/hull.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/outline_triangles.h"
#include "runtime/math/transform.h"

namespace pfl {
namespace {

/// Twice the area, along the normal.
Vec3 area_vector(const Face& face) {
  Vec3 sum(0);
  for (const std::vector<Vec3>& ring : face.rings)
    for (std::size_t i = 2; i < ring.size(); ++i) sum += glm::cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  return sum;
}

/// Unless it has no area.
void add_side(Polyhedron& solid, std::vector<Vec3> corners, bool is_reversed) {
  corners.erase(std::ranges::unique(corners).begin(), corners.end());
  if (is_reversed) std::ranges::reverse(corners);
  Face side;
  side.rings.push_back(std::move(corners));
  const Vec3 area = area_vector(side);
  if (glm::length(area) == 0) return;
  side.normal = area / glm::length(area);
  solid.faces.push_back(std::move(side));
}

}  // namespace

Mat3 plane_axes(const Vec3& normal) {
  Vec3 right(normal.z, 0, -normal.x);
  if (glm::length(right) < 1e-4) right = Vec3(1, 0, 0) - normal * normal.x;
  right /= glm::length(right);
  return {right, glm::cross(normal, right), normal};
}

Frame plane_of(const Face& face) {
  return {face.normal * glm::dot(face.rings[0][0], face.normal), plane_axes(face.normal)};
}

Outline outline_of(const Face& face, const Frame& plane) {
  Outline outline;
  for (const std::vector<Vec3>& ring : face.rings) {
    Ring& flat = outline.rings.emplace_back();
    flat.reserve(ring.size());
    for (const Vec3& point : ring) flat.emplace_back(plane.local(point));
  }
  return outline;
}

Face face_of(const Outline& outline, const Frame& plane) {
  Face face{.normal = plane.axes[2]};
  for (const Ring& flat : outline.rings) {
    std::vector<Vec3>& ring = face.rings.emplace_back();
    ring.reserve(flat.size());
    for (const Vec2& point : flat) ring.push_back(plane.place(Vec3(point, 0)));
  }
  return face;
}

Bounds face_bounds(const Face& face) { return bounds_of(face.rings[0]); }

Bounds polyhedron_bounds(const Polyhedron& polyhedron) {
  Bounds bounds;
  for (const Face& face : polyhedron.faces) bounds.include(face_bounds(face));
  return bounds;
}

double face_area(const Face& face) { return glm::length(area_vector(face)) / 2; }

double enclosed_volume(const Polyhedron& polyhedron) {
  double sum = 0;
  for (const Face& face : polyhedron.faces)
    sum += glm::dot(area_vector(face), face.rings[0][0] - polyhedron.faces[0].rings[0][0]);
  return sum / 6;
}

double tolerance_for(const Vec3& size) { return 1e-8 * std::max({size.x, size.y, size.z}); }

void reverse_face(Face& face) {
  face.normal = -face.normal;
  for (std::vector<Vec3>& ring : face.rings) std::reverse(ring.begin() + 1, ring.end());
}

Polyhedron transformed(Polyhedron polyhedron, const Mat4& transform) {
  const Mat3 linear(transform);
  const Mat3 carry = cofactors(linear);
  const double determinant = glm::determinant(linear);
  const double least = 1e-14 * (glm::length(carry[0]) + glm::length(carry[1]) + glm::length(carry[2]));
  for (Face& face : polyhedron.faces) {
    for (std::vector<Vec3>& ring : face.rings)
      for (Vec3& point : ring) point = transform_point(transform, point);
    const Vec3 normal = carry * face.normal;
    face.normal = glm::length(normal) > least ? normal / glm::length(normal) : Vec3(0);
    if (determinant < 0) reverse_face(face);
  }
  std::erase_if(polyhedron.faces, [](const Face& face) { return face.normal == Vec3(0); });
  polyhedron.is_solid = polyhedron.is_solid && determinant != 0;
  return polyhedron;
}

void add_frustum(Polyhedron& solid, const Face& base, const Vec3& offset, double top_scale) {
  Vec3 centroid(0);
  if (top_scale != 1) {
    const Frame plane = plane_of(base);
    centroid = plane.place(Vec3(outline_centroid(outline_of(base, plane)), 0));
  }
  Face bottom = base;
  Face top = base;
  for (std::vector<Vec3>& ring : top.rings)
    for (Vec3& point : ring) point = centroid + (point - centroid) * top_scale + offset;
  const bool goes_inwards = glm::dot(offset, base.normal) < 0;
  for (std::size_t ring = 0; ring < base.rings.size(); ++ring) {
    const std::vector<Vec3>& low = base.rings[ring];
    const std::vector<Vec3>& high = top.rings[ring];
    for (std::size_t i = 0; i < low.size(); ++i) {
      const std::size_t next = (i + 1) % low.size();
      add_side(solid, {low[i], low[next], high[next], high[i]}, goes_inwards);
    }
  }
  reverse_face(goes_inwards ? top : bottom);
  solid.faces.push_back(std::move(bottom));
  if (top_scale > 0) solid.faces.push_back(std::move(top));
  solid.is_solid = true;
}

void add_face_to_mesh(Mesh& mesh, const Face& face) {
  const Frame plane = plane_of(face);
  const Triangulation flat = triangulate_outline(outline_of(face, plane));
  const std::size_t first = mesh.positions.size();
  // The face's own points keep their bits, which its neighbours share. Adding zero turns -0 into 0.
  for (const std::vector<Vec3>& ring : face.rings)
    for (const Vec3& point : ring) mesh.positions.push_back(point + 0.0);
  for (std::size_t i = mesh.positions.size() - first; i < flat.points.size(); ++i)
    mesh.positions.push_back(plane.place(Vec3(flat.points[i], 0)) + 0.0);
  for (const Vec2& point : flat.points) {
    mesh.normals.emplace_back(face.normal + 0.0);
    mesh.uvs.emplace_back(Vec2(point.x, -point.y) + 0.0);
  }
  for (Triangle triangle : flat.triangles) {
    for (std::uint32_t& corner : triangle) corner += static_cast<std::uint32_t>(first);
    mesh.triangles.push_back(triangle);
  }
}

}  // namespace pfl
