#include "runtime/scene/movement.h"

#include <cmath>

namespace pfl {
namespace {

Mat3 parent_axes(const Scene& scene, ObjectId id) {
  return id == Scene::root ? Mat3(1) : Mat3(scene.world_transform(scene[id].parent));
}

/// Exporters hide things with a scale of 0. Nothing below such a node can be moved, or seen.
bool is_collapsed(const Mat3& axes) { return !std::isfinite(1 / glm::determinant(axes)); }

}  // namespace

void translate_object(Scene& scene, ObjectId id, const Vec3& offset) {
  const Mat3 axes = parent_axes(scene, id);
  if (is_collapsed(axes)) return;
  Mat4 transform = scene[id].transform;
  transform[3] += Vec4(glm::inverse(axes) * offset, 0);
  scene.set_transform(id, transform);
}

void place_object(Scene& scene, ObjectId id, const Vec3& position) {
  const Mat4 parent = id == Scene::root ? Mat4(1) : scene.world_transform(scene[id].parent);
  if (is_collapsed(parent) || position == Vec3(scene.world_transform(id)[3])) return;
  Mat4 transform = scene[id].transform;
  transform[3] = Vec4(glm::inverse(Mat3(parent)) * (position - Vec3(parent[3])), 1);
  scene.set_transform(id, transform);
}

void deform_object(Scene& scene, ObjectId id, const Mat3& change) {
  const Mat3 axes = parent_axes(scene, id);
  if (change == Mat3(1) || is_collapsed(axes)) return;
  const Mat3 local_change = axes == Mat3(1) ? change : glm::inverse(axes) * change * axes;
  Mat4 transform = local_change * Mat3(scene[id].transform);
  transform[3] = scene[id].transform[3];
  scene.set_transform(id, transform);
}

}  // namespace pfl
