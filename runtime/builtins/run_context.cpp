#include "runtime/builtins/run_context.h"

#include <algorithm>

#include "runtime/classify/lexicon.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/groups.h"
#include "runtime/spatial/scene_index.h"
#include "runtime/value/formatting.h"

namespace pfl {

RunContext::RunContext(const Tables& tables, std::vector<Slot> initial_globals, const Files& files,
                       std::size_t stack_bytes, Scene& run_scene, std::uint64_t seed, Printer printer,
                       Directions directions, std::function<Catalog()> make_catalog)
    : Context(tables, std::move(initial_globals), run_scene.budget(), files, stack_bytes),
      own_state_(std::make_unique<SharedState>()),
      shared(*own_state_),
      scene(run_scene),
      streams(seed),
      director(scene, streams, std::move(directions)),
      print(std::move(printer)) {
  shared.make_catalog = std::move(make_catalog);
  Vocabulary& vocabulary = scene.vocabulary();
  const auto& classes = tables.all_types->classes();
  for (const ClassInfo& info : classes) shared.scene_classes.push_back(vocabulary.class_named(info.saved_name));
  shared.known_classes.resize(vocabulary.class_count());
  for (const ClassInfo& info : classes) {
    shared.known_classes[scene_class(info)] = &info;
    if (info.parent) vocabulary.set_parent(scene_class(info), scene_class(*info.parent));
  }
  for (const AttributeInfo& info : tables.all_types->attributes())
    shared.scene_attributes.push_back(vocabulary.attribute_named(info.owner->saved_name + "." + info.name));
}

RunContext::RunContext(RunContext& parent, Printer printer)
    : Context(parent.tables(), parent.global_slots(), parent.budget(), parent.files(), parent.stack_bytes()),
      shared(parent.shared),
      scene(parent.scene),
      streams(0),
      director(scene, streams, {}),
      print(std::move(printer)) {
  engine = parent.engine;
  depth_left = parent.depth_left;
}

const ClassInfo& RunContext::nearest_known(ClassId id) const {
  while (id >= shared.known_classes.size() || !shared.known_classes[id]) id = scene.vocabulary().parent(id);
  return *shared.known_classes[id];
}

const Catalog& RunContext::catalog() {
  if (!shared.catalog) shared.catalog.emplace(shared.make_catalog()).teach(scene.vocabulary());
  return *shared.catalog;
}

const Lexicon& RunContext::lexicon() {
  if (!shared.lexicon) shared.lexicon = std::make_shared<Lexicon>(catalog(), scene.vocabulary());
  return *shared.lexicon;
}

const SceneIndex& RunContext::index() {
  if (!shared.scene_index) shared.scene_index = std::make_shared<SceneIndex>(scene);
  shared.scene_index->update();
  return *shared.scene_index;
}

std::string RunContext::describe_object(std::int64_t id) const {
  if (id == Scene::root) return "scene";
  const Object& object = scene[static_cast<ObjectId>(id)];
  return fmt::format("{} {}", script_name(scene.vocabulary(), object.class_id), quote(object.name));
}

bool RunContext::is_instance(std::int64_t id, const Type* object_type) const {
  const ClassInfo& own = known_class(static_cast<ObjectId>(id));
  return !scene[static_cast<ObjectId>(id)].is_removed &&
         std::ranges::any_of(object_type->classes, [&](const ClassInfo* wanted) { return own.descends_from(wanted); });
}

void RunContext::finish() {
  if (merged)
    warnings.push_back(
        fmt::format("{} had several materials, and its new shape has only the first", describe_object(*merged)));
  // A query that paints every object also meets those without a mesh, and that is no mistake.
  const auto was_in_vain = [this](ObjectId top) {
    if (scene[top].is_removed) return false;
    bool has_mesh_below = false;
    for (const ObjectId carrier : carriers_of(scene, top)) {
      for (ObjectId id = carrier; id != no_id; id = scene.next_in(carrier, id)) {
        if (painted.contains(id)) return false;
        has_mesh_below |= scene[id].model != no_id;
      }
    }
    return has_mesh_below;
  };
  if (const auto group = std::ranges::find_if(painted_in_vain, was_in_vain); group != painted_in_vain.end())
    warnings.push_back(
        fmt::format("{} has no mesh of its own, so its material was not changed; `for part: Object in …` reaches the "
                    "meshes below it",
                    describe_object(*group)));
}

std::string_view script_name(const Vocabulary& vocabulary, ClassId id) {
  return spelled_class(vocabulary.class_name(id));
}

}  // namespace pfl
