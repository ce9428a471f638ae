#include "runtime/io/gltf/merge_plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/io/gltf/tags.h"
#include "runtime/scene/engine_names.h"
#include "runtime/scene/motion.h"
#include "runtime/scene/roles.h"

namespace pfl::gltf {
namespace {

/// Editors and engines still open so many nodes at once.
constexpr std::size_t most_unmerged = 10'000;
/// An object with so many to merge below it is their host. Facades are equal more often than whole buildings are.
constexpr std::uint32_t parts_of_a_host = 256;
/// A larger model is better instanced. Each limit holds unless the merged meshes then pass `affordable_triangles`.
constexpr std::array<std::size_t, 3> triangle_limits{256, 64, 16};
constexpr std::size_t affordable_triangles = 5'000'000;
/// With a colour for each object, a primitive for each would cost more than a node. Then only the commonest are merged.
constexpr std::size_t usual_materials = 16, affordable_primitives = 20'000;
/// In metres from the host. Up to here, a 32-bit float is off by 0.03 mm at most.
constexpr double reach = 1024;

bool is_new_and_derived(const Object& object) { return object.is_derived && object.node == no_id; }

void mark_links(const Datum& datum, ObjectId holder, std::vector<bool>& is_linked) {
  if (const auto* link = datum.as<Datum::ObjectLink>()) is_linked[holder] = is_linked[link->id] = true;
  if (const auto* list = datum.as<Datum::List>())
    for (const Datum& item : *list) mark_links(item, holder, is_linked);
  if (const auto* record = datum.as<Datum::Record>())
    for (const auto& field : *record) mark_links(field.second, holder, is_linked);
}

/// Loading needs the inverse, to find the object's own shape again.
bool can_invert(const Mat3& axes) {
  const Vec3 lengths(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  const auto [least, most] = std::minmax({lengths.x, lengths.y, lengths.z});
  return least > 1e-8 && most < 1e8 && std::abs(glm::determinant(axes)) > 1e-4 * lengths.x * lengths.y * lengths.z;
}

/// The next object of `top` that is not below `id`.
ObjectId next_beside(const Scene& scene, ObjectId top, ObjectId id) {
  while (id != top && scene[id].next_sibling == no_id) id = scene[id].parent;
  return id == top ? no_id : scene[id].next_sibling;
}

std::span<const Surface> surfaces_of(const Scene& scene, ModelId model) {
  return model == no_id ? std::span<const Surface>() : scene.model(model).surfaces;
}

std::string key_of(ModelId own_shape, std::span<const MergedPart> parts) {
  static_assert(sizeof(MergedPart) == 2 * sizeof(Index) + sizeof(Vec3), "padding would make equal parts differ");
  return std::to_string(own_shape).append(" ").append(reinterpret_cast<const char*>(parts.data()), parts.size_bytes());
}

template <typename T>
const T* find_in(const std::map<ObjectId, T>& entries, ObjectId id) {
  const auto found = entries.find(id);
  return found == entries.end() ? nullptr : &found->second;
}

}  // namespace

MergePlan::MergePlan(const Scene& scene, Merging merging)
    : scene_(scene), kinds_(scene), is_off_(merging == Merging::Never), is_merged_(scene.id_count()) {
  std::size_t count = 0;
  bool has_loaded_hosts = false;
  for (ObjectId id = 1; id < scene.id_count(); ++id) {
    if (is_new_and_derived(scene[id]) && !scene[id].is_removed) ++count;
    has_loaded_hosts = has_loaded_hosts || loaded_part_count(id);
  }
  merges_new_ = merging == Merging::Always || (merging == Merging::Auto && count > most_unmerged);
  if (!has_loaded_hosts && (!merges_new_ || count == 0)) return;

  is_linked_.resize(scene.id_count());
  for (ObjectId id = 0; id < scene.id_count(); ++id)
    if (!scene[id].is_removed)
      for (const auto& attribute : scene.own_attributes(id)) mark_links(attribute.second, id, is_linked_);
  for (const std::size_t limit : triangle_limits) {
    most_triangles_ = limit;
    plan();
    if (primitive_cost_ > affordable_primitives && is_rare_.empty()) {
      refuse_rare_materials();
      plan();
    }
    if (triangle_cost_ <= affordable_triangles) break;
  }
  content_ids_.clear();
  twin_ids_.clear();
}

const MergePlan::Host* MergePlan::host(ObjectId id) const { return find_in(hosts_, id); }

const MergePlan::Seat* MergePlan::seat(ObjectId id) const { return find_in(seats_, id); }

std::optional<std::size_t> MergePlan::loaded_part_count(ObjectId id) const {
  // A node whose list was out of date is no longer derived.
  if (scene_[id].node == no_id || !scene_[id].is_derived) return {};
  const auto& file = static_cast<const File&>(*scene_.document());
  const Node& node = file.nodes[scene_[id].node];
  if (!is_merged_host(node.others())) return {};
  return tags_of(file.entry("meshes", node.mesh))["parts"].items().size();
}

bool MergePlan::can_merge(ObjectId id) {
  const Object& object = scene_[id];
  if (is_off_ || object.kind != ObjectKind::Node || object.group != no_id || is_linked_[id] || scene_.division(id) ||
      scene_.cameras.contains(id) || scene_.lights.contains(id) || scene_.placements.contains(id) ||
      has_motion(scene_, id))
    return false;
  // An engine finds its colliders and levels of detail among the nodes.
  if (object.role != Role::Visible || read_engine_name(object.name) ||
      role_of_class(scene_.vocabulary(), object.class_id) != Role::Visible)
    return false;
  const auto is_rare = [this](const Surface& surface) { return is_rare_[surface.material]; };
  if (!is_rare_.empty() && std::ranges::any_of(surfaces_of(scene_, object.model), is_rare)) return false;
  const std::optional<std::size_t> triangles = kinds_.triangle_count(object.model);
  return triangles && *triangles <= most_triangles_;
}

bool MergePlan::can_host(ObjectId id, std::size_t part_count) {
  const Object& object = scene_[id];
  if (!loaded_part_count(id) && !(merges_new_ && is_new_and_derived(object))) return false;
  if (object.kind != ObjectKind::Node || object.role != Role::Visible || scene_.division(id) ||
      scene_.placements.contains(id) || !bends_of(scene_, id).empty())
    return false;
  // A few small parts are not worth a copy of a large model.
  const std::optional<std::size_t> triangles = kinds_.triangle_count(object.model);
  return triangles && *triangles <= most_triangles_ * part_count;
}

MergePlan::Survey MergePlan::survey() {
  const std::size_t count = scene_.id_count();
  Survey found{std::vector<bool>(count), std::vector<bool>(count), std::vector<std::uint32_t>(count)};
  for (auto id = static_cast<ObjectId>(count - 1); id != Scene::root; --id) {
    const Object& object = scene_[id];
    if (!is_new_and_derived(object)) continue;
    scene_.budget().poll();
    if (object.is_removed || object.is_moved || object.is_renamed || object.is_remodelled || object.is_retagged ||
        found.has_changed_parts[id])
      found.has_changed_parts[object.parent] = true;
    if (object.is_removed || (merges_new_ && found.counts[id] >= parts_of_a_host) || !can_merge(id)) continue;
    found.is_candidate[id] = true;
    found.counts[object.parent] += found.counts[id] + 1;
  }
  return found;
}

void MergePlan::plan() {
  is_merged_.assign(scene_.id_count(), false);
  hosts_.clear();
  seats_.clear();
  rewritten_.clear();
  unseated_.clear();
  contents_.clear();
  content_ids_.clear();
  twin_ids_.clear();
  triangle_cost_ = primitive_cost_ = 0;

  const Survey found = survey();
  for (ObjectId id = 1; id < scene_.id_count(); ++id) {
    if (is_merged_[id] || !scene_[id].is_derived || scene_[id].is_removed) continue;
    Host host;
    const bool is_partial = found.counts[id] > 0 && can_host(id, found.counts[id]) && gather(id, found, host);
    const std::optional<std::size_t> loaded = loaded_part_count(id);
    const bool is_as_loaded =
        loaded == host.members.size() && !is_partial && !found.has_changed_parts[id] && !scene_[id].is_remodelled;
    if (loaded && !is_as_loaded) rewrite(id);
    if (host.members.empty()) continue;
    if (!is_as_loaded) add_content(id, host);
    hosts_.emplace(id, std::move(host));
  }
}

bool MergePlan::gather(ObjectId id, const Survey& found, Host& host) {
  struct Ancestor {
    ObjectId id;
    Index part;
    Mat4 frame;
  };
  std::vector<Ancestor> ancestors = {{id, no_id, Mat4(1)}};
  std::vector<std::pair<ObjectId, Seat>> seats;
  bool is_partial = false;
  bool has_triangles = kinds_.triangle_count(scene_[id].model) != 0;
  for (ObjectId next = scene_[id].first_child; next != no_id;) {
    scene_.budget().poll();
    const Object& object = scene_[next];
    while (ancestors.back().id != object.parent) ancestors.pop_back();
    const Mat4 frame = ancestors.back().frame * object.transform.matrix();
    // What was loaded has been rounded already, and may have been read at another scale.
    const bool is_near = glm::length(Vec3(frame[3])) <= reach || (scene_[id].node != no_id && !object.is_moved);
    const auto part = static_cast<Index>(host.members.size());
    if (found.is_candidate[next] && is_near && can_invert(frame) && can_invert(object.transform.matrix())) {
      has_triangles |= kinds_.triangle_count(object.model) != 0;
      host.members.push_back(next);
      ancestors.push_back({next, part, frame});
      next = scene_.next_in(id, next);
    } else {
      is_partial |= is_new_and_derived(object);
      seats.emplace_back(next, Seat{id, ancestors.back().part, part, ancestors.back().frame});
      next = next_beside(scene_, id, next);
    }
  }
  // The list is kept with the mesh, and glTF has no empty one.
  if (!has_triangles) host.members.clear();
  for (const ObjectId member : host.members) is_merged_[member] = true;
  if (!host.members.empty()) seats_.insert(seats.begin(), seats.end());
  return is_partial;
}

void MergePlan::add_content(ObjectId id, Host& host) {
  Content content{id, kinds_.shape_of(scene_[id].model)};
  content.parts.reserve(host.members.size());
  std::vector<std::pair<Index, Mat3>> ancestors;
  for (const ObjectId member : host.members) {
    while (!ancestors.empty() && host.members[ancestors.back().first] != scene_[member].parent) ancestors.pop_back();
    const Mat4 transform = without_noise(scene_[member].transform.matrix());
    const auto [parent, parent_axes] = ancestors.empty() ? std::pair(no_id, Mat3(1)) : ancestors.back();
    ancestors.emplace_back(static_cast<Index>(content.parts.size()), parent_axes * Mat3(transform));
    content.parts.push_back({kinds_.kind_of(member, transform, ancestors.back().second), parent, transform[3]});
  }

  const auto next = static_cast<Index>(contents_.size());
  host.content = content_ids_.try_emplace(key_of(content.own_shape, content.parts), next).first->second;
  if (host.content != next) return;
  std::vector<MergedPart> plain = content.parts;
  for (MergedPart& part : plain) part.kind = kinds_[part.kind].plain;
  content.twin = twin_ids_.try_emplace(key_of(content.own_shape, plain), next).first->second;
  if (content.twin == next) count_cost(content);
  contents_.push_back(std::move(content));
}

void MergePlan::count_cost(const Content& content) {
  std::set<MaterialId> materials;
  const auto count = [&](ModelId shape) {
    triangle_cost_ += *kinds_.triangle_count(shape);
    for (const Surface& surface : surfaces_of(scene_, shape)) materials.insert(surface.material);
  };
  count(content.own_shape);
  for (const MergedPart& part : content.parts) count(kinds_[part.kind].shape);
  primitive_cost_ += std::max(materials.size(), usual_materials) - usual_materials;
}

void MergePlan::refuse_rare_materials() {
  std::vector<std::size_t> uses(scene_.material_count());
  for (ObjectId id = 1; id < scene_.id_count(); ++id)
    if (is_merged_[id])
      for (const Surface& surface : surfaces_of(scene_, scene_[id].model)) ++uses[surface.material];
  std::vector<MaterialId> by_use(uses.size());
  std::iota(by_use.begin(), by_use.end(), 0);
  std::ranges::stable_sort(by_use, std::greater(), [&](MaterialId id) { return uses[id]; });
  is_rare_.assign(uses.size(), true);
  for (const MaterialId id : std::span(by_use).first(std::min(by_use.size(), usual_materials))) is_rare_[id] = false;
}

void MergePlan::rewrite(ObjectId host) {
  rewritten_.insert(host);
  for (ObjectId id = scene_[host].first_child; id != no_id;) {
    const bool is_in_file = scene_[id].node != no_id;
    if (is_in_file) unseated_.insert(id);
    id = is_in_file ? next_beside(scene_, host, id) : scene_.next_in(host, id);
  }
}

}  // namespace pfl::gltf
