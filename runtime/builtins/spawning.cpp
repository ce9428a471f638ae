// Deriving generators into the scene.
#include <cmath>

#include "runtime/base/hash.h"
#include "runtime/builtins/crew.h"
#include "runtime/builtins/generator_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/derive/grammar/construction.h"
#include "runtime/derive/grammar/derivation.h"
#include "runtime/derive/roads.h"
#include "runtime/derive/site.h"
#include "runtime/math/transform.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/history.h"
#include "runtime/scene/measures.h"
#include "runtime/spatial/scene_index.h"

namespace pfl {

struct SpawnStore {
  SharedModels models;
  BlankPages blank_pages;
};

namespace {

/// A group moves to a shape that is further out than this, so that its own mesh stays exact in 32 bits.
constexpr double far_metres = 1000;

using Name = std::optional<std::string_view>;
using Point = std::optional<Vec3>;

/// Where the result goes. The plots of one call must have the same `to_world`.
struct Setting {
  ObjectId parent;
  /// From the space of the forms.
  Mat4 to_parent, to_world;
  Name name;
  Point street;
};

/// One generator, and what it starts on.
struct Plot {
  Generator generator;
  Form form;
  Setting setting;
  ObjectId host = no_id;
};

/// Looks at each object of a run just once, and only if there is such a class.
bool has_roads(RunContext& run) {
  const Scene& scene = run.scene;
  if (!may_have_roads(scene)) return false;
  const ClassId road = run.scene.vocabulary().class_named("std.Road");
  const auto is_road = [&](ClassId id) { return scene.vocabulary().descends_from(id, road); };
  ObjectId& next = run.shared.roadless_count;
  while (next < scene.id_count() && (scene[next].is_removed || !is_road(scene[next].class_id))) ++next;
  return next < scene.id_count() || std::ranges::any_of(run.shared.assigned_classes, is_road);
}

/// Has the roads and the hosts. A town that grows lot by lot would otherwise spend most of its time indexing windows.
const SceneIndex& index_of_sites(RunContext& run, std::span<const ObjectId> hosts) {
  const Scene& scene = run.scene;
  // Which side of a wall is outside depends on all around it, and `set_class` can make a road of anything.
  const auto is_land = [&](ObjectId id) { return is_standard(scene, id, {"Land"}); };
  if (!std::ranges::all_of(hosts, is_land) || !run.shared.assigned_classes.empty()) return run.index();
  std::shared_ptr<SceneIndex>& index = run.shared.scene_index;
  if (!index) index = std::make_shared<SceneIndex>(run.scene);
  const auto can_wait = [&](ObjectId id) {
    const ObjectId holder = classed_holder(scene, id);
    return scene[id].is_derived && (holder == no_id || !is_standard(scene, holder, {"Road"}));
  };
  index->update_partly(can_wait, hosts);
  return *index;
}

Streets streets_of(RunContext& run, const Plot& plot) {
  const Setting& setting = plot.setting;
  if (const Point& street = setting.street) {
    const Vec3 level(street->x, 0, street->z);
    if (!is_finite(*street) || !std::isnormal(glm::length(level)))
      throw Error("`street` must be a finite direction, and not straight up or down",
                  "it is the way that the front faces, such as `vec3(0, 0, 1)`");
    return {.front = glm::normalize(level)};
  }
  return has_roads(run) ? find_streets(index_of_sites(run, {}), plot.form, setting.to_world, plot.host) : Streets();
}

std::uint64_t key_of(RunContext& run, const Plot& plot) {
  const Setting& setting = plot.setting;
  std::uint64_t key = hash_combine(hash_text(plot.generator.table->name), ~run.scene[setting.parent].identity);
  // As for `add`, the name is part of the object's identity.
  if (setting.name) key = hash_combine(key, hash_text(*setting.name));
  if (plot.host != no_id) key = hash_combine(key, run.scene[plot.host].identity);
  return run.streams.new_key(key);
}

Author author_at(const Tables& tables, std::uint32_t place, std::string_view kind, std::string name) {
  const Span& span = tables.places[place].span;
  return {kind, std::move(name), span.file->name(), span.file->line_of(span.begin)};
}

/// Notes who has made the group, and gives the same for the objects below it.
std::function<void(ObjectId, std::uint32_t)> note_makers(History& history, const Tables& tables,
                                                         const GeneratorTable& own, ObjectId group) {
  const auto author_of = [&](const GeneratorTable& table) {
    return author_at(tables, table.axiom.place, table.kind == GeneratorTable::Kind::LSystem ? "lsystem" : "grammar",
                     table.name);
  };
  history.note_rule(group, author_of(own));
  std::map<std::uint32_t, Author> authors;
  for (const GeneratorTable& table : tables.generators) {
    authors[table.axiom.place] = author_of(table);
    for (const Production& rule : table.productions)
      authors[rule.place] =
          author_at(tables, rule.place, "rule", table.name + "." + table.symbols[rule.predecessor].name);
  }
  return [&history, authors = std::move(authors)](ObjectId id, std::uint32_t place) {
    if (const auto found = authors.find(place); found != authors.end()) history.note_rule(id, found->second);
  };
}

Group add_group(RunContext& run, const Seed& seed, const Setting& setting) {
  const GeneratorTable& table = *seed.generator.table;
  const Vec3& corner = seed.piece.form.frame.origin;
  const bool is_at_corner = seed.piece.site->host != no_id || glm::length(corner) > far_metres;
  const Frame frame{is_at_corner ? corner : Vec3(0)};
  const ObjectId id =
      run.scene.add(setting.parent, {.name = std::string(setting.name.value_or(table.name)),
                                     .transform = setting.to_parent * frame.matrix(),
                                     .identity = seed.key,
                                     .class_id = table.made_class ? run.scene_class(*table.made_class) : object_class,
                                     .is_derived = true});
  run.director.note_added(id);
  Group group{id, frame, table.made_class != nullptr, setting.name.has_value()};
  if (History* history = run.director.history()) group.note_rule = note_makers(*history, run.tables(), table, id);
  return group;
}

std::vector<Handle> spawn(RunContext& run, const std::vector<Plot>& plots) {
  std::deque<Site> sites;
  std::vector<Seed> seeds;
  std::vector<Generator> generators;
  for (const Plot& plot : plots) {
    sites.push_back({plot.setting.to_world, streets_of(run, plot), plot.host});
    const Piece piece{.form = plot.form, .site = &sites.back()};
    seeds.push_back({plot.generator, piece, key_of(run, plot)});
    generators.push_back(plot.generator);
  }
  std::shared_ptr<SpawnStore>& store = run.shared.spawn_store;
  if (!store) store = std::make_shared<SpawnStore>(SharedModels(run.scene), BlankPages());

  std::vector<Handle> groups;
  with_crew(run, generators, [&](Worker& worker) {
    Transcript transcript(store->blank_pages);
    derive(worker, seeds, transcript);
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      const Transcript::Root& root = transcript.roots[i];
      const Group group = add_group(run, seeds[i], plots[i].setting);
      construct(run.scene, store->models, run.shared.scene_classes, transcript, root.passage, group);
      if (!root.reports.empty()) set_reports(run.scene, group.id, root.reports);
      groups.push_back({group.id});
    }
  });
  return groups;
}

void check_pairs(std::size_t generator_count, std::size_t plot_count) {
  if (generator_count != plot_count)
    fail("`spawn` needs one generator for each item of `on`, but the lists have {} and {}", generator_count,
         plot_count);
}

Mat4 from_world(RunContext& run, Target parent) {
  const Mat4 inverse = glm::inverse(run.scene.world_transform(parent.id));
  if (!is_finite(inverse))
    fail("{} is scaled to nothing, so nothing can be spawned below it", run.describe_object(parent.id));
  return inverse;
}

/// A null shape stands for a point.
std::vector<Handle> spawn_on_shapes(RunContext& run, Target target, const std::vector<Generator>& generators,
                                    const std::vector<Shape>& shapes, const Point& at, Name name, const Point& street) {
  check_pairs(generators.size(), shapes.size());
  const Mat4 to_parent = translation_matrix(at.value_or(Vec3(0)));
  if (!is_finite(to_parent)) throw Error("`at` must be finite", "look for a division by zero");
  const Setting setting{target.id, to_parent, run.scene.world_transform(target.id) * to_parent, name, street};
  std::vector<Plot> plots;
  for (const Shape& shape : shapes) {
    if (shape && shape->mesh().triangles.empty()) fail("the shape to spawn on has no faces");
    plots.push_back({generators[plots.size()], shape ? form_of_mesh(shape->mesh()) : Form(), setting});
  }
  return spawn(run, plots);
}

std::vector<Handle> spawn_on_objects(RunContext& run, Target target, const std::vector<Generator>& generators,
                                     const std::vector<Target>& hosts, Name name, const Point& street) {
  check_pairs(generators.size(), hosts.size());
  if (hosts.empty()) return {};
  const Bounds first = world_bounds(run.scene, hosts[0].id);
  const Mat4 to_world = translation_matrix(is_finite(first.min) ? glm::floor(first.min) : Vec3(0));
  const Setting setting{target.id, from_world(run, target) * to_world, to_world, name, street};
  const SceneIndex& index = index_of_sites(run, ids_of(hosts));
  std::vector<Plot> plots;
  plots.reserve(hosts.size());
  for (const Target& host : hosts)
    plots.push_back({generators[plots.size()], form_of_object(index, host.id, to_world), setting, host.id});
  return spawn(run, plots);
}

/// Each below its own parent. The shapes and streets are in the world.
std::vector<Handle> spawn_each(RunContext& run, const std::vector<Target>& parents,
                               const std::vector<Generator>& generators, const std::vector<Shape>& shapes,
                               const std::vector<Vec3>& streets) {
  for (const std::size_t count : {parents.size(), shapes.size(), streets.size()}) check_pairs(generators.size(), count);
  std::vector<Plot> plots;
  plots.reserve(parents.size());
  for (std::size_t i = 0; i < parents.size(); ++i) {
    const Setting setting{parents[i].id, from_world(run, parents[i]), Mat4(1), std::nullopt, streets[i]};
    plots.push_back({generators[i], form_of_mesh(shapes[i]->mesh()), setting, parents[i].id});
  }
  return spawn(run, plots);
}

void add_spawning_on_shapes(Registry& registry) {
  registry.add({"spawn(target, generator, on = none, at = none, name = none, street = none)",
                "Derives the generator on a shape, or else at a point, and gives the new group below `target`. The "
                "shape and `at` are in the target's frame. `street` is the way that the front faces.",
                "grammar Block() { Lot -> extrude(3); } print(scene.spawn(Block(), on = rect(2, 4)).volume);", "24"},
               [](RunContext& run, Target target, const Generator& generator, const std::optional<Shape>& on,
                  const Point& at, Name name, const Point& street) {
                 return spawn_on_shapes(run, target, {generator}, {on.value_or(nullptr)}, at, name, street)[0];
               });
  registry.add({"spawn(target, generators, on, at = none, name = none, street = none)",
                "With a list for `on`, derives all together, so that they hide each other, and gives a group for each. "
                "There is one generator for all, or one for each.",
                "grammar Block(h: float) { A -> extrude(h); } "
                "print(scene.spawn([Block(3), Block(5)], on = [rect(1, 1), rect(2, 2)]).map(|b| b.volume));",
                "[3, 20]"},
               [](RunContext& run, Target target, const std::vector<Generator>& generators,
                  const std::vector<Shape>& on, const Point& at, Name name,
                  const Point& street) { return spawn_on_shapes(run, target, generators, on, at, name, street); });
  registry.add({"spawn(target, generator, on, at = none, name = none, street = none)"},
               [](RunContext& run, Target target, const Generator& generator, const std::vector<Shape>& on,
                  const Point& at, Name name, const Point& street) {
                 return spawn_on_shapes(run, target, std::vector(on.size(), generator), on, at, name, street);
               });
}

void add_spawning_on_objects(Registry& registry) {
  registry
      .add({"spawn(target, generator, on, name = none, street = none)",
            "With objects for `on`, starts on the main surface of each, in metres and wherever it is in the world.",
            "grammar Block() { A -> extrude(3); } print(scene.spawn(Block(), on = scene.add(Lot, rect(2, 4))).volume);",
            "24"},
           [](RunContext& run, Target target, const Generator& generator, Target on, Name name, const Point& street) {
             return spawn_on_objects(run, target, {generator}, {on}, name, street)[0];
           })
      .needs = Insight::Classes;
  registry
      .add({"spawn(target, generators, on, name = none, street = none)"},
           [](RunContext& run, Target target, const std::vector<Generator>& generators, const std::vector<Target>& on,
              Name name, const Point& street) { return spawn_on_objects(run, target, generators, on, name, street); })
      .needs = Insight::Classes;
  registry
      .add({"spawn(target, generator, on, name = none, street = none)"},
           [](RunContext& run, Target target, const Generator& generator, const std::vector<Target>& on, Name name,
              const Point& street) {
             return spawn_on_objects(run, target, std::vector(on.size(), generator), on, name, street);
           })
      .needs = Insight::Classes;
}

}  // namespace

void add_spawning(Registry& registry) {
  registry.start_topic("Generators", Effects::ChangesScene);
  add_spawning_on_shapes(registry);
  registry.add({"_spawn_each(parents, generators, shapes, streets)"},
               [](RunContext& run, const std::vector<Target>& parents, const std::vector<Generator>& generators,
                  const std::vector<Shape>& shapes,
                  const std::vector<Vec3>& streets) { return spawn_each(run, parents, generators, shapes, streets); });
  registry.needing(Insight::Scale, {"spawn", "_spawn_each"});
  add_spawning_on_objects(registry);
}

}  // namespace pfl
