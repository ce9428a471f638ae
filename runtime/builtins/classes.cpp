// Classes, attributes and queries.
#include <algorithm>

#include "runtime/builtins/properties.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/scene/groups.h"
#include "runtime/value/conversion.h"

namespace pfl {
namespace {

const AttributeInfo& attribute_at(const Context& context, Int index) {
  return context.tables().all_types->attributes()[static_cast<std::size_t>(index)];
}

bool is_a(const RunContext& run, Target object, ClassValue kind) {
  return run.known_class(object.id).descends_from(&kind.info);
}

void read_attribute(RunContext& run, ObjectId id, const AttributeInfo& attribute, Slot* result) {
  if (const Datum* datum = run.scene.attribute(id, run.scene_attribute(attribute))) {
    from_datum(run, attribute.type, *datum, result,
               [&] { return fmt::format("the saved attribute `{}` of {}", attribute.name, run.describe_object(id)); });
    return;
  }
  if (read_from_property(run, id, attribute, result)) return;
  // After `set_class`, an object may no longer be what the script's type for it says.
  const ClassInfo* giver = &run.known_class(id);
  if (!giver->descends_from(attribute.owner)) giver = attribute.owner;
  while (!giver->default_globals.contains(attribute.index)) giver = giver->parent;
  copy_value(attribute.type, run.global(giver->default_globals.at(attribute.index)), result);
}

/// A query for `Object` meets each mesh once, as if nothing had been inferred. So it skips groups, and parts unless it
/// reaches them without their host.
std::vector<ObjectId> plain_contents_of(const Scene& scene, ObjectId top) {
  std::vector<ObjectId> contents;
  for (const ObjectId carrier : carriers_of(scene, top))
    for (ObjectId id = carrier; id != no_id; id = scene.next_in(carrier, id))
      if (id == top || scene[id].kind == ObjectKind::Node || (id == carrier && scene[id].kind == ObjectKind::Part))
        contents.push_back(id);
  return contents;
}

std::vector<Instance> find(RunContext& run, ObjectId top, const Type* wanted) {
  run.budget().poll();
  std::vector<Instance> found;
  const auto consider = [&](ObjectId id) {
    if (run.is_instance(id, wanted)) found.push_back({id});
  };
  if (run.scene.has_parts_or_groups()) {
    std::ranges::for_each(is_any_object(wanted) ? plain_contents_of(run.scene, top) : contents_of(run.scene, top),
                          consider);
  } else {
    for (ObjectId id = top; id != no_id; id = run.scene.next_in(top, id)) consider(id);
  }
  return found;
}

}  // namespace

void add_classes(Registry& registry) {
  registry.start_topic("Classes");
  registry.add({".class_name(object)", "The name of its class.", "scene.add(Desk).class_name", "Desk"},
               [](Target object) { return script_name(object.scene.vocabulary(), object->class_id); });
  registry.add(
      {"is_a(object, class)", "Whether it is of that class or a subclass.", "scene.add(Desk).is_a(Table)", "true"},
      [](RunContext& run, Target object, ClassValue kind) { return is_a(run, object, kind); });
  registry.add(
      {"as_a(object, class)", "The object as that class, with its attributes, or `none`.", "scene.as_a(Wall)", "none"},
      [](RunContext& run, Target object, ClassValue kind) {
        return is_a(run, object, kind) ? std::optional(Instance{object.id}) : std::nullopt;
      });
  registry.add({"set_class(object, class)", "Says what the object is, and gives it as that.",
                "scene.add(Prop).set_class(Chair).class_name", "Chair"},
               [](RunContext& run, Target object, ClassValue kind) {
                 if (object.id == Scene::root) fail("the scene as a whole cannot be given a class");
                 if (!run.director.allows(Change::Rename, object.id)) return Instance{object.id};
                 object.scene.set_class(object.id, run.scene_class(kind.info));
                 run.shared.assigned_classes.insert(run.scene_class(kind.info));
                 if (const auto found = run.scene.findings.find(object.id); found != run.scene.findings.end())
                   found->second = {.exposure = found->second.exposure, .substances = found->second.substances};
                 return Instance{object.id};
               });

  registry.add({"$find(target)"}, [](RunContext& run, const NativeCall& call, Target target) {
    return find(run, target.id, call.result->item());
  });
  registry.add({"$attribute(object, index)"}, [](RunContext& run, Target object, Int index) {
    return Written{[&run, object, index](const Type*, Slot* result) {
      read_attribute(run, object.id, attribute_at(run, index), result);
    }};
  });
  registry.add({"$set_attribute(object, index, value)"}, [](RunContext& run, Target object, Int index, Any<> value) {
    if (!run.director.allows(Change::SetAttribute, object.id)) return;
    run.scene.set_attribute(object.id, run.scene_attribute(attribute_at(run, index)),
                            to_datum(run, value.type, value.slots));
  });
  registry.having(Effects::ChangesScene, {"set_class", "$set_attribute"});
  registry.needing(Insight::Classes, {".class_name", "is_a", "as_a", "$find"});
}

}  // namespace pfl
