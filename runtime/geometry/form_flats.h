// Flat forms as outlines in their planes, and the solids that are raised on them.
#pragma once

#include "runtime/geometry/form.h"
#include "runtime/geometry/outline.h"

namespace pfl {

/// The faces of a form that lie in one plane.
struct Flat {
  /// In the form's frame. Its z is the faces' normal, and its x is the scope's where that lies in the plane.
  Frame plane;
  std::vector<Outline> outlines;
};

/// One for a flat form, and none for an edge or a point.
std::vector<Flat> flats_of(const Form& form);
/// With the parent's axes, and the least scope.
Form form_of_flats(const Form& parent, std::span<const Flat> flats);
/// Adds faces that are given in a flat's plane to those in the form's frame, from which `refitted` makes a form.
void add_placed(Polyhedron& whole, Polyhedron part, const Frame& plane);

/// Raises each face by `height`, along its normal or along `direction`, which is in the form's frame. The far end is
/// scaled by `top_scale`. An edge rises to a rectangle, and a point to an edge. The form must not be solid.
Form extruded(const Form& form, double height, const std::optional<Vec3>& direction = {}, double top_scale = 1);

/// Without the slight bends that a survey leaves in the outline of a flat form or an upright prism, each of which would
/// make two walls of one. Nothing if there are none.
std::optional<Polyhedron> without_survey_errors(const Form& form);
/// Its faces, without such bends if it has any.
Polyhedron tidy_faces(const Form& form);

}  // namespace pfl
