#include "runtime/scene/groups.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/math/transform.h"
#include "runtime/scene/measures.h"

namespace pfl {
namespace {

ObjectId common_ancestor(const Scene& scene, ObjectId a, ObjectId b) {
  // A parent's id is below its children's.
  while (a != b) {
    ObjectId& later = a > b ? a : b;
    later = scene[later].parent;
  }
  return a;
}

/// Groups come first, the outer before the inner. All else keeps its order.
void put_groups_first(const Scene& scene, std::span<ObjectId> ids) {
  const auto is_group = [&](ObjectId id) { return scene[id].kind == ObjectKind::Group; };
  if (std::ranges::none_of(ids, is_group)) return;
  const auto others = std::ranges::stable_partition(ids, is_group);
  std::ranges::stable_sort(ids.begin(), others.begin(), {}, [&](ObjectId id) {
    std::size_t depth = 0;
    for (; scene[id].group != no_id; id = scene[id].group) ++depth;
    return depth;
  });
}

}  // namespace

ObjectId add_group(Scene& scene, std::string name, ClassId class_id, std::span<const ObjectId> members) {
  if (members.empty()) throw InternalError("a group needs a member");
  ObjectId parent = scene[members[0]].parent;
  Bounds bounds;
  // The largest member lends its identity, so that a room stays the same room when a chair is added to the file.
  std::pair<double, std::uint64_t> largest(-1, 0);
  for (const ObjectId member : members) {
    if (member == Scene::root || scene[member].group != no_id) throw InternalError("this object cannot join a group");
    parent = common_ancestor(scene, parent, scene[member].parent);
    const Bounds own = world_bounds(scene, member);
    bounds.include(own);
    const double size = std::round(glm::length(own.size()) / scene.metres_per_unit() * 1000);
    largest = std::max(largest, {size, scene[member].identity});
  }
  const Mat4 transform = glm::inverse(scene.world_transform(parent)) * translation_matrix(bounds.foot());
  const std::uint64_t identity = hash_combine(hash_text(name), largest.second);
  const ObjectId group = scene.add(parent, {.name = std::move(name),
                                            .transform = is_finite(transform) ? transform : Mat4(1),
                                            .identity = identity,
                                            .class_id = class_id,
                                            .kind = ObjectKind::Group});
  for (const ObjectId member : members) scene.join(group, member);
  return group;
}

std::vector<ObjectId> members_of(const Scene& scene, ObjectId group) {
  std::vector<ObjectId> members;
  std::ranges::copy_if(scene.members(group), std::back_inserter(members),
                       [&](ObjectId id) { return !scene[id].is_removed; });
  return members;
}

std::vector<ObjectId> carriers_of(const Scene& scene, ObjectId top) {
  std::vector<ObjectId> carriers = {top};
  // Groups further down the tree have all their members there too.
  for (std::size_t i = 0; i < carriers.size(); ++i)
    for (const ObjectId member : members_of(scene, carriers[i])) carriers.push_back(member);
  if (carriers.size() == 1) return carriers;
  const std::set<ObjectId> all(carriers.begin(), carriers.end());
  std::erase_if(carriers, [&](ObjectId id) {
    for (id = scene[id].parent; id != no_id && id != scene[top].parent; id = scene[id].parent)
      if (all.contains(id)) return true;
    return false;
  });
  std::ranges::sort(carriers);
  put_groups_first(scene, carriers);
  return carriers;
}

std::vector<ObjectId> contents_of(const Scene& scene, ObjectId top) {
  std::vector<ObjectId> contents;
  std::vector<ObjectId> pending = carriers_of(scene, top);
  std::ranges::reverse(pending);
  while (!pending.empty()) {
    contents.push_back(pending.back());
    pending.pop_back();
    const std::size_t first = pending.size();
    for (ObjectId child = scene[contents.back()].first_child; child != no_id; child = scene[child].next_sibling)
      pending.push_back(child);
    const std::span<ObjectId> children = std::span(pending).subspan(first);
    put_groups_first(scene, children);
    std::ranges::reverse(children);
  }
  return contents;
}

}  // namespace pfl
