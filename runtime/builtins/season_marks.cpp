#include "runtime/builtins/season_marks.h"

#include <algorithm>
#include <map>

#include "runtime/base/hash.h"
#include "runtime/math/transform.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/roles.h"

namespace pfl {
namespace {

double difference(const Bounds& a, const Bounds& b) {
  return glm::distance(a.min, b.min) + glm::distance(a.max, b.max);
}

/// The tops of the lower levels of detail, by their `_LOD0`.
using Levels = std::multimap<ObjectId, ObjectId>;

Levels levels_of(const Scene& scene) {
  bool has_any = false;
  for (ObjectId id = 0; id < scene.id_count(); ++id) has_any |= scene[id].role == Role::LowerDetail;
  Levels levels;
  if (has_any)
    for (const auto [owner, follower] : find_attachments(scene))
      if (scene[follower].role == Role::LowerDetail) levels.emplace(owner, follower);
  return levels;
}

/// Of all that holds the object, as far as they may be changed.
std::vector<ObjectId> open_levels_above(RunContext& run, const Levels& levels, ObjectId id) {
  std::vector<ObjectId> found;
  for (; id != no_id; id = run.scene[id].parent)
    for (auto [next, end] = levels.equal_range(id); next != end; ++next)
      if (run.director.allows_attempt(Change::Paint, next->second)) found.push_back(next->second);
  return found;
}

/// Whether a season has added it.
bool is_mark(const Scene& scene, ObjectId id) {
  return scene[id].is_derived && is_standard(scene, id, {"Snow", "Icicle", "FallenLeaves"});
}

}  // namespace

Bounds own_bounds(const Scene& scene, ObjectId id) {
  Bounds bounds;
  visit_own_meshes(scene, id, scene.world_transform(id),
                   [&](const Mesh& mesh, const Mat4& place) { bounds.include(mesh_bounds(mesh, place)); });
  return bounds;
}

std::vector<SimplerCopy> simpler_copies(const Scene& scene) {
  const auto meshes_within = [&](ObjectId top, Role role) {
    std::vector<std::pair<ObjectId, Bounds>> meshes;
    for (const ObjectId id : contents_of(scene, top))
      if (const Bounds box = own_bounds(scene, id); scene[id].role == role && !box.is_empty() && !is_mark(scene, id))
        meshes.emplace_back(id, box);
    return meshes;
  };
  std::vector<SimplerCopy> copies;
  for (const auto& [owner, level] : levels_of(scene)) {
    const auto originals = meshes_within(owner, Role::Visible);
    if (originals.empty()) continue;
    for (const auto& copy : meshes_within(level, Role::LowerDetail)) {
      const auto unlikeness = [&](const auto& original) { return difference(original.second, copy.second); };
      copies.push_back({{copy.first}, {std::ranges::min_element(originals, {}, unlikeness)->first}, {level}});
    }
  }
  return copies;
}

void copy_to_lower_details(RunContext& run, const std::vector<Handle>& added) {
  Scene& scene = run.scene;
  const Levels levels = levels_of(scene);
  if (levels.empty()) return;
  for (const auto [id] : added) {
    if (!run.director.allows_attempt(Change::Paint, scene[id].parent)) continue;
    for (const ObjectId level : open_levels_above(run, levels, id)) {
      const Mat4 from = scene.world_transform(id);
      const Mat4 to = scene.world_transform(level);
      const Mat4 transform = from == to ? Mat4(1) : glm::inverse(to) * from;
      if (!is_finite(transform)) continue;
      const ObjectId copy = scene.add(level, {.name = scene[id].name,
                                              .transform = transform,
                                              .identity = hash_combine(scene[level].identity, scene[id].identity),
                                              .class_id = scene[id].class_id,
                                              .model = scene[id].model,
                                              .is_derived = true});
      scene.set_role(copy, Role::LowerDetail);
    }
  }
}

std::vector<ObjectId> marks_below(const Scene& scene, ObjectId parent, ClassId kind, Role role) {
  std::vector<ObjectId> marks;
  for (ObjectId id = scene[parent].first_child; id != no_id; id = scene[id].next_sibling)
    if (scene[id].class_id == kind && scene[id].role == role && is_mark(scene, id)) marks.push_back(id);
  return marks;
}

void remove_marks(RunContext& run, const std::vector<ObjectId>& marks) {
  if (marks.empty()) return;
  Scene& scene = run.scene;
  const Levels levels = levels_of(scene);
  for (const ObjectId id : marks) {
    if (!run.director.allows_attempt(Change::Paint, id)) continue;
    const Bounds box = own_bounds(scene, id);
    for (const ObjectId level : open_levels_above(run, levels, id))
      for (const ObjectId copy : marks_below(scene, level, scene[id].class_id, Role::LowerDetail))
        if (difference(own_bounds(scene, copy), box) < 0.01) run.director.remove_unasked(copy);
    run.director.remove(id);
  }
}

}  // namespace pfl
