// Making, measuring, moving and removing objects.
#include <cmath>

#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/math/portable.h"
#include "runtime/math/transform.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/movement.h"
#include "runtime/scene/parts.h"
#include "runtime/scene/short_id.h"

namespace pfl {
namespace {

Vec3 position_of(Target object) { return object.scene.world_transform(object.id)[3]; }

void translate(RunContext& run, Target object, const Vec3& offset) {
  const double factor = run.director.change_factor(object.id);
  run.director.move(object.id, [&] { translate_object(run.scene, object.id, offset * factor); });
}

void place(RunContext& run, Target object, const Vec3& point) {
  if (run.director.change_factor(object.id) == 1) {
    run.director.move(object.id, [&] { place_object(run.scene, object.id, point); });
  } else {
    translate(run, object, point - position_of(object));
  }
}

void deform(RunContext& run, Target object, const Mat3& change) {
  run.director.move(object.id, [&] { deform_object(run.scene, object.id, change); });
}

void scale(RunContext& run, Target object, Vec3 factors) {
  if (factors.x == 0 || factors.y == 0 || factors.z == 0)
    throw Error("an object cannot be scaled by 0", "`remove()` takes it away");
  if (const double power = run.director.change_factor(object.id); power != 1)
    for (int axis = 0; axis < 3; ++axis)
      factors[axis] = std::copysign(portable::pow(std::abs(factors[axis]), power), factors[axis]);
  deform(run, object, scaling_matrix(factors));
}

void aim(RunContext& run, Target object, const Vec3& point) {
  const Mat3 axes = object.scene.world_transform(object.id);
  // At right angles even if the object is sheared, so that the change is only a turn.
  const Vec3 back = glm::normalize(axes[2]);
  const Vec3 right = glm::normalize(glm::cross(axes[1], back));
  const Mat3 facing(right, glm::cross(back, right), back);
  deform(run, object, aiming_rotation(point - position_of(object)) * glm::transpose(facing));
}

/// What hangs from a part or a group takes its place.
std::vector<Handle> children_of(const Scene& scene, ObjectId parent) {
  std::vector<Handle> children;
  for (ObjectId id = scene[parent].first_child; id != no_id;) {
    if (scene[id].kind == ObjectKind::Node) {
      children.push_back({id});
    } else if (scene[id].first_child != no_id) {
      id = scene[id].first_child;
      continue;
    }
    while (scene[id].next_sibling == no_id && scene[id].parent != parent) id = scene[id].parent;
    id = scene[id].next_sibling;
  }
  return children;
}

void add_tree(Registry& registry) {
  registry.add({"add(parent, class, shape = none, name = none, at = none, material = none)",
                "Adds an object below `parent`, in whose frame `at` and the shape are. Without a shape it is empty.",
                R"(scene.add(Table, box(2, 1, 1), name = "a"))", R"(Table "a")"},
               [](RunContext& run, Target parent, ClassValue kind, const std::optional<Shape>& shape,
                  std::optional<std::string_view> name, const std::optional<Vec3>& at,
                  const std::optional<MaterialValue>& material) {
                 if (material && !shape) fail("a material needs a shape to go on");
                 const Instance added = add_object(run, parent, kind.info, name, at);
                 const MaterialId look = material ? intern_material(run.scene, *material) : Scene::default_material;
                 if (shape) run.scene.set_model(added.id, run.scene.intern(Model{.surfaces = {{*shape, look}}}));
                 return added;
               });
  registry.add({"remove(object)", "Removes it and all below it, and a group's members.",
                "let a = scene.add(Prop); a.remove(); print(a.is_removed);", "true"},
               [](RunContext& run, Target object) { run.director.remove(object.id); });
  registry.add(
      {".is_removed(object)", "The one thing that can be asked of a removed object.", "scene.is_removed", "false"},
      [](RunContext& run, Handle object) { return run.scene[object.id].is_removed; });
  registry.add({".name(object)", "As in the file. Need not be unique.", "scene.add(Prop).name", "Prop"},
               [](Target object) { return std::string_view(object->name); });
  registry.add({".name=(object, name)"}, [](RunContext& run, Target object, std::string_view name) {
    if (run.director.allows(Change::Rename, object.id)) object.scene.set_name(object.id, std::string(name));
  });
  registry.add(
      {".short_id(object)", "As `pfl inspect` and `pfl view` show it. It lasts through edits of other objects.",
       "scene.short_id", "scene"},
      [](Target object) { return short_id(object.scene, object.id); });
  registry.add({"with_ids(object, ids)",
                "Those of all that belongs to it whose `short_id` is listed. A warning names each id that none has.",
                "let a = scene.add(Prop); print(scene.with_ids([a.short_id]) == [a]);", "true"},
               [](RunContext& run, Target top, const std::vector<std::string>& ids) {
                 std::set<std::string> missing(ids.begin(), ids.end());
                 std::vector<Handle> found;
                 for (const ObjectId id : contents_of(top.scene, top.id))
                   if (missing.erase(short_id(top.scene, id)) > 0) found.push_back({id});
                 for (const std::string& id : missing)
                   run.warnings.push_back(fmt::format("no object has the id `{}`", printable(id)));
                 return found;
               });
  registry.needing(Insight::Classes, {"with_ids"});
  registry.add({".parent(object)", "What it hangs from; the scene has none.", "scene.add(Prop).parent", "scene"},
               [](Target object) { return handle_of(object->parent); });
  registry.add(
      {".children(object)", "What hangs from it directly, without parts and groups.", "len(scene.children)", "0"},
      [](Target object) { return children_of(object.scene, object.id); });
}

void add_parts_and_groups(Registry& registry) {
  registry.add(
      {".parts(object)", "The parts that were found in its mesh, such as its windows.", "len(scene.parts)", "0"},
      [](Target object) { return handles_of(parts_of(object.scene, object.id)); });
  registry.add({".is_part(object)", "Whether it is a part of its parent's mesh.", "scene.is_part", "false"},
               [](Target object) { return object->kind == ObjectKind::Part; });
  registry.add({".members(object)", "What a group stands for, such as the walls of a room.", "len(scene.members)", "0"},
               [](Target object) { return handles_of(members_of(object.scene, object.id)); });
  registry.add({".group(object)", "The group that it is a member of.", "scene.add(Prop).group", "none"},
               [](Target object) { return handle_of(object->group); });
  registry.add({".is_group(object)", "Whether it stands for members that hang elsewhere.", "scene.is_group", "false"},
               [](Target object) { return object->kind == ObjectKind::Group; });
}

void add_measures(Registry& registry) {
  registry.add_type<Bounds>("Bounds");
  registry.add({".position(object)", "Its origin, in world space.", "scene.add(Prop, at = vec3(1, 2, 3)).position",
                "vec3(1, 2, 3)"},
               [](Target object) { return position_of(object); });
  registry.add({".position=(object, point)"},
               [](RunContext& run, Target object, const Vec3& point) { place(run, object, point); });
  registry.add({".transform(object)", "From its frame to world space.", "scene.transform == mat4()", "true"},
               [](Target object) { return object.scene.world_transform(object.id); });
  registry.add({".bounds(object)", "The `min` and `max` corners around it and all below it, in world space.",
                "scene.add(Prop, box(1, 2, 3)).bounds.max", "vec3(1, 2, 3)"},
               [](Target object) { return world_bounds(object.scene, object.id); });
  registry.add({".size(object)", "The size of its bounds.", "scene.add(Prop, sphere(1)).size.y", "2"},
               [](Target object) { return world_bounds(object.scene, object.id).size(); });
  registry.add({".area(object)", "Of it and all below it.", "scene.add(Prop, box(2, 1, 4)).area", "28"},
               [](Target object) { return world_area(object.scene, object.id); });
  registry.add({".volume(object)", "Of it and all below it; negative if the faces point inwards.",
                "scene.add(Prop, box(2, 1, 4)).volume", "8"},
               [](Target object) { return world_volume(object.scene, object.id); });
}

void add_moves(Registry& registry) {
  registry.add({"translate(object, offset)", "Moves it in world space.",
                "let a = scene.add(Prop); a.translate(vec3(0, 2, 0)); print(a.position.y);", "2"},
               [](RunContext& run, Target object, const Vec3& offset) { translate(run, object, offset); });
  registry.add({"rotate(object, degrees)",
                "Turns it about its position: about the world's x, then y, then z; or about one axis.",
                "let a = scene.add(Prop, box(2, 1, 4)); a.rotate(vec3(0, 90, 0)); print(a.size);", "vec3(4, 1, 2)"},
               [](RunContext& run, Target object, const Vec3& degrees) {
                 deform(run, object, euler_rotation(degrees * run.director.change_factor(object.id)));
               });
  registry.add({"rotate(object, axis, degrees)"}, [](RunContext& run, Target object, const Vec3& axis, double degrees) {
    deform(run, object, axis_rotation(axis, degrees * run.director.change_factor(object.id)));
  });
  registry.add({"scale(object, factor)", "Scales it about its position, evenly or along the world's axes.",
                "let a = scene.add(Prop, box(1, 1, 1)); a.scale(2); print(a.volume);", "8"},
               [](RunContext& run, Target object, double factor) { scale(run, object, Vec3(factor)); });
  registry.add({"scale(object, factors)"},
               [](RunContext& run, Target object, const Vec3& factors) { scale(run, object, factors); });
  registry.add({"aim_at(object, point)", "Turns its -z, along which cameras look and lights shine, towards the point.",
                "let a = scene.add(Prop); a.aim_at(vec3(5, 0, 0)); print(a.transform.z.x);", "-1"},
               [](RunContext& run, Target object, const Vec3& point) { aim(run, object, point); });
}

}  // namespace

Instance add_object(RunContext& run, Target parent, const ClassInfo& info, std::optional<std::string_view> name,
                    const std::optional<Vec3>& at) {
  Object object{.name = std::string(name.value_or(info.name)),
                .transform = translation_matrix(at.value_or(Vec3(0))),
                .class_id = run.scene_class(info)};
  // Counted in the current stream, so that what another filter adds under the same name changes nothing here.
  object.identity = run.streams.new_key(hash_combine(parent->identity, hash_text(object.name)));
  const ObjectId id = run.scene.add(parent.id, std::move(object));
  run.director.note_added(id);
  return {id};
}

void add_objects(Registry& registry) {
  registry.start_topic("Objects");
  add_tree(registry);
  add_parts_and_groups(registry);
  add_measures(registry);
  add_moves(registry);
  registry.having(Effects::ChangesScene, {"add", "remove", "translate", "rotate", "scale", "aim_at"});
  registry.needing(Insight::Classes, {".parts", ".is_part", ".members", ".group", ".is_group"});
  registry.needing(Insight::Scale, {"add", ".position", ".position=", ".transform", ".bounds", ".size", ".area",
                                    ".volume", "translate", "aim_at"});
}

}  // namespace pfl
