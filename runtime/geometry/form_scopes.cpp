#include "runtime/geometry/form_scopes.h"

#include <algorithm>
#include <cmath>

#include "runtime/geometry/polyhedron_edges.h"
#include "runtime/geometry/polyhedron_faces.h"
#include "runtime/math/transform.h"

namespace pfl {
namespace {

/// Whether it is a whole side of the scope.
bool spans_scope(const Face& face, const Vec3& size) {
  if (face.rings.size() != 1 || face.rings[0].size() != 4) return false;
  const double tolerance = tolerance_for(size);
  const Vec3 extent = face_bounds(face).size();
  const auto is_corner = [&](const Vec3& point) { return glm::length(glm::min(point, size - point)) <= tolerance; };
  return std::min({extent.x, extent.y, extent.z}) <= tolerance && std::ranges::all_of(face.rings[0], is_corner);
}

/// The axis across a sheet that is flat but for rounding.
std::optional<int> thin_axis(const Polyhedron& sheet, const Vec3& size) {
  if (sheet.is_solid) return std::nullopt;
  for (int axis = 0; axis < 3; ++axis) {
    const auto faces_along = [&](const Face& face) { return std::abs(face.normal[axis]) > 1 - 1e-9; };
    if (size[axis] <= 1e3 * tolerance_for(size) && std::ranges::all_of(sheet.faces, faces_along)) return axis;
  }
  return std::nullopt;
}

/// How far along each axis of the scope the pivot is, from 0 to 1.
Vec3 pivot_shares(const Form& form) {
  Vec3 shares(0);
  if (form.is_centered == std::array<bool, 3>{}) return shares;
  const Vec3 middle = form_bounds(form).center();
  for (int axis = 0; axis < 3; ++axis)
    if (form.is_centered[static_cast<std::size_t>(axis)])
      shares[axis] = form.size[axis] > 0 ? middle[axis] / form.size[axis] : 0.5;
  return shares;
}

/// Of a solid that is pressed flat, only the side that faces along the axis is left.
Polyhedron stretched_faces(const Form& form, const Vec3& size) {
  Polyhedron faces = *form.faces;
  Vec3 factors(1);
  Vec3 depth(0);
  for (int axis = 0; axis < 3; ++axis) {
    if (form.size[axis] == 0) depth[axis] = size[axis];
    if (form.size[axis] > 0) factors[axis] = size[axis] / form.size[axis];
    if (factors[axis] == 0 && faces.is_solid)
      std::erase_if(faces.faces, [&](const Face& face) { return face.normal[axis] <= 1e-9; });
  }
  faces = transformed(std::move(faces), scaling_matrix(factors));
  if (depth == Vec3(0)) return faces;
  Polyhedron prism;
  for (const Face& face : faces.faces)
    if (glm::dot(face.normal, depth) != 0) add_frustum(prism, face, depth);
  return prism;
}

}  // namespace

std::optional<int> rectangle_axis(const Form& form) {
  const Vec3& size = form.size;
  if (form.faces || (size.x == 0) + (size.y == 0) + (size.z == 0) != 1) return std::nullopt;
  return size.x == 0 ? 0 : size.y == 0 ? 1 : 2;
}

Bounds form_bounds(const Form& form) {
  return form.faces && !form.faces->faces.empty() ? polyhedron_bounds(*form.faces) : Bounds{Vec3(0), form.size};
}

Frame pivot_frame(const Form& form) { return {form.frame.place(pivot_shares(form) * form.size), form.frame.axes}; }

void set_faces(Form& form, Polyhedron faces) {
  form.faces = nullptr;
  form.faces_backwards = false;
  const bool is_rectangle = faces.faces.size() == 1 && rectangle_axis(form);
  const bool is_box = faces.faces.size() == 6 && faces.is_solid;
  if ((is_rectangle || is_box) &&
      std::ranges::all_of(faces.faces, [&](const Face& face) { return spans_scope(face, form.size); })) {
    form.faces_backwards = is_rectangle && faces.faces[0].normal[*rectangle_axis(form)] < 0;
  } else {
    form.faces = std::make_shared<const Polyhedron>(std::move(faces));
  }
}

Form refitted(const Form& parent, Polyhedron faces) {
  const Bounds bounds = faces.faces.empty() ? Bounds{Vec3(0), Vec3(0)} : polyhedron_bounds(faces);
  Form form{.frame = {parent.frame.place(bounds.min), parent.frame.axes},
            .size = bounds.size(),
            .is_centered = parent.is_centered};
  Vec3 kept(1);
  if (const std::optional<int> axis = thin_axis(faces, form.size)) kept[*axis] = 0;
  form.size *= kept;
  for (Face& face : faces.faces) {
    for (std::vector<Vec3>& ring : face.rings)
      for (Vec3& point : ring) point = (point - bounds.min) * kept;
    if (kept != Vec3(1)) face.normal = glm::sign(face.normal) * (1.0 - kept);
  }
  set_faces(form, std::move(faces));
  return form;
}

Form with_axes(const Form& form, const Mat3& local_axes) {
  Form turned = form;
  turned.frame.axes = form.frame.axes * local_axes;
  Polyhedron faces = faces_of(form);
  if (form.faces || !faces.faces.empty())
    return refitted(turned, transformed(std::move(faces), Mat4(glm::transpose(local_axes))));
  // An edge has no faces to stay where it is by, and so lies along the new axis that is nearest to it.
  const Vec3 along = form.size * local_axes;
  int nearest = 0;
  for (int axis = 1; axis < 3; ++axis)
    if (std::abs(along[axis]) > std::abs(along[nearest])) nearest = axis;
  turned.size = Vec3(0);
  turned.size[nearest] = std::abs(along[nearest]);
  if (along[nearest] < 0) turned.frame.origin = form.frame.place(form.size);
  return turned;
}

Form resized(const Form& form, const Vec3& size) {
  Form result = form;
  result.frame.origin = form.frame.place(pivot_shares(form) * (form.size - size));
  result.size = size;
  if (!form.faces) {
    result.faces_backwards = form.faces_backwards && rectangle_axis(form) == rectangle_axis(result);
  } else if (!form.faces->faces.empty()) {
    Polyhedron faces = stretched_faces(form, size);
    result.faces = nullptr;
    if (!faces.faces.empty()) set_faces(result, std::move(faces));
  }
  return result;
}

Form rotated(const Form& form, const Mat3& rotation) {
  const Vec3 pivot = pivot_shares(form) * form.size;
  Form result = form;
  result.frame = {form.frame.place(pivot - rotation * pivot), form.frame.axes * rotation};
  return result;
}

Form mirrored(const Form& form, int axis) {
  Form result = form;
  if (rectangle_axis(form) == axis) result.faces_backwards = !form.faces_backwards;
  if (!form.faces) return result;
  Mat4 mirror(1);
  mirror[axis][axis] = -1;
  mirror[3][axis] = form.size[axis];
  set_faces(result, transformed(*form.faces, mirror));
  return result;
}

Form flipped(const Form& form) {
  if (const std::optional<int> axis = rectangle_axis(form)) return mirrored(form, *axis);
  Polyhedron faces = faces_of(form);
  if (faces.faces.empty()) return form;
  std::ranges::for_each(faces.faces, reverse_face);
  faces.is_solid = !faces.is_solid && enclosed_volume(faces) > 0 &&
                   wire(half_edges_of(faces.faces), tolerance_for(form.size)).is_closed();
  Form result = form;
  set_faces(result, std::move(faces));
  return result;
}

}  // namespace pfl
