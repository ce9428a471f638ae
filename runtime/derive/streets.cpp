#include "runtime/derive/streets.h"

#include <algorithm>

#include "runtime/derive/neighbours.h"
#include "runtime/derive/obstacles.h"
#include "runtime/derive/roads.h"
#include "runtime/geometry/box_index.h"

namespace pfl {
namespace {

/// How far a street that is only a direction is looked for.
constexpr double horizon = 100;

std::vector<Vec3> street_directions(const Site& site) {
  std::vector<Vec3> directions = site.streets.others;
  directions.push_back(site.streets.front.value_or(Vec3(0, 0, -1)));
  return directions;
}

/// In the site's space. Nothing unless the form is flat.
std::optional<Vec3> normal_of(const Form& form) {
  const Polyhedron sheet = faces_of(form);
  if (sheet.is_solid || sheet.faces.empty()) return std::nullopt;
  const Vec3 normal = sheet.faces[0].normal;
  const auto is_alike = [&](const Face& face) { return glm::dot(face.normal, normal) > 0.999; };
  return std::ranges::all_of(sheet.faces, is_alike) ? std::optional(form.frame.axes * normal) : std::nullopt;
}

/// Whether a line, in the frame of a face, goes through it.
bool passes_through(const Face& face, const Vec3& point, const Vec3& direction) {
  const Vec3 along = glm::normalize(glm::cross(std::abs(direction.y) < 0.9 ? upwards : Vec3(1, 0, 0), direction));
  const Frame sight{point, Mat3(direction, along, glm::cross(direction, along))};
  std::vector<Vec2> passages;
  for (std::vector<Vec3> ring : face.rings) {
    for (Vec3& corner : ring) corner = sight.local(corner);
    add_passages(ring, 0, passages);
  }
  return std::ranges::count_if(passages, [](const Vec2& passage) { return passage.y > 0; }) % 2 == 1;
}

/// A ray may leave a mass of its own, as from a recess, but may not go into one.
bool is_blocked_by(const MassLink& mass, const Piece& piece, const Ray& ray) {
  if (!comes_from(piece, &mass) && solid_contains(mass.form, ray.origin)) return true;
  const Vec3 origin = mass.form.frame.local(ray.origin);
  const Vec3 direction = ray.direction * mass.form.frame.axes;
  return std::ranges::any_of(faces_of(mass.form).faces, [&](const Face& face) {
    const double approach = glm::dot(face.normal, direction);
    if (approach > -1e-9) return false;
    const double distance = glm::dot(face.rings[0][0] - origin, face.normal) / approach;
    return distance >= 0 && distance <= ray.far && passes_through(face, origin, direction);
  });
}

/// Ends the ray at the road, if it comes to one. Returns whether the scene leaves it free.
bool follow_through_scene(const SceneIndex& index, const Piece& piece, Ray& ray) {
  const Site& site = *piece.site;
  const Vec3 origin = transform_point(site.to_world, ray.origin);
  const Vec3 stretched = Mat3(site.to_world) * ray.direction;
  const double scale = glm::length(stretched);
  if (!std::isnormal(scale) || !is_finite(origin)) return true;
  if (may_have_roads(index.scene())) {
    // From the foot of the mass, as roads are far below a tower's windows.
    const Bounds foot = transformed(scope_bounds(piece.masses ? piece.masses->form : piece.form), site.to_world);
    const Body roads = roads_around(index, foot, site.host);
    if (!roads.patches.empty())
      ray.far = std::min(ray.far, way_to_road(roads, {origin.x, foot.min.y, origin.z}, stretched / scale) / scale);
  }
  return !index.cast({origin, stretched / scale, 0, ray.far * scale},
                     [&](const Patch& patch) { return is_obstacle(index.scene(), site, patch); });
}

bool is_way_free(Worker& worker, const Piece& piece, Ray ray) {
  bool is_free = true;
  if (worker.scene.model_count() > 0)
    worker.with_index([&](const SceneIndex& index) { is_free = follow_through_scene(index, piece, ray); });
  Bounds way{ray.origin, ray.origin};
  way.include(ray.origin + ray.direction * ray.far);
  return is_free && std::ranges::none_of(worker.focus.neighbours->masses_touching(way),
                                         [&](const MassLink* mass) { return is_blocked_by(*mass, piece, ray); });
}

}  // namespace

bool faces_street(const Piece& piece) {
  // A little under the cosine of 45 degrees, so that both walls at a corner that points to the street face it.
  constexpr double least_cosine = 0.707;
  const Vec3 normal = normal_of(piece.form).value_or(-piece.form.frame.axes[2]);
  return std::ranges::any_of(street_directions(*piece.site),
                             [&](const Vec3& street) { return glm::dot(normal, street) > least_cosine; });
}

bool sees_street(Worker& worker, const Piece& piece) {
  const Vec3 normal = normal_of(piece.form).value_or(Vec3(0));
  // Far enough out to be inside a neighbour that adjoins the wall.
  const Vec3 eye = piece.form.frame.place(piece.form.size / 2.0) + normal * survey_error;
  return std::ranges::any_of(street_directions(*piece.site), [&](const Vec3& street) {
    return glm::dot(normal, street) > -0.1 && is_way_free(worker, piece, {eye, street, 0, horizon});
  });
}

}  // namespace pfl
