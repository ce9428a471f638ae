#include "runtime/scene/colliders.h"

#include <algorithm>

#include "runtime/base/hash.h"
#include "runtime/geometry/hull.h"
#include "runtime/math/transform.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/variants.h"

namespace pfl {
namespace {

/// By which Godot makes a convex or an exact shape of a mesh, and drops the mesh.
constexpr std::string_view convex_suffix = "-convcolonly", mesh_suffix = "-colonly";
constexpr std::string_view model_name = "collider";

/// Along the tree where that is possible, so that copies in different places get the same bits.
Mat4 frame_within(const Scene& scene, ObjectId id, ObjectId top) {
  Mat4 frame(1);
  ObjectId above = id;
  for (; above > top; above = scene[above].parent) frame = scene[above].transform.matrix() * frame;
  return above == top ? frame : glm::inverse(scene.world_transform(top)) * scene.world_transform(id);
}

Mesh drawn_triangles(const Scene& scene, ObjectId top) {
  Mesh all;
  for (const ObjectId id : contents_of(scene, top)) {
    if (!is_drawn(scene[id].role)) continue;
    visit_own_meshes(scene, id, frame_within(scene, id, top), [&](const Mesh& mesh, const Mat4& frame) {
      scene.budget().check_room(1, all.byte_size() + mesh.byte_size(), "a collider");
      if (!mesh.triangles.empty()) append_mesh(all, {.positions = mesh.positions, .triangles = mesh.triangles}, frame);
    });
  }
  return all;
}

ModelId collider_model(Scene& scene, Mesh shape) {
  for (ModelId id = 0; id < scene.model_count(); ++id) {
    const Model& model = scene.model(id);
    if (model.name != model_name || model.origin || model.surfaces.size() != 1) continue;
    const Mesh& known = model.surfaces[0].geometry->mesh();
    if (known.positions == shape.positions && known.triangles == shape.triangles) return id;
  }
  scene.budget().charge(1, shape.byte_size(), "a collider");
  // A viewer that knows nothing of the name does not show it either.
  const MaterialId unseen = scene.intern(invisible_material(false));
  return scene.intern(
      Model{std::string(model_name), {{std::make_shared<const MadeGeometry>(std::move(shape)), unseen}}});
}

ObjectId attach(Scene& scene, ObjectId owner, Mesh shape, std::string_view suffix) {
  const ModelId model = collider_model(scene, std::move(shape));
  const std::string name = scene[owner].name + std::string(suffix);
  for (ObjectId child = scene[owner].first_child; child != no_id; child = scene[child].next_sibling) {
    if (scene[child].name != name || scene[child].role != Role::Collider) continue;
    scene.set_transform(child, Mat4(1));
    scene.set_model(child, model);
    return child;
  }
  return scene.add(owner, {.name = name,
                           .identity = hash_combine(scene[owner].identity, hash_text(suffix)),
                           .class_id = scene.vocabulary().class_named("std.Collider"),
                           .model = model,
                           .role = Role::Collider});
}

}  // namespace

ObjectId add_convex_collider(Scene& scene, ObjectId owner) {
  std::vector<Vec3> points = drawn_triangles(scene, owner).positions;
  std::erase_if(points, [](const Vec3& point) { return !is_finite(point); });
  return points.empty() ? no_id : attach(scene, owner, simple_hull(points), convex_suffix);
}

ObjectId add_mesh_collider(Scene& scene, ObjectId owner) {
  Mesh shape = drawn_triangles(scene, owner);
  return shape.triangles.empty() ? no_id : attach(scene, owner, std::move(shape), mesh_suffix);
}

}  // namespace pfl
