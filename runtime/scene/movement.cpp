#include "runtime/scene/movement.h"

#include <cmath>

#include "runtime/scene/groups.h"

namespace pfl {
namespace {

Mat3 parent_axes(const Scene& scene, ObjectId id) {
  return id == Scene::root ? Mat3(1) : Mat3(scene.world_transform(scene[id].parent));
}

/// Exporters hide things with a scale of 0. Nothing below such a node can be moved, or seen.
bool is_collapsed(const Mat3& axes) { return !std::isfinite(1 / glm::determinant(axes)); }

void translate_one(Scene& scene, ObjectId id, const Vec3& offset) {
  const Mat3 axes = parent_axes(scene, id);
  if (is_collapsed(axes)) return;
  Mat4 transform = scene[id].transform.matrix();
  transform[3] += Vec4(glm::inverse(axes) * offset, 0);
  scene.set_transform(id, transform);
}

void place_one(Scene& scene, ObjectId id, const Vec3& position) {
  const Mat4 parent = id == Scene::root ? Mat4(1) : scene.world_transform(scene[id].parent);
  if (is_collapsed(parent) || position == Vec3(scene.world_transform(id)[3])) return;
  Mat4 transform = scene[id].transform.matrix();
  transform[3] = Vec4(glm::inverse(Mat3(parent)) * (position - Vec3(parent[3])), 1);
  scene.set_transform(id, transform);
}

void deform_one(Scene& scene, ObjectId id, const Mat3& change) {
  const Mat3 axes = parent_axes(scene, id);
  if (change == Mat3(1) || is_collapsed(axes)) return;
  const Mat3 local_change = axes == Mat3(1) ? change : glm::inverse(axes) * change * axes;
  Mat4 transform = local_change * Mat3(scene[id].transform.matrix());
  transform[3] = scene[id].transform.matrix()[3];
  scene.set_transform(id, transform);
}

Vec3 position_of(const Scene& scene, ObjectId id) { return scene.world_transform(id)[3]; }

}  // namespace

void translate_object(Scene& scene, ObjectId id, const Vec3& offset) {
  if (scene[id].kind != ObjectKind::Group) {
    translate_one(scene, id, offset);
    return;
  }
  for (const ObjectId carrier : carriers_of(scene, id)) translate_one(scene, carrier, offset);
}

void place_object(Scene& scene, ObjectId id, const Vec3& position) {
  if (scene[id].kind != ObjectKind::Group) {
    place_one(scene, id, position);
    return;
  }
  translate_object(scene, id, position - position_of(scene, id));
}

void deform_object(Scene& scene, ObjectId id, const Mat3& change) {
  if (scene[id].kind != ObjectKind::Group) {
    deform_one(scene, id, change);
    return;
  }
  const Vec3 pivot = position_of(scene, id);
  for (const ObjectId carrier : carriers_of(scene, id)) {
    const Vec3 arm = position_of(scene, carrier) - pivot;
    deform_one(scene, carrier, change);
    translate_one(scene, carrier, change * arm - arm);
  }
}

}  // namespace pfl
