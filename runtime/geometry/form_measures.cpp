#include "runtime/geometry/form_measures.h"

#include <algorithm>
#include <cmath>

#include "runtime/geometry/form_flats.h"
#include "runtime/geometry/form_scopes.h"
#include "runtime/geometry/form_selectors.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/polyhedron_edges.h"
#include "runtime/geometry/polyhedron_faces.h"

namespace pfl {
namespace {

/// Whether the point is on the face once it is moved along the normal.
bool is_over(const Face& face, const Vec3& point, double tolerance) {
  const Frame plane = plane_of(face);
  return outline_contains(outline_of(face, plane), Vec2(plane.local(point)), tolerance);
}

bool solid_contains(const Polyhedron& solid, const Vec3& point, double tolerance) {
  // A ray that is unlikely to meet an edge.
  const Vec3 ray(0.1373, 0.9712, 0.1947);
  bool is_inside = false;
  for (const Face& face : solid.faces) {
    const double depth = glm::dot(face.rings[0][0] - point, face.normal);
    if (std::abs(depth) <= tolerance && is_over(face, point, tolerance)) return true;
    const double approach = glm::dot(ray, face.normal);
    if (depth * approach <= 0) continue;
    const Vec3 hit = point + ray * (depth / approach);
    const Bounds bounds = face_bounds(face);
    if (glm::distance(glm::clamp(hit, bounds.min, bounds.max), hit) <= tolerance && is_over(face, hit, 0))
      is_inside = !is_inside;
  }
  return is_inside;
}

/// Of those that are as long but for rounding, the one that points most nearly along x.
std::optional<Vec3> longest_direction(std::span<const Vec3> edges) {
  double longest = 0;
  for (const Vec3& edge : edges) longest = std::max(longest, glm::length(edge));
  const auto rank = [](const Vec3& edge) { return glm::dot(edge, Vec3(1, 1e-3, 1e-3)); };
  std::optional<Vec3> best;
  for (const Vec3& edge : edges)
    if (glm::length(edge) > longest * (1 - 1e-7) && (!best || rank(edge) > rank(*best))) best = edge;
  if (best) *best /= glm::length(*best);
  return best;
}

Mat3 axes_about_y(const Vec3& x) { return {x, Vec3(0, 1, 0), Vec3(-x.z, 0, x.x)}; }

}  // namespace

double form_area(const Form& form) {
  const Vec3& size = form.size;
  if (!form.faces) return (size.x * size.y + size.y * size.z + size.z * size.x) * (is_solid(form) ? 2 : 1);
  double area = 0;
  for (const Face& face : form.faces->faces) area += face_area(face);
  return area;
}

double form_volume(const Form& form) {
  if (!form.faces) return form.size.x * form.size.y * form.size.z;
  return is_solid(form) ? enclosed_volume(*form.faces) : 0;
}

Vec3 form_normal(const Form& form) {
  if (const std::optional<int> axis = rectangle_axis(form)) return Mat3(form.faces_backwards ? -1 : 1)[*axis];
  if (!form.faces || is_solid(form) || form.faces->faces.empty()) return {0, 1, 0};
  return std::ranges::max_element(form.faces->faces, {}, face_area)->normal;
}

bool form_contains(const Form& form, const Vec3& point) {
  const double tolerance = 10 * tolerance_for(form.size);
  if (form.faces && !is_solid(form))
    return std::ranges::any_of(form.faces->faces, [&](const Face& face) { return is_over(face, point, tolerance); });
  Vec3 beyond = point - glm::clamp(point, Vec3(0), form.size);
  if (const std::optional<int> axis = rectangle_axis(form)) beyond[*axis] = 0;
  return glm::length(beyond) <= tolerance && (!form.faces || solid_contains(*form.faces, point, tolerance));
}

double least_along(const Form& form, const Vec3& direction) {
  if (!form.faces || form.faces->faces.empty()) return glm::dot(glm::min(direction, Vec3(0)), form.size);
  double least = std::numeric_limits<double>::infinity();
  for (const Face& face : form.faces->faces)
    for (const Vec3& point : face.rings[0]) least = std::min(least, glm::dot(point, direction));
  return least;
}

Mat3 axes_along_longest_edge(const Form& form) {
  const Vec3 normal = form_normal(form);
  const bool is_about_y = std::abs(normal.y) > 1 - 1e-9;
  const Vec3 pole = is_about_y ? Vec3(0, 1, 0) : normal;
  std::vector<Vec3> edges;
  for (const HalfEdge& half : half_edges_of(tidy_faces(form).faces)) {
    const Vec3 edge = half.to - half.from - pole * glm::dot(half.to - half.from, pole);
    edges.insert(edges.end(), {edge, -edge});
  }
  const std::optional<Vec3> x = longest_direction(edges);
  if (!x) return Mat3(1);
  return is_about_y ? axes_about_y(*x) : Mat3(*x, glm::cross(normal, *x), normal);
}

Mat3 axes_facing_street(const Form& form, const Streets& streets) {
  const Compass compass(form, streets);
  const Polyhedron tidy = tidy_faces(form);
  std::vector<Vec3> edges;
  for (const HalfEdge& half : half_edges_of(tidy.faces)) {
    const Vec3& normal = tidy.faces[half.face].normal;
    // Seen from above, the outline has its front edge running towards -x.
    const Vec3 edge = (half.from - half.to) * Vec3(1, 0, 1) * glm::sign(normal.y);
    if (std::abs(normal.y) > level_sine && edge != Vec3(0) &&
        compass.sides(-axes_about_y(glm::normalize(edge))[2]).has(Selector::Front))
      edges.push_back(edge);
  }
  const Vec3& front = compass.front();
  return axes_about_y(longest_direction(edges).value_or(Vec3(-front.z, 0, front.x)));
}

}  // namespace pfl
