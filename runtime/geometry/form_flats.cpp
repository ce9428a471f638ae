#include "runtime/geometry/form_flats.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/geometry/form_scopes.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/polyhedron_faces.h"

namespace pfl {
namespace {

Form grown_along(Form form, int axis, double height) {
  form.size[axis] = std::abs(height);
  if (height < 0) form.frame.origin += form.frame.axes[axis] * height;
  form.faces_backwards = false;
  return form;
}

/// Along y, or along z if the edge runs that way itself.
Form extruded_line(const Form& form, double height, const std::optional<Vec3>& direction) {
  const int axis = form.size.y > 0 ? 2 : 1;
  if (!direction || (*direction)[axis] > 1 - 1e-12) return grown_along(form, axis, height);
  const Vec3 offset = *direction * height;
  if (form.size == Vec3(0)) {
    const Mat3 axes = plane_axes(*direction);
    return grown_along(with_axes(form, {axes[0], axes[2], -axes[1]}), 1, height);
  }
  const Vec3 area = glm::cross(form.size, *direction);
  if (glm::length(area) < 1e-6 * glm::length(form.size)) fail("an upright edge cannot be extruded upwards");
  const Vec3 low = height < 0 ? offset : Vec3(0);
  const Vec3 high = offset - low;
  const Face face{{std::vector{low, low + form.size, high + form.size, high}}, glm::normalize(area)};
  return refitted(form, {.faces = {face}});
}

/// Points that are each 2 cm off can be 4 cm off the line between their neighbours. Nothing is lost of small shapes.
Straightness survey_straightness(const Vec3& size) {
  const double extent = glm::length(size);
  constexpr double sine_of_three_degrees = 0.052;
  return {.distance = std::min(1e-3, 1e-4 * extent),
          .bend_distance = std::min(0.06, 6e-3 * extent),
          .bend_sine = sine_of_three_degrees};
}

/// The faces that a solid was raised on along its y, or none if it is no such prism.
std::vector<Face> bases_of_prism(const Form& form) {
  std::vector<Face> bases;
  for (const Face& face : form.faces->faces) {
    if (std::abs(face.normal.y) < 1e-9) continue;
    const double level = face.normal.y > 0 ? form.size.y : 0;
    if (std::abs(face.normal.y) < 1 - 1e-12 || std::abs(face.rings[0][0].y - level) > tolerance_for(form.size))
      return {};
    if (face.normal.y < 0) bases.push_back(face);
  }
  return bases;
}

}  // namespace

std::vector<Flat> flats_of(const Form& form) {
  const double tolerance = 100 * tolerance_for(form.size);
  std::vector<Flat> flats;
  for (const Face& face : faces_of(form).faces) {
    // Only a flat form has many faces in one plane, so there is no need to look further back.
    const bool is_in_last = !flats.empty() && glm::distance(flats.back().plane.axes[2], face.normal) < 1e-9 &&
                            std::abs(flats.back().plane.local(face.rings[0][0]).z) <= tolerance;
    if (!is_in_last) flats.push_back({.plane = plane_of(face)});
    flats.back().outlines.push_back(outline_of(face, flats.back().plane));
  }
  return flats;
}

Form form_of_flats(const Form& parent, std::span<const Flat> flats) {
  Polyhedron sheet;
  for (const Flat& flat : flats)
    for (const Outline& outline : flat.outlines) sheet.faces.push_back(face_of(outline, flat.plane));
  return refitted(parent, std::move(sheet));
}

void add_placed(Polyhedron& whole, Polyhedron part, const Frame& plane) {
  whole.is_solid = part.is_solid && (whole.is_solid || whole.faces.empty());
  part = transformed(std::move(part), plane.matrix());
  std::ranges::move(part.faces, back_inserter(whole.faces));
}

Form extruded(const Form& form, double height, const std::optional<Vec3>& direction, double top_scale) {
  if (std::abs(height) <= tolerance_for(form.size)) return form;
  const std::optional<int> axis = rectangle_axis(form);
  if (!form.faces && !axis) return extruded_line(form, height, direction);
  if (axis && !direction && top_scale == 1) return grown_along(form, *axis, form.faces_backwards ? -height : height);
  Polyhedron solid;
  for (const Face& face : faces_of(form).faces) {
    if (direction && std::abs(glm::dot(*direction, face.normal)) < 1e-6)
      fail("an upright face cannot be extruded upwards");
    add_frustum(solid, face, direction.value_or(face.normal) * height, top_scale);
  }
  return refitted(form, std::move(solid));
}

std::optional<Polyhedron> without_survey_errors(const Form& form) {
  if (!form.faces || (!is_solid(form) && form.size.y > 0)) return std::nullopt;
  std::vector<Face> faces = is_solid(form) ? bases_of_prism(form) : form.faces->faces;
  bool has_changed = false;
  for (Face& face : faces) {
    const Frame plane = plane_of(face);
    const Outline outline = outline_of(face, plane);
    const Outline straight = straightened(outline, survey_straightness(face_bounds(face).size()));
    if (straight.rings.size() != outline.rings.size() || point_count(straight) == point_count(outline)) continue;
    face = face_of(straight, plane);
    has_changed = true;
  }
  if (!has_changed) return std::nullopt;
  if (!is_solid(form)) return Polyhedron{.faces = std::move(faces)};
  Polyhedron prism;
  for (const Face& base : faces) add_frustum(prism, base, Vec3(0, form.size.y, 0));
  return prism;
}

Polyhedron tidy_faces(const Form& form) {
  std::optional<Polyhedron> tidy = without_survey_errors(form);
  return tidy ? std::move(*tidy) : faces_of(form);
}

}  // namespace pfl
