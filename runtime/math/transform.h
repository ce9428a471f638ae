// Affine transforms, built on portable trigonometry.
#pragma once

#include <cmath>

#include "runtime/math/vectors.h"

namespace pfl {

Mat4 translation_matrix(const Vec3& offset);
Mat4 scaling_matrix(const Vec3& factors);
/// About x, then y, then z.
Mat3 euler_rotation(const Vec3& degrees);
/// Throws if the axis has no length.
Mat3 axis_rotation(const Vec3& axis, double degrees);
/// Turns -z to `direction` and keeps y as near to up as it can, which is how glTF aims cameras and lights.
Mat3 aiming_rotation(const Vec3& direction);

inline Vec3 transform_point(const Mat4& matrix, const Vec3& point) { return matrix * Vec4(point, 1); }
/// Carries area vectors as `linear` carries edges. Unlike the inverse transpose, it exists for a flattening too.
Mat3 cofactors(const Mat3& linear);

inline bool is_finite(const Vec3& v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }
bool is_finite(const Mat4& matrix);

}  // namespace pfl
