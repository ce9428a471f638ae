#include "runtime/scene/measures.h"

namespace pfl {

void visit_own_meshes(const Scene& scene, ObjectId id, const Mat4& frame, const MeshVisitor& visit) {
  if (scene[id].model == no_id) return;
  const auto visit_at = [&](const Mat4& place) {
    scene.budget().poll();
    for (const Surface& surface : scene.model(scene[id].model).surfaces) visit(surface.geometry->mesh(), place);
  };
  const auto placed = scene.placements.find(id);
  if (placed == scene.placements.end()) {
    visit_at(frame);
  } else {
    for (const Mat4& placement : placed->second) visit_at(frame * placement);
  }
}

void visit_meshes(const Scene& scene, ObjectId top, const Mat4& frame, const MeshVisitor& visit) {
  std::vector<std::pair<ObjectId, Mat4>> ancestors = {{top, frame}};
  visit_own_meshes(scene, top, frame, visit);
  for (ObjectId id = scene.next_in(top, top); id != no_id; id = scene.next_in(top, id)) {
    while (ancestors.back().first != scene[id].parent) ancestors.pop_back();
    ancestors.emplace_back(id, ancestors.back().second * scene[id].transform);
    visit_own_meshes(scene, id, ancestors.back().second, visit);
  }
}

std::vector<Mat4> world_transforms(const Scene& scene) {
  std::vector<Mat4> worlds = {scene[Scene::root].transform};
  worlds.reserve(scene.id_count());
  for (ObjectId id = 1; id < scene.id_count(); ++id) worlds.push_back(worlds[scene[id].parent] * scene[id].transform);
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

double world_area(const Scene& scene, ObjectId id) {
  double area = 0;
  visit_meshes(scene, id, scene.world_transform(id),
               [&](const Mesh& mesh, const Mat4& place) { area += mesh_area(mesh, place); });
  return area;
}

double world_volume(const Scene& scene, ObjectId id) {
  // Measured from the object's own position: far from the origin, the terms of the sum would swamp it.
  const Mat4 turned_and_scaled = Mat3(scene.world_transform(id));
  double volume = 0;
  visit_meshes(scene, id, turned_and_scaled,
               [&](const Mesh& mesh, const Mat4& place) { volume += mesh_volume(mesh, place); });
  return volume;
}

}  // namespace pfl
