#include "runtime/io/gltf/touched.h"

#include "runtime/scene/assembly.h"
#include "runtime/scene/finish.h"
#include "runtime/scene/parts.h"

namespace pfl::gltf {
namespace {

/// Painting the host paints its parts alike, and that leaves them untouched.
bool is_painted_apart(const Scene& scene, ObjectId part) {
  if (is_refinished(scene.model(scene[part].model))) return true;
  const ObjectId host = scene[part].parent;
  const Division& division = *scene.division(host);
  const std::vector<std::uint32_t>& sources = division.parts[part - division.first_part].surfaces;
  const std::vector<Surface>& own = scene.model(scene[part].model).surfaces;
  for (std::size_t i = 0; i < own.size(); ++i)
    if (own[i].material != scene.model(scene[host].model).surfaces[sources[i]].material) return true;
  return false;
}

/// Moving or painting a group changes its members, and is saved with them.
bool is_changed(const Scene& scene, ObjectId id) {
  const Object& object = scene[id];
  if (object.is_retagged || object.is_renamed) return true;
  if (object.kind == ObjectKind::Part) return stands_alone(scene, id) || is_painted_apart(scene, id);
  return object.node == no_id && (object.first_child != no_id || object.model != no_id || scene.cameras.contains(id) ||
                                  scene.lights.contains(id));
}

}  // namespace

Touched::Touched(const Scene& scene) : scene_(scene) {
  if (!scene.has_parts_or_groups()) return;
  is_touched_.resize(scene.id_count());
  for (ObjectId id = 0; id < scene.id_count(); ++id) {
    const Object& object = scene[id];
    if (object.is_removed) {
      if (object.kind == ObjectKind::Part) add_parts(object.parent);
      continue;
    }
    if (object.kind != ObjectKind::Node && is_changed(scene, id)) add(id);
    // Its triangles get other numbers, and its vertices are split, so neither a saved list nor inference would hold.
    if (object.is_remodelled && scene.division(id) && is_refinished(scene.model(object.model))) add_parts(id);
    if (!object.is_retagged) continue;
    add_parts(id);
    for (const auto& attribute : scene.own_attributes(id)) add_linked(attribute.second);
  }
  while (!pending_.empty()) {
    const ObjectId id = pending_.back();
    pending_.pop_back();
    // Inference takes a saved class as settled, and might not find the same parts again in such an object.
    add_parts(scene[id].kind == ObjectKind::Part ? scene[id].parent : id);
    if (scene[id].group != no_id) add(scene[id].group);
    for (const ObjectId member : scene.members(id)) add(member);
  }
}

bool Touched::is_node(ObjectId id) const {
  const Object& object = scene_[id];
  if (object.kind == ObjectKind::Node || object.node != no_id) return true;
  return object.kind == ObjectKind::Part ? stands_alone(scene_, id) : contains(id);
}

void Touched::add(ObjectId id) {
  if (scene_[id].is_removed || is_touched_[id]) return;
  is_touched_[id] = true;
  is_empty_ = false;
  pending_.push_back(id);
}

void Touched::add_parts(ObjectId host) {
  if (scene_[host].is_removed || !scene_.division(host) || !hosts_.insert(host).second) return;
  add(host);
  for (const ObjectId part : parts_of(scene_, host)) add(part);
}

void Touched::add_linked(const Datum& datum) {
  if (const auto* link = datum.as<Datum::ObjectLink>(); link && scene_[link->id].kind != ObjectKind::Node)
    add(link->id);
  if (const auto* list = datum.as<Datum::List>())
    for (const Datum& item : *list) add_linked(item);
  if (const auto* record = datum.as<Datum::Record>())
    for (const auto& field : *record) add_linked(field.second);
}

}  // namespace pfl::gltf
