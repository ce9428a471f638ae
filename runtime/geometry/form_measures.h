// What can be asked about the geometry of a form. Points and directions are in its frame.
#pragma once

#include "runtime/geometry/form.h"

namespace pfl {

double form_area(const Form& form);
/// 0 unless it is solid.
double form_volume(const Form& form);
/// Of a sheet, that of its largest face. Of anything else, the scope's y.
Vec3 form_normal(const Form& form);
/// Whether the point is in a solid or on its surface, or over or under a face of a sheet.
bool form_contains(const Form& form, const Vec3& point);
/// How far along a direction its nearest point is.
double least_along(const Form& form, const Vec3& direction);

/// Axes with x along the longest edge. That is measured across y, but in the plane of a sheet that does not face along
/// y.
Mat3 axes_along_longest_edge(const Form& form);
/// Axes with the same y, whose -z is square to the longest edge at the front.
Mat3 axes_facing_street(const Form& form, const Streets& streets);

}  // namespace pfl
