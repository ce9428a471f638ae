#include "runtime/scene/assets.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/math/transform.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/measures.h"

namespace pfl {
namespace {

ClassId adopt_class(Vocabulary& ours, const Vocabulary& theirs, ClassId id) {
  const auto adopt_name = [&](ClassId their_id) { return ours.class_named(theirs.class_name(their_id)); };
  const std::size_t known = ours.class_count();
  for (ClassId next = id; adopt_name(next) >= known; next = theirs.parent(next))
    ours.set_parent(adopt_name(next), adopt_name(theirs.parent(next)));
  return adopt_name(id);
}

ModelId adopt_model(Scene& scene, const Scene& asset, ModelId id) {
  if (id == no_id) return no_id;
  Model model = asset.model(id);
  for (Surface& surface : model.surfaces) surface.material = scene.intern(asset.material(surface.material));
  return scene.intern(model);
}

void relink(Datum& datum, std::span<const ObjectId> copies) {
  if (const auto* link = datum.as<Datum::ObjectLink>())
    datum = copies[link->id] == no_id ? Datum() : Datum{Datum::ObjectLink{copies[link->id]}};
  if (auto* list = std::get_if<Datum::List>(&datum.value))
    for (Datum& item : *list) relink(item, copies);
  if (auto* record = std::get_if<Datum::Record>(&datum.value))
    for (auto& field : *record) relink(field.second, copies);
}

/// A copy has whole meshes and no groups. Only a group that carries something is copied, as a plain object.
bool is_copied(const Scene& asset, ObjectId id) {
  const Object& object = asset[id];
  if (object.kind != ObjectKind::Group) return object.kind == ObjectKind::Node;
  return object.first_child != no_id || object.model != no_id || asset.cameras.contains(id) ||
         asset.lights.contains(id);
}

template <typename T>
void copy_entries(std::map<ObjectId, T>& ours, const std::map<ObjectId, T>& theirs, std::span<const ObjectId> copies) {
  for (const auto& [id, entry] : theirs) ours[copies[id]] = entry;
}

/// A frame at the object's position with the world's up and scale, turned about y as the object is. The object's own
/// frame will not do: exporters leave it lying on its back (z up) and in centimetres.
Mat4 upright_frame(const Mat4& world) {
  const auto level = [&](int axis) { return Vec3(world[axis].x, 0, world[axis].z); };
  const auto levelness = [&](int axis) { return glm::length(level(axis)) / glm::length(Vec3(world[axis])); };
  const Vec3 up(0, 1, 0);
  const Vec3 right = glm::normalize(levelness(0) > 0.5 ? level(0) : glm::cross(up, level(2)));
  Mat4 frame = Mat3(right, up, glm::cross(right, up));
  frame[3] = world[3];
  return frame;
}

Mat4 fit_into(const Bounds& room, const Bounds& thing, bool stretch) {
  constexpr double flat = 1e-9;
  const auto can_compare = [&](int axis) { return room.size()[axis] > flat && thing.size()[axis] > flat; };
  const Vec3 ratios = room.size() / thing.size();
  double tightest = INFINITY;
  for (int axis = 0; axis < 3; ++axis)
    if (can_compare(axis)) tightest = std::min(tightest, ratios[axis]);
  Vec3 factors(std::isinf(tightest) ? 1 : tightest);
  for (int axis = 0; axis < 3; ++axis)
    if (stretch && can_compare(axis)) factors[axis] = ratios[axis];
  return translation_matrix(room.foot()) * scaling_matrix(factors) * translation_matrix(-thing.foot());
}

}  // namespace

void copy_asset(Scene& scene, ObjectId parent, const Scene& asset, const Mat4& place,
                std::optional<std::uint64_t> derived_key) {
  const std::uint64_t owner = derived_key ? hash_combine(scene[parent].identity, *derived_key) : scene[parent].identity;
  std::vector<ObjectId> copies(asset.id_count(), parent);
  for (ObjectId id = 1; id < asset.id_count(); ++id) {
    const Object& original = asset[id];
    const ModelId model = asset.division(id) ? asset.division(id)->whole : original.model;
    copies[id] = no_id;
    if (!is_copied(asset, id)) continue;
    copies[id] = scene.add(copies[original.parent],
                           {.name = original.name,
                            .transform = original.parent == Scene::root ? place * original.transform.matrix()
                                                                        : original.transform.matrix(),
                            .identity = hash_combine(owner, original.identity),
                            .class_id = adopt_class(scene.vocabulary(), asset.vocabulary(), original.class_id),
                            .model = adopt_model(scene, asset, model),
                            .role = original.role,
                            .is_derived = original.is_derived || scene[parent].is_derived});
  }
  for (ObjectId id = 0; id < asset.id_count(); ++id) {
    if (copies[id] == no_id) continue;
    for (auto [attribute, value] : asset.own_attributes(id)) {
      relink(value, copies);
      const AttributeId ours = scene.vocabulary().attribute_named(asset.vocabulary().attribute_name(attribute));
      scene.set_attribute(copies[id], ours, std::move(value));
    }
  }
  for (const auto& placed : asset.placements) scene.budget().charge(placed.second.size(), sizeof(Mat4), "the scene");
  copy_entries(scene.cameras, asset.cameras, copies);
  copy_entries(scene.lights, asset.lights, copies);
  copy_entries(scene.placements, asset.placements, copies);
}

void swap_model(Scene& scene, ObjectId id, const Scene& asset, bool stretch) {
  const Mat4 world = scene.world_transform(id);
  const Mat4 upright = upright_frame(world);
  const Mat4 upright_to_own = glm::inverse(world) * upright;
  if (!is_finite(upright_to_own)) fail("`{}` is scaled to nothing, so no model can be fitted to it", scene[id].name);
  const Bounds room = bounds_in_frame(scene, id, glm::inverse(upright) * world);
  const Bounds thing = bounds_in_frame(asset, Scene::root, Mat4(1));
  if (thing.is_empty()) fail("the asset has no mesh to put in the place of `{}`", scene[id].name);

  while (scene[id].first_child != no_id) scene.remove(scene[id].first_child);
  for (const ObjectId member : members_of(scene, id))
    if (!scene[member].is_removed) scene.remove(member);
  scene.replace_model(id, no_id);
  scene.placements.erase(id);
  copy_asset(scene, id, asset, room.is_empty() ? upright_to_own : upright_to_own * fit_into(room, thing, stretch));
}

}  // namespace pfl
