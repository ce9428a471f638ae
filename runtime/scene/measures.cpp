#include "runtime/scene/measures.h"

#include "runtime/math/transform.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/parts.h"

namespace pfl {
namespace {

void visit_model(const Scene& scene, ModelId model, const Mat4& frame, const MeshVisitor& visit) {
  scene.budget().poll();
  for (const Surface& surface : scene.model(model).surfaces) visit(surface.geometry->mesh(), frame);
}

void visit_tree(const Scene& scene, ObjectId top, const Mat4& frame, bool only_drawn, const MeshVisitor& visit) {
  struct Ancestor {
    ObjectId id;
    Mat4 frame;
    /// Its undivided model stands for its parts, so that dividing changes no digit of a measure.
    bool is_visited_whole;
  };
  std::vector<Ancestor> ancestors;
  const auto enter = [&](ObjectId id, const Mat4& own_frame, bool is_visited) {
    const bool is_whole = scene.division(id) && is_intact(scene, id);
    const bool counts = !only_drawn || is_drawn(scene[id].role);
    if (counts && is_whole) visit_model(scene, scene.division(id)->whole, own_frame, visit);
    if (counts && !is_whole && !is_visited) visit_own_meshes(scene, id, own_frame, visit);
    ancestors.push_back({id, own_frame, is_whole});
  };
  enter(top, frame, false);
  for (ObjectId id = scene.next_in(top, top); id != no_id; id = scene.next_in(top, id)) {
    while (ancestors.back().id != scene[id].parent) ancestors.pop_back();
    enter(id, ancestors.back().frame * scene[id].transform.matrix(),
          scene[id].kind == ObjectKind::Part && ancestors.back().is_visited_whole);
  }
}

void visit_contents(const Scene& scene, ObjectId top, const Mat4& frame, bool only_drawn, const MeshVisitor& visit) {
  if (scene[top].kind != ObjectKind::Group) {
    visit_tree(scene, top, frame, only_drawn, visit);
    return;
  }
  const Mat4 world = scene.world_transform(top);
  const Mat4 from_world = frame == world ? Mat4(1) : frame * glm::inverse(world);
  for (const ObjectId id : carriers_of(scene, top))
    visit_tree(scene, id, is_finite(from_world) ? from_world * scene.world_transform(id) : frame, only_drawn, visit);
}

}  // namespace

void visit_own_meshes(const Scene& scene, ObjectId id, const Mat4& frame, const MeshVisitor& visit) {
  if (scene[id].model == no_id) return;
  const auto placed = scene.placements.find(id);
  if (placed == scene.placements.end()) {
    visit_model(scene, scene[id].model, frame, visit);
  } else {
    for (const Mat4& placement : placed->second) visit_model(scene, scene[id].model, frame * placement, visit);
  }
}

void visit_meshes(const Scene& scene, ObjectId top, const Mat4& frame, const MeshVisitor& visit) {
  visit_contents(scene, top, frame, false, visit);
}

std::vector<Mat4> world_transforms(const Scene& scene) {
  std::vector<Mat4> worlds = {scene[Scene::root].transform.matrix()};
  worlds.reserve(scene.id_count());
  for (ObjectId id = 1; id < scene.id_count(); ++id)
    worlds.push_back(worlds[scene[id].parent] * scene[id].transform.matrix());
  return worlds;
}

Bounds bounds_in_frame(const Scene& scene, ObjectId id, const Mat4& frame) {
  Bounds bounds;
  visit_meshes(scene, id, frame,
               [&](const Mesh& mesh, const Mat4& place) { bounds.include(mesh_bounds(mesh, place)); });
  return bounds;
}

Bounds world_bounds(const Scene& scene, ObjectId id) {
  const Mat4 world = scene.world_transform(id);
  Bounds bounds = bounds_in_frame(scene, id, world);
  if (bounds.is_empty()) bounds.include(Vec3(world[3]));
  return bounds;
}

// Here and in the volume, a collider or a lower level of detail would count its object a second time.
double world_area(const Scene& scene, ObjectId id) {
  double area = 0;
  visit_contents(scene, id, scene.world_transform(id), is_drawn(scene[id].role),
                 [&](const Mesh& mesh, const Mat4& place) { area += mesh_area(mesh, place); });
  return area;
}

double world_volume(const Scene& scene, ObjectId id) {
  // Measured from the object's own position: far from the origin, the terms of the sum would swamp it.
  const Mat4 turned_and_scaled = Mat3(scene.world_transform(id));
  double volume = 0;
  visit_contents(scene, id, turned_and_scaled, is_drawn(scene[id].role),
                 [&](const Mesh& mesh, const Mat4& place) { volume += mesh_volume(mesh, place); });
  return volume;
}

}  // namespace pfl
