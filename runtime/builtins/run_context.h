// A Context with a scene, random streams and somewhere to print.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "runtime/direction/director.h"
#include "runtime/math/random.h"
#include "runtime/scene/catalog.h"
#include "runtime/scene/scene.h"
#include "runtime/value/context.h"

namespace pfl {

struct LayoutStore;
class Lexicon;
struct PaintShop;
class Profiler;
class Prompt;
struct Recipe;
class SceneIndex;
class ThreadPool;
class Worker;
struct SpawnStore;
struct Moment;
struct WorldTile;

/// Gets each line, with its "\n".
using Printer = std::function<void(std::string_view)>;

/// What a run has once, however many threads it has.
struct SharedState {
  /// Held by a production's call of a builtin that uses the scene or any of the below.
  std::mutex turn;
  /// By resolved path, so that a file is read once and its meshes are saved once.
  std::map<Path, std::shared_ptr<const Scene>> assets;

  /// By the index of a class or attribute of the program.
  std::vector<ClassId> scene_classes;
  std::vector<AttributeId> scene_attributes;
  /// By ClassId.
  std::vector<const ClassInfo*> known_classes;
  /// No object below this id was a `Road` when `spawn` looked, and only `set_class` can have made it one since.
  ObjectId roadless_count = 0;
  std::set<ClassId> assigned_classes;

  /// Each of these is made when it is first needed.
  std::function<Catalog()> make_catalog;
  std::optional<Catalog> catalog;
  std::shared_ptr<const Lexicon> lexicon;
  std::shared_ptr<SceneIndex> scene_index;
  std::shared_ptr<SpawnStore> spawn_store;
  std::shared_ptr<ThreadPool> threads;
  std::shared_ptr<PaintShop> paint_shop;
  std::shared_ptr<LayoutStore> layout_store;
  /// The grids and images that scripts keep by a key.
  std::map<std::string, std::shared_ptr<const void>> kept_pictures;
  /// Takes a file to write when the run has ended well. Empty if the host writes none.
  std::function<void(const Path&, std::string)> save_file;
  /// Empty unless the host wants snapshots.
  std::function<void(std::string_view name)> take_snapshot;
  /// Empty, or called before the first filter that the script's own statements call. It needs a recipe.
  std::function<void()> before_filters;
  /// Null unless the host wants one.
  Recipe* recipe = nullptr;
  /// Null unless the run is timed.
  Profiler* profiler = nullptr;
  /// Null unless the run is an entry at a prompt.
  Prompt* prompt = nullptr;
  /// Null unless the run makes one frame of a sequence.
  const Moment* moment = nullptr;
  /// Null unless the run makes one tile of an endless world.
  const WorldTile* tile = nullptr;
  std::vector<NativeFunction> natives_for_productions;
};

class RunContext final : public Context {
 public:
  /// Teaches the scene the program's classes and attributes.
  RunContext(const Tables& tables, std::vector<Slot> initial_globals, const Files& files, std::size_t stack_bytes,
             Scene& run_scene, std::uint64_t seed, Printer printer, Directions directions,
             std::function<Catalog()> make_catalog);
  /// For the productions that one thread runs on behalf of `parent`. It has its own heap and streams.
  RunContext(RunContext& parent, Printer printer);

  ClassId scene_class(const ClassInfo& info) const { return shared.scene_classes[info.index]; }
  AttributeId scene_attribute(const AttributeInfo& info) const { return shared.scene_attributes[info.index]; }
  /// The object's class, or its nearest ancestor that the program knows.
  const ClassInfo& known_class(ObjectId id) const { return nearest_known(scene[id].class_id); }
  const ClassInfo& nearest_known(ClassId id) const;
  /// The scene is taught the catalog.
  const Catalog& catalog();
  const Lexicon& lexicon();
  /// Up to date with the scene.
  const SceneIndex& index();

  std::string describe_object(std::int64_t id) const override;
  bool is_instance(std::int64_t id, const Type* object_type) const override;

  /// Adds the warnings that only the whole run shows.
  void finish();

 private:
  std::unique_ptr<SharedState> own_state_;

 public:
  SharedState& shared;
  Scene& scene;
  RandomStreams streams;
  /// Ask it before changing an object.
  Director director;
  Printer print;
  /// Null unless this context runs productions.
  Worker* worker = nullptr;
  /// The objects whose meshes were given materials, and those that were given some but have no mesh.
  std::set<ObjectId> painted, painted_in_vain;
  /// The first whose materials a new shape has merged.
  std::optional<ObjectId> merged;
};

/// A class as scripts spell it.
std::string_view script_name(const Vocabulary& vocabulary, ClassId id);

}  // namespace pfl
