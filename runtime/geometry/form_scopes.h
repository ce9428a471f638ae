// Fits scopes around faces, and moves, turns and stretches forms.
#pragma once

#include "runtime/geometry/form.h"

namespace pfl {

/// The axis in which a rectangle has no size. Nothing for any other form.
std::optional<int> rectangle_axis(const Form& form);
/// Of its faces in its frame, which may leave some of the scope empty.
Bounds form_bounds(const Form& form);

/// Gives the form faces that lie within its scope, or none if they just fill it.
void set_faces(Form& form, Polyhedron faces);
/// `faces` are in the parent's frame. The result has the parent's axes, and the least scope that holds them.
Form refitted(const Form& parent, Polyhedron faces);
/// The same geometry in the least scope that has other axes, which are given in the form's frame.
Form with_axes(const Form& form, const Mat3& local_axes);

/// Stretches the geometry along with the scope, about the pivot. A flat shape that is given depth becomes a prism.
Form resized(const Form& form, const Vec3& size);
/// Turns both scope and geometry about the pivot. The rotation is in the form's frame.
Form rotated(const Form& form, const Mat3& rotation);
/// Across the middle of the scope.
Form mirrored(const Form& form, int axis);
/// With each face turned over.
Form flipped(const Form& form);

}  // namespace pfl
