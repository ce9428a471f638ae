#include "runtime/math/transform.h"

#include <cmath>

#include "runtime/base/error.h"
#include "runtime/math/portable.h"

namespace pfl {
namespace {

Vec3 unit(const Vec3& v, std::string_view what) {
  const double length = glm::length(v);
  if (!std::isfinite(length) || length == 0) fail("{} must have a finite length above 0", what);
  return v / length;
}

}  // namespace

Mat4 translation_matrix(const Vec3& offset) {
  Mat4 matrix(1);
  matrix[3] = Vec4(offset, 1);
  return matrix;
}

Mat4 scaling_matrix(const Vec3& factors) {
  Mat4 matrix(1);
  for (int axis = 0; axis < 3; ++axis) matrix[axis][axis] = factors[axis];
  return matrix;
}

Mat3 euler_rotation(const Vec3& degrees) {
  Mat3 rotation(1);
  for (int axis = 0; axis < 3; ++axis) {
    if (degrees[axis] == 0) continue;
    const int from = (axis + 1) % 3;
    const int to = (axis + 2) % 3;
    Mat3 turn(1);
    turn[from][from] = turn[to][to] = portable::cos(degrees[axis]);
    turn[from][to] = portable::sin(degrees[axis]);
    turn[to][from] = -turn[from][to];
    rotation = turn * rotation;
  }
  return rotation;
}

Mat3 axis_rotation(const Vec3& axis, double degrees) {
  const Vec3 u = unit(axis, "the axis of a rotation");
  const double cosine = portable::cos(degrees);
  const Mat3 cross(0, u.z, -u.y, -u.z, 0, u.x, u.y, -u.x, 0);
  return Mat3(cosine) + cross * portable::sin(degrees) + glm::outerProduct(u, u) * (1 - cosine);
}

Mat3 aiming_rotation(const Vec3& direction) {
  const Vec3 back = -unit(direction, "the direction to aim in");
  const Vec3 level = glm::cross(Vec3(0, 1, 0), back);
  const Vec3 right = glm::length(level) > 1e-12 ? glm::normalize(level) : Vec3(1, 0, 0);
  return {right, glm::cross(back, right), back};
}

Mat3 cofactors(const Mat3& linear) {
  return {glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]), glm::cross(linear[0], linear[1])};
}

bool is_finite(const Mat4& matrix) {
  for (int column = 0; column < 4; ++column)
    if (!is_finite(Vec3(matrix[column])) || !std::isfinite(matrix[column].w)) return false;
  return true;
}

}  // namespace pfl
