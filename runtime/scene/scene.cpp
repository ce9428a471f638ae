#include "runtime/scene/scene.h"

#include <algorithm>
#include <bit>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/base/parallel.h"
#include "runtime/math/transform.h"
#include "runtime/scene/identity.h"
#include "runtime/scene/maps.h"
#include "runtime/scene/subset.h"

namespace pfl {
namespace {

/// Rough sizes of a table entry with its share of the table, for the memory budget.
constexpr std::size_t entry_bytes = 128;

std::size_t byte_size(const Datum& datum) {
  std::size_t bytes = sizeof(Datum);
  if (const auto* text = datum.as<std::string>()) bytes += text->size();
  if (const auto* list = datum.as<Datum::List>())
    for (const Datum& item : *list) bytes += byte_size(item);
  if (const auto* record = datum.as<Datum::Record>())
    for (const auto& [key, item] : *record) bytes += sizeof(std::string) + key.size() + byte_size(item);
  return bytes;
}

bool is_alike(const Model& a, const Model& b) { return a == b; }

template <typename T>
std::uint32_t intern_in(std::deque<T>& items, std::unordered_multimap<std::uint64_t, std::uint32_t>& ids,
                        std::uint64_t hash, const T& item, Budget& budget) {
  for (auto [entry, end] = ids.equal_range(hash); entry != end; ++entry)
    if (is_alike(items[entry->second], item)) return entry->second;
  budget.charge(1, sizeof(T) + entry_bytes + item.name.size(), "the scene");
  const auto id = static_cast<std::uint32_t>(items.size());
  items.push_back(item);
  ids.emplace(hash, id);
  return id;
}

std::uint64_t hash_of(const Model& model) {
  // Addresses only choose a bucket: ids count in the order of arrival.
  std::uint64_t hash = model.origin.index;
  for (const Surface& surface : model.surfaces)
    hash = hash_combine(hash_combine(hash, reinterpret_cast<std::uintptr_t>(surface.geometry.get())), surface.material);
  return hash;
}

void check_finite(const Mat4& transform) {
  if (!is_finite(transform))
    throw Error("this would give the object a place or size that is not finite", "look for a division by zero");
}

}  // namespace

Scene::Scene(Budget& budget) : budget_(&budget), objects_(thread_count(budget.limits()) > 1) {
  objects_.push_back({});
  intern(Material{});
}

ObjectId Scene::next_in(ObjectId top, ObjectId id) const {
  if (objects_[id].first_child != no_id) return objects_[id].first_child;
  while (id != top && objects_[id].next_sibling == no_id) id = objects_[id].parent;
  return id == top ? no_id : objects_[id].next_sibling;
}

Mat4 Scene::world_transform(ObjectId id) const {
  Mat4 world = objects_[id].transform.matrix();
  for (id = objects_[id].parent; id != no_id; id = objects_[id].parent) world = objects_[id].transform.matrix() * world;
  return world;
}

void Scene::check_room(std::size_t object_count) const {
  budget_->check_objects(object_count);
  budget_->check_room(object_count, sizeof(Object), "the scene");
}

ObjectId Scene::add(ObjectId parent, Object object) {
  if (!object.transform.only_shifts() || !is_finite(object.transform.offset())) check_finite(object.transform.matrix());
  budget_->check_objects(live_count_ + 1);
  budget_->charge(1, sizeof(Object) + object.name.size() + (object.transform.only_shifts() ? 0 : sizeof(Mat4)),
                  "the scene");
  const auto id = static_cast<ObjectId>(objects_.size());
  object.parent = parent;
  object.previous_sibling = std::exchange(objects_[parent].last_child, id);
  object.first_child = object.last_child = object.next_sibling = no_id;
  (object.previous_sibling == no_id ? objects_[parent].first_child : objects_[object.previous_sibling].next_sibling) =
      id;
  has_parts_or_groups_ |= object.kind != ObjectKind::Node;
  objects_.push_back(std::move(object));
  ++live_count_;
  note_change(id);
  return id;
}

void Scene::remove(ObjectId id) {
  if (id == root) {
    while (objects_[root].first_child != no_id) remove(objects_[root].first_child);
    return;
  }
  // A group below the object has its members there too, so only these groups can reach further.
  std::vector<ObjectId> pending(members(id).begin(), members(id).end());
  remove_tree(id);
  while (!pending.empty()) {
    const ObjectId member = pending.back();
    pending.pop_back();
    if (objects_[member].is_removed) continue;
    pending.insert(pending.end(), members(member).begin(), members(member).end());
    remove_tree(member);
  }
}

void Scene::remove_tree(ObjectId id) {
  note_change(id);
  for (ObjectId below = id; below != no_id; below = next_in(id, below)) {
    objects_[below].is_removed = true;
    --live_count_;
  }
  const Object& object = objects_[id];
  Object& parent = objects_[object.parent];
  (object.previous_sibling == no_id ? parent.first_child : objects_[object.previous_sibling].next_sibling) =
      object.next_sibling;
  (object.next_sibling == no_id ? parent.last_child : objects_[object.next_sibling].previous_sibling) =
      object.previous_sibling;
}

void Scene::set_name(ObjectId id, std::string name) {
  Object& object = objects_[id];
  budget_->charge(1, name.size(), "the scene");
  budget_->refund(object.name.size());
  object.is_renamed |= object.name != name;
  object.name = std::move(name);
}

void Scene::set_transform(ObjectId id, const Mat4& transform) {
  check_finite(transform);
  objects_[id].is_moved |= objects_[id].transform.matrix() != transform;
  objects_[id].transform = transform;
  note_change(id);
}

void Scene::set_class(ObjectId id, ClassId class_id) {
  objects_[id].is_retagged = true;
  objects_[id].class_id = class_id;
  ++retag_count_;
}

void Scene::set_model(ObjectId id, ModelId model) {
  objects_[id].is_remodelled |= objects_[id].model != model;
  objects_[id].model = model;
  note_change(id);
}

void Scene::set_role(ObjectId id, Role role) {
  objects_[id].role = role;
  note_change(id);
}

void Scene::note_change(ObjectId id) {
  if (!changes_) return;
  changes_->push_back(id);
  // By now, looking at every object is as cheap as reading the list.
  if (changes_->size() > objects_.size()) changes_.reset();
}

std::optional<std::vector<ObjectId>> Scene::take_changes() { return std::exchange(changes_, std::vector<ObjectId>()); }

const Division* Scene::division(ObjectId host) const {
  const auto found = divisions_.find(host);
  return found == divisions_.end() ? nullptr : &found->second;
}

void Scene::set_division(ObjectId host, Division division, ModelId rest) {
  budget_->charge(division.parts.size(), entry_bytes, "the scene");
  divisions_[host] = std::move(division);
  objects_[host].model = rest;
  note_change(host);
}

void Scene::replace_model(ObjectId host, ModelId model) {
  if (const Division* old = division(host)) {
    for (ObjectId part = old->first_part; part < old->first_part + old->parts.size(); ++part)
      if (!objects_[part].is_removed) remove_tree(part);
    divisions_.erase(host);
    objects_[host].is_remodelled = true;
  }
  set_model(host, model);
}

std::span<const ObjectId> Scene::members(ObjectId group) const {
  const auto found = members_.find(group);
  return found == members_.end() ? std::span<const ObjectId>() : found->second;
}

void Scene::join(ObjectId group, ObjectId member) {
  objects_[member].group = group;
  members_[group].push_back(member);
}

const Attributes& Scene::own_attributes(ObjectId id) const {
  static const Attributes none;
  const auto found = attributes_.find(id);
  return found == attributes_.end() ? none : found->second;
}

const Datum* Scene::attribute(ObjectId id, AttributeId attribute) const {
  for (; id != no_id; id = objects_[id].parent)
    for (ObjectId giver = id; giver != no_id; giver = objects_[giver].group)
      for (const auto& [own, value] : own_attributes(giver))
        if (own == attribute) return &value;
  return nullptr;
}

void Scene::set_attribute(ObjectId id, AttributeId attribute, Datum value) {
  budget_->charge(1, entry_bytes + byte_size(value), "the scene's attributes");
  objects_[id].is_retagged = true;
  Attributes& own = attributes_[id];
  const auto old = std::ranges::find(own, attribute, &Attributes::value_type::first);
  if (old == own.end()) {
    own.emplace_back(attribute, std::move(value));
  } else {
    budget_->refund(entry_bytes + byte_size(old->second));
    old->second = std::move(value);
  }
}

MaterialId Scene::intern(const Material& material) {
  std::uint64_t hash = hash_combine(hash_text(material.name), material.origin.index);
  for (const double value : {material.color.r, material.color.g, material.color.b, material.color.a, material.metallic,
                             material.roughness, material.emissive.x, material.emissive.y, material.emissive.z})
    hash = hash_combine(hash, std::bit_cast<std::uint64_t>(value));
  if (material.maps) hash = hash_combine(hash, bucket_of(*material.maps));
  return intern_in(materials_, material_ids_, hash, material, *budget_);
}

ModelId Scene::intern(const Model& model) { return intern_in(models_, model_ids_, hash_of(model), model, *budget_); }

std::shared_ptr<const SubsetGeometry> Scene::intern(Subset subset) {
  const std::uint64_t hash = subset.bucket();
  for (auto [entry, end] = subsets_.equal_range(hash); entry != end; ++entry)
    if (entry->second->subset() == subset) return entry->second;
  return subsets_.emplace(hash, std::make_shared<const SubsetGeometry>(std::move(subset), *budget_))->second;
}

void Scene::replace_geometry(const std::function<std::shared_ptr<const Geometry>(const Geometry&)>& replacement) {
  changes_.reset();
  subsets_.clear();
  model_ids_.clear();
  for (ModelId id = 0; id < models_.size(); ++id) {
    for (Surface& surface : models_[id].surfaces) surface.geometry = replacement(*surface.geometry);
    model_ids_.emplace(hash_of(models_[id]), id);
  }
}

void Scene::finish_loading(std::shared_ptr<const Document> document, double metres_per_unit) {
  document_ = std::move(document);
  metres_per_unit_ = metres_per_unit;
  const std::vector<std::uint64_t> identities = loaded_identities(*this);
  for (ObjectId id = 0; id < objects_.size(); ++id) {
    objects_[id].identity = identities[id];
    forget_changes(id);
  }
}

void Scene::forget_changes(ObjectId id) {
  Object& object = objects_[id];
  object.is_moved = object.is_renamed = object.is_remodelled = object.is_retagged = false;
}

}  // namespace pfl
