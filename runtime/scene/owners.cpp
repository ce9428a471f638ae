#include "runtime/scene/owners.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/base/text.h"
#include "runtime/scene/engine_names.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/parts.h"

namespace pfl {
namespace {

/// In lower case, and without what says only that this is the visible one, as in `House01Mesh` and `Tree_LOD0`.
std::string owner_name(std::string_view name) {
  if (const auto marked = read_engine_name(name)) return marked->rest;
  std::string lower = ascii_lower(name);
  const std::size_t end = without_copy_number(lower).size();
  for (const std::string_view ending : {"_mesh", "-mesh", "mesh", "_visual", "visual", "_geo"})
    if (end > ending.size() && std::string_view(lower).substr(0, end).ends_with(ending))
      return lower.erase(end - ending.size(), ending.size());
  return lower;
}

/// The line runs along no axis and no diagonal, so that the objects of a grid are spread out on it.
double along_line(const Vec3& point) { return glm::dot(point, Vec3(0.7385, 0.3311, 0.5873)); }

}  // namespace

ObjectId OwnerFinder::by_name(ObjectId follower) {
  if (!std::exchange(has_names_, true)) index_names();
  // Blender numbers the copies of a mesh and of its collider each by themselves, so among those the place decides.
  const std::string whole = owner_name(scene_[follower].name);
  const std::string_view uncopied = without_copy_number(whole);
  // Unreal numbers the hulls of one mesh, as in `UCX_Chair_01`.
  std::string_view unnumbered = uncopied.substr(0, uncopied.find_last_not_of("0123456789") + 1);
  unnumbered = unnumbered.ends_with('_') ? unnumbered.substr(0, unnumbered.size() - 1) : uncopied;
  for (const ObjectId parent : {scene_[follower].parent, no_id}) {
    for (const std::string_view name : {uncopied, unnumbered}) {
      const auto found = named_.find({parent, std::string(name)});
      if (found == named_.end()) continue;
      Row& row = found->second;
      return row.entries.size() == 1 ? row.entries[0].second : nearest(follower, row, INFINITY);
    }
  }
  return no_id;
}

ObjectId OwnerFinder::by_place(ObjectId follower) {
  constexpr double tolerance = 0.1;
  if (box_of(follower).is_empty()) return no_id;
  const ObjectId parent = scene_[follower].parent;
  const auto [entry, is_new] = neighbours_.try_emplace(parent);
  Row& row = entry->second;
  if (is_new) {
    if (can_own(parent) && scene_[parent].model != no_id) row.entries.emplace_back(0, parent);
    for (ObjectId id = scene_[parent].first_child; id != no_id; id = scene_[id].next_sibling)
      if (can_own(id) && !box_of(id).is_empty()) row.entries.emplace_back(0, id);
  }
  return nearest(follower, row, tolerance * glm::length(box_of(follower).size()));
}

ObjectId OwnerFinder::by_body(ObjectId follower) const {
  const Object& parent = scene_[scene_[follower].parent];
  if (scene_[follower].parent == Scene::root || parent.model != no_id) return no_id;
  if (scene_[parent.first_child].next_sibling != parent.last_child) return no_id;
  const ObjectId other = parent.first_child == follower ? parent.last_child : parent.first_child;
  return can_own(other) ? other : no_id;
}

bool OwnerFinder::can_own(ObjectId id) const {
  return scene_[id].role == Role::Visible && scene_[id].kind == ObjectKind::Node && !scene_[id].is_removed;
}

void OwnerFinder::index_names() {
  for (ObjectId id = 1; id < scene_.id_count(); ++id) {
    if (!can_own(id) || scene_[id].name.empty()) continue;
    const std::string name(without_copy_number(owner_name(scene_[id].name)));
    for (const ObjectId parent : {scene_[id].parent, no_id}) named_[{parent, name}].entries.emplace_back(0, id);
  }
}

const Bounds& OwnerFinder::box_of(ObjectId id) {
  const auto [entry, is_new] = boxes_.try_emplace(id);
  Bounds& box = entry->second;
  if (!is_new) return box;
  const auto include = [&box](const Mesh& mesh, const Mat4& frame) { box.include(mesh_bounds(mesh, frame)); };
  const Mat4 world = scene_.world_transform(id);
  if (scene_[id].model == no_id) {
    visit_meshes(scene_, id, world, include);
  } else {
    // A parent is compared with its child, so only its own mesh and the parts of that count.
    visit_own_meshes(scene_, id, world, include);
    for (const ObjectId part : parts_of(scene_, id))
      visit_own_meshes(scene_, part, world * scene_[part].transform.matrix(), include);
  }
  return box;
}

Vec3 OwnerFinder::middle_of(ObjectId id) {
  return box_of(id).is_empty() ? Vec3(scene_.world_transform(id)[3]) : box_of(id).center();
}

ObjectId OwnerFinder::nearest(ObjectId follower, Row& row, double limit) {
  scene_.budget().poll();
  auto& entries = row.entries;
  if (!std::exchange(row.is_sorted, true)) {
    for (auto& [position, id] : entries) position = along_line(middle_of(id));
    std::ranges::sort(entries);
  }
  const Vec3 middle = middle_of(follower);
  const double position = along_line(middle);
  ObjectId best = no_id;
  const auto is_within_reach = [&](const std::pair<double, ObjectId>& entry) {
    if (std::abs(entry.first - position) >= limit) return false;
    const ObjectId id = entry.second;
    double difference = glm::distance(middle, middle_of(id));
    if (!box_of(id).is_empty() && !box_of(follower).is_empty())
      difference += glm::distance(box_of(id).size(), box_of(follower).size()) / 2;
    if (difference < limit) std::tie(limit, best) = std::pair(difference, id);
    return true;
  };
  // Outwards on both sides, while the limit shrinks.
  auto above = std::ranges::lower_bound(entries, std::pair(position, ObjectId{0}));
  auto below = above;
  while (above != entries.end() || below != entries.begin()) {
    if (above != entries.end()) above = is_within_reach(*above) ? above + 1 : entries.end();
    if (below != entries.begin()) below = is_within_reach(below[-1]) ? below - 1 : entries.begin();
  }
  return best;
}

}  // namespace pfl
