#include "runtime/direction/census.h"

#include <algorithm>

#include "runtime/scene/measures.h"

namespace pfl {
namespace {

/// By id. A bare node that holds only members of one group counts as in that group too, lest it be listed empty.
std::vector<ObjectId> listed_groups(const Scene& scene) {
  std::vector<ObjectId> groups(scene.id_count(), no_id);
  for (auto id = static_cast<ObjectId>(groups.size() - 1); id != Scene::root; --id) {
    const Object& object = scene[id];
    groups[id] = object.group;
    if (object.group != no_id || object.model != no_id || object.class_id != object_class ||
        object.first_child == no_id)
      continue;
    groups[id] = groups[object.first_child];
    for (ObjectId child = object.first_child; child != no_id; child = scene[child].next_sibling)
      if (groups[child] != groups[id]) groups[id] = no_id;
  }
  return groups;
}

}  // namespace

std::vector<Bounds> all_world_bounds(const Scene& scene) {
  const std::vector<Mat4> worlds = world_transforms(scene);
  std::vector<Bounds> bounds(scene.id_count());
  for (auto id = static_cast<ObjectId>(bounds.size()); id-- > 0;) {
    if (scene[id].is_removed) continue;
    if (scene[id].kind == ObjectKind::Group) {
      bounds[id] = bounds_in_frame(scene, id, worlds[id]);
    } else {
      visit_own_meshes(scene, id, worlds[id],
                       [&](const Mesh& mesh, const Mat4& frame) { bounds[id].include(mesh_bounds(mesh, frame)); });
    }
    if (id != Scene::root) bounds[scene[id].parent].include(bounds[id]);
  }
  return bounds;
}

Census::Census(const Scene& scene)
    : listed_below_(scene.id_count()), bounds_(all_world_bounds(scene)), areas_(scene.id_count()) {
  const std::vector<Mat4> worlds = world_transforms(scene);
  const std::vector<ObjectId> groups = listed_groups(scene);
  std::vector<bool> is_known(scene.id_count());
  for (ObjectId id = 1; id < scene.id_count(); ++id) {
    const Object& object = scene[id];
    if (object.is_removed) continue;
    const bool goes_with_parent = groups[id] == no_id || groups[id] == groups[object.parent];
    listed_below_[goes_with_parent ? object.parent : groups[id]].push_back(id);
    visit_own_meshes(scene, id, worlds[id],
                     [&](const Mesh& mesh, const Mat4& frame) { areas_[id] += mesh_area(mesh, frame); });
    is_known[id] = object.class_id != object_class || is_known[object.parent];
    if (!is_drawn(object.role)) continue;
    drawn_area_ += areas_[id];
    if (!is_known[id] && areas_[id] > 0) unknown_.push_back(id);
  }
  std::ranges::stable_sort(unknown_, std::greater(), [&](ObjectId id) { return areas_[id]; });

  for (std::vector<ObjectId> pending = {Scene::root}; !pending.empty();) {
    const ObjectId id = pending.back();
    pending.pop_back();
    if (id != Scene::root) order_.push_back(id);
    pending.insert(pending.end(), listed_below_[id].rbegin(), listed_below_[id].rend());
  }
}

double Census::unknown_share() const {
  double area = 0;
  for (const ObjectId id : unknown_) area += areas_[id];
  return drawn_area_ > 0 ? area / drawn_area_ : 0;
}

Finding finding_of(const Scene& scene, ObjectId id) {
  const auto found = scene.findings.find(id);
  Finding finding = found == scene.findings.end() ? Finding{} : found->second;
  if (finding.evidence == Evidence::None && scene[id].class_id != object_class) {
    finding.evidence = Evidence::Saved;
    finding.confidence = 1;
    finding.reason = "it is saved in the file";
  }
  return finding;
}

}  // namespace pfl
