#include "runtime/io/gltf/trs.h"

#include <algorithm>
#include <cmath>

namespace pfl::gltf {
namespace {

/// The cosine between two axes that still counts as square. Files hold 32-bit floats, often rounded further.
constexpr double squareness = 2e-6;
/// What is this near to 0 or 1 got there by rounding.
constexpr double noise = 1e-14;

Vec4 quaternion(const Mat3& m) {
  const Vec4 squares(1 + m[0][0] - m[1][1] - m[2][2], 1 - m[0][0] + m[1][1] - m[2][2], 1 - m[0][0] - m[1][1] + m[2][2],
                     1 + m[0][0] + m[1][1] + m[2][2]);
  const double largest = std::max({squares.x, squares.y, squares.z, squares.w});
  const Vec3 sums(m[1][2] + m[2][1], m[2][0] + m[0][2], m[0][1] + m[1][0]);
  const Vec3 differences(m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0]);
  Vec4 q = largest == squares.w   ? Vec4(differences, largest)
           : largest == squares.x ? Vec4(largest, sums.z, sums.y, differences.x)
           : largest == squares.y ? Vec4(sums.z, largest, sums.x, differences.y)
                                  : Vec4(sums.y, sums.x, largest, differences.z);
  q /= glm::length(q);
  for (int i = 0; i < 4; ++i) q[i] = std::abs(q[i]) < noise ? 0 : std::clamp(q[i], -1.0, 1.0);
  return q;
}

/// Gives directions to the axes that are scaled to nothing.
void complete_axes(Mat3& axes, const Vec3& scale) {
  const int longest = scale.x >= scale.y && scale.x >= scale.z ? 0 : scale.y >= scale.z ? 1 : 2;
  const int next = (longest + 1) % 3;
  const int last = (longest + 2) % 3;
  if (scale[longest] == 0) {
    axes = Mat3(1);
    return;
  }
  if (scale[next] == 0) {
    const Vec3 across = scale[last] != 0 ? axes[last] : std::abs(axes[longest].x) < 0.5 ? Vec3(1, 0, 0) : Vec3(0, 1, 0);
    axes[next] = glm::normalize(glm::cross(across, axes[longest]));
  }
  if (scale[last] == 0) axes[last] = glm::cross(axes[longest], axes[next]);
}

/// Takes the axes as square.
Trs from_axes(Mat3 axes, const Vec3& translation) {
  Vec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  const double longest = std::max({scale.x, scale.y, scale.z});
  for (int axis = 0; axis < 3; ++axis) {
    if (scale[axis] <= longest * noise) scale[axis] = 0;
    if (std::abs(scale[axis] - 1) < noise) scale[axis] = 1;
    if (scale[axis] != 0 && scale[axis] != 1) axes[axis] /= scale[axis];
  }
  if (scale.x == 0 || scale.y == 0 || scale.z == 0) complete_axes(axes, scale);
  if (glm::determinant(axes) < 0) {
    int flipped = 0;
    for (int axis = 1; axis < 3; ++axis)
      if (axes[axis][axis] < axes[flipped][flipped]) flipped = axis;
    axes[flipped] = -axes[flipped];
    scale[flipped] = -scale[flipped];
  }
  return {translation, quaternion(axes), scale};
}

bool are_square(const Vec3& a, const Vec3& b, double tolerance) {
  const double product = glm::dot(a, b);
  return product * product <= tolerance * tolerance * glm::dot(a, a) * glm::dot(b, b);
}

}  // namespace

Mat4 Trs::matrix() const {
  const double norm = glm::dot(rotation, rotation);
  const Vec4& q = rotation;
  const Vec4 d = q * (norm > 0 ? 2 / norm : 0);
  return {Vec4(Vec3(1 - q.y * d.y - q.z * d.z, q.x * d.y + q.w * d.z, q.x * d.z - q.w * d.y) * scale.x, 0),
          Vec4(Vec3(q.x * d.y - q.w * d.z, 1 - q.x * d.x - q.z * d.z, q.y * d.z + q.w * d.x) * scale.y, 0),
          Vec4(Vec3(q.x * d.z + q.w * d.y, q.y * d.z - q.w * d.x, 1 - q.x * d.x - q.y * d.y) * scale.z, 0),
          Vec4(translation, 1)};
}

bool is_sheared(const Mat4& transform) {
  for (int axis = 0; axis < 3; ++axis)
    if (!are_square(transform[axis], transform[(axis + 1) % 3], squareness)) return true;
  return false;
}

std::optional<Trs> decompose(const Mat4& transform) {
  if (is_sheared(transform)) return {};
  return from_axes(transform, transform[3]);
}

std::pair<Trs, Trs> decompose_in_two(const Mat4& transform) {
  // Hestenes' singular value decomposition: turn pairs of axes until all are square. It needs only square roots.
  Mat3 axes(transform);
  Mat3 turn(1);
  constexpr int most_steps = 60;
  for (int step = 0; step < most_steps; ++step) {
    const int i = step % 3;
    const int j = (step + 1) % 3;
    if (are_square(axes[i], axes[j], noise / 10)) continue;
    const double zeta = (glm::dot(axes[j], axes[j]) - glm::dot(axes[i], axes[i])) / (2 * glm::dot(axes[i], axes[j]));
    const double tangent = std::copysign(1.0, zeta) / (std::abs(zeta) + std::sqrt(1 + zeta * zeta));
    const double cosine = 1 / std::sqrt(1 + tangent * tangent);
    for (Mat3* matrix : {&axes, &turn}) {
      const Vec3 first = (*matrix)[i];
      (*matrix)[i] = cosine * (first - tangent * (*matrix)[j]);
      (*matrix)[j] = cosine * ((*matrix)[j] + tangent * first);
    }
  }
  return {from_axes(axes, transform[3]), from_axes(glm::transpose(turn), Vec3(0))};
}

}  // namespace pfl::gltf
