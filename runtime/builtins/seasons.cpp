// The mechanisms of the seasons: blankets, dripping edges and islands. The filters are in stdlib/prelude.
#include <algorithm>
#include <cmath>

#include "runtime/base/progress.h"
#include "runtime/builtins/season_marks.h"
#include "runtime/builtins/spot_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/math/unit_fraction.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/measures.h"
#include "runtime/spatial/queries.h"
#include "runtime/surface/blanket.h"
#include "runtime/surface/islands.h"
#include "runtime/surface/scatter.h"

namespace pfl {
namespace {

/// A script's `fn(vec3, Object) -> float`.
struct DepthFunction {
  Callable callable;

  double operator()(const Vec3& point, ObjectId id) const {
    std::array arguments{Slot{}, Slot{.real = point.x}, Slot{.real = point.y}, Slot{.real = point.z},
                         Slot{.integer = id}};
    Slot depth{};
    callable(arguments.data(), &depth);
    if (!std::isfinite(depth.real)) fail("the depth of a blanket must be finite, but is {}", depth.real);
    return depth.real;
  }
};

/// The language's `Island`.
struct IslandValue {
  Bounds bounds;
  double area, rim;
  Color color, material_color;
  double random;
  std::string material_name;
};

}  // namespace

template <>
struct Marshal<DepthFunction> {
  static const Type* type(TypeTable& types) {
    return types.function({types.vector(3), types.any_object()}, types.basic(TypeKind::Float));
  }
  static DepthFunction read(Context& context, const Type*, const Slot* slots) {
    return {{context, cell_in<Closure>(*slots)}};
  }
};

template <>
struct Record<IslandValue> {
  using I = IslandValue;
  static constexpr const char* name = "Island";
  static constexpr std::tuple members{Member{"bounds", &I::bounds},
                                      Member{"area", &I::area},
                                      Member{"rim", &I::rim},
                                      Member{"color", &I::color},
                                      Member{"material_color", &I::material_color},
                                      Member{"random", &I::random},
                                      Member{"material_name", &I::material_name}};
};

template <>
struct Record<SimplerCopy> {
  static constexpr const char* name = "_SimplerCopy";
  static constexpr std::tuple members{Member{"mesh", &SimplerCopy::mesh}, Member{"original", &SimplerCopy::original},
                                      Member{"level", &SimplerCopy::level}};
};

namespace {

Shelter shelter_of(RunContext& run) {
  const Scene& scene = run.scene;
  std::vector<Sheltering> covers(scene.id_count(), Sheltering::Solid);
  for (ObjectId id = 0; id < covers.size(); ++id) {
    if (scene[id].is_removed || scene[id].model == no_id) continue;
    const auto is_in = [&](std::initializer_list<std::string_view> names) {
      return find_holder(scene, id, [&](ObjectId holder) { return is_standard(scene, holder, names); }) != no_id;
    };
    if (is_in({"Plant", "Crown"})) covers[id] = Sheltering::Porous;
    if (is_in({"Sky", "Cloud", "Snow", "Icicle", "FallenLeaves"})) covers[id] = Sheltering::None;
  }
  return {run.index(), std::move(covers)};
}

/// What moves as one: a mesh with its parts, or all that one generator made.
ObjectId carrier_of(const Scene& scene, ObjectId id) {
  while (scene[id].kind == ObjectKind::Part || (scene[id].is_derived && scene[scene[id].parent].is_derived))
    id = scene[id].parent;
  return id;
}

/// Of the objects that may be built on. What goes on a part of something locked hangs from that part.
std::map<ObjectId, std::vector<ObjectId>> by_carrier(RunContext& run, const Shelter& shelter,
                                                     const std::vector<Handle>& objects) {
  std::map<ObjectId, std::vector<ObjectId>> carried;
  for (const auto [id] : objects) {
    const Object& object = run.scene[id];
    if (object.is_removed || object.role != Role::Visible || shelter.cover_of(id) == Sheltering::None) continue;
    if (!run.director.allows_attempt(Change::Paint, id)) continue;
    const ObjectId carrier = carrier_of(run.scene, id);
    carried[run.director.allows_attempt(Change::Paint, carrier) ? carrier : id].push_back(id);
  }
  return carried;
}

/// A carrier may also have marks on other objects than these, which stay.
void clear_marks_on(RunContext& run, const std::vector<Handle>& objects, ClassValue kind) {
  const Scene& scene = run.scene;
  const ClassId wanted = run.scene_class(kind.info);
  std::vector<ObjectId> marks;
  for (const auto& [carrier, ids] : by_carrier(run, shelter_of(run), objects)) {
    for (const ObjectId mark : marks_below(scene, carrier, wanted, Role::Visible)) {
      Bounds under;
      for (const ObjectId id : ids) under.include(own_bounds(scene, id));
      const Bounds box = own_bounds(scene, mark);
      const Vec3 overhang = glm::max(under.min - box.min, box.max - under.max);
      const double lip = 0.3 + 0.1 * largest(under.size());
      if (box_distance(under, box) < 0.05 && std::max(overhang.x, overhang.z) < lip) marks.push_back(mark);
    }
  }
  remove_marks(run, marks);
}

void clear_marks_below(RunContext& run, const std::vector<Handle>& parents, ClassValue kind) {
  const ClassId wanted = run.scene_class(kind.info);
  std::vector<ObjectId> marks;
  for (const auto [id] : parents)
    std::ranges::copy(marks_below(run.scene, id, wanted, Role::Visible), std::back_inserter(marks));
  remove_marks(run, marks);
}

/// One box for each thing that the objects' own meshes show. If all are GPU instances, that is each placement, with
/// those of the other meshes that have its number and stand above or below it.
std::vector<Bounds> placed_bounds(const Scene& scene, const std::vector<Handle>& objects) {
  if (!std::ranges::all_of(objects, [&](Handle one) { return scene.placements.contains(one.id); })) {
    Bounds all;
    for (const auto [id] : objects) all.include(own_bounds(scene, id));
    return all.is_empty() ? std::vector<Bounds>() : std::vector{all};
  }
  const auto plan = [](const Bounds& box) { return Bounds{box.min * Vec3(1, 0, 1), box.max * Vec3(1, 0, 1)}; };
  std::vector<std::vector<Bounds>> by_number;
  for (const auto [id] : objects) {
    const std::vector<Mat4>& places = scene.placements.at(id);
    const Mat4 world = scene.world_transform(id);
    by_number.resize(std::max(by_number.size(), places.size()));
    for (std::size_t i = 0; i < places.size() && scene[id].model != no_id; ++i) {
      scene.budget().poll();
      Bounds box;
      for (const Surface& surface : scene.model(scene[id].model).surfaces)
        box.include(mesh_bounds(surface.geometry->mesh(), world * places[i]));
      const auto same = std::ranges::find_if(
          by_number[i], [&](const Bounds& other) { return box_distance(plan(box), plan(other)) <= 0; });
      if (same != by_number[i].end())
        same->include(box);
      else if (!box.is_empty())
        by_number[i].push_back(box);
    }
  }
  std::vector<Bounds> boxes;
  for (const auto& some : by_number) boxes.insert(boxes.end(), some.begin(), some.end());
  return boxes;
}

/// Of all that is drawn. It stands for the ground of an asset that has none.
double lowest_point(const Shelter& shelter) {
  const Scene& scene = shelter.index().scene();
  double lowest = unlimited;
  for (ObjectId id = 0; id < scene.id_count(); ++id)
    if (!scene[id].is_removed && is_drawn(scene[id].role) && shelter.cover_of(id) != Sheltering::None)
      if (const Bounds box = own_bounds(scene, id); !box.is_empty()) lowest = std::min(lowest, box.min.y);
  return lowest;
}

std::vector<Handle> add_blankets(RunContext& run, const std::vector<Handle>& objects, ClassValue kind,
                                 const DepthFunction& depth, const MaterialValue& material, double steepest) {
  if (std::isnan(steepest) || steepest <= 0 || steepest >= 90)
    fail("`steepest` must be above 0 and below 90, not {}", steepest);
  Scene& scene = run.scene;
  const std::size_t object_count = scene.id_count();
  const Shelter shelter = shelter_of(run);
  const auto carried = by_carrier(run, shelter, objects);
  const auto checked_depth = [&](const Vec3& point, ObjectId id) {
    const double found = depth(point, id);
    if (scene.id_count() != object_count) fail("the depth function of a blanket cannot add to the scene");
    return found;
  };
  Progress progress(run.budget(), "covering", carried.size());
  std::vector<std::pair<ObjectId, Mesh>> meshes;
  for (const auto& [carrier, ids] : carried) {
    const Mat4 inward = glm::inverse(scene.world_transform(carrier));
    Mesh mesh;
    if (is_finite(inward)) append_mesh(mesh, blanket_over(shelter, ids, checked_depth, steepest), inward);
    scene.budget().charge(mesh.byte_size(), 1, "the blankets");
    if (!mesh.triangles.empty()) meshes.emplace_back(carrier, std::move(mesh));
    progress.advance();
  }
  std::vector<Handle> added;
  for (auto& [carrier, mesh] : meshes) {
    if (scene[carrier].is_removed) continue;
    const Model model{.surfaces = {{shape_of(std::move(mesh)), intern_material(scene, material)}}};
    added.push_back({add_derived(run, carrier, kind.info, kind.info.name, scene.intern(model))});
  }
  copy_to_lower_details(run, added);
  return added;
}

std::vector<std::vector<SpotValue>> dripping_edges(RunContext& run, const std::vector<Handle>& objects, double spacing,
                                                   double fall) {
  if (!std::isfinite(spacing) || spacing <= 0) fail("the `spacing` must be above 0, not {}", spacing);
  if (std::isnan(fall) || fall < 0) fail("the `fall` must be 0 or more, not {}", fall);
  const Shelter shelter = shelter_of(run);
  const double floor = lowest_point(shelter);
  std::vector<std::vector<SpotValue>> rows;
  for (const auto& [carrier, ids] : by_carrier(run, shelter, objects)) {
    std::vector<SpotValue> spots;
    for (const Drip& drip : drips_of(shelter, ids, spacing, fall, floor))
      spots.push_back({drip.position, drip.outward + 0.0, {drip.object}, unit_of(drip.key), seed_of(drip.key)});
    if (!spots.empty()) rows.push_back(std::move(spots));
  }
  return rows;
}

std::vector<IslandValue> islands(RunContext& run, Target object) {
  if (object->model == no_id) return {};
  std::vector<MaterialId> materials;
  for (const Surface& surface : run.scene.model(object->model).surfaces) materials.push_back(surface.material);
  const ColorSampler colors(run.scene, materials);
  std::vector<IslandValue> values;
  for (const Island& island : islands_of(run.scene, object.id, colors))
    values.push_back({island.bounds, island.area, island.rim, island.color, island.material_color, unit_of(island.key),
                      run.scene.material(island.material).name});
  return values;
}

void add_helpers(Registry& registry) {
  registry.add_type<SimplerCopy>("_SimplerCopy");
  registry.add({"_simpler_copies()"}, [](RunContext& run) { return simpler_copies(run.scene); });
  registry.add({"_copy_to_lower_details(added)"},
               [](RunContext& run, const std::vector<Handle>& added) { copy_to_lower_details(run, added); });
  registry.add({"_clear_marks_on(objects, class)"}, [](RunContext& run, const std::vector<Handle>& objects,
                                                       ClassValue kind) { clear_marks_on(run, objects, kind); });
  registry.add({"_clear_marks_below(parents, class)"}, [](RunContext& run, const std::vector<Handle>& parents,
                                                          ClassValue kind) { clear_marks_below(run, parents, kind); });
  registry.add({"_placed_bounds(objects)"},
               [](RunContext& run, const std::vector<Handle>& objects) { return placed_bounds(run.scene, objects); });
  registry.add({"_is_masked(object)"},
               [](RunContext& run, Target object) { return !run.director.masks(object.id).empty(); });
  registry.add({"_is_open(object)"},
               [](RunContext& run, Target object) { return run.director.allows_attempt(Change::Paint, object.id); });
  registry.having(Effects::ChangesScene, {"_copy_to_lower_details", "_clear_marks_on", "_clear_marks_below"});
}

}  // namespace

void add_seasons(Registry& registry) {
  registry.start_topic("Blankets, edges and islands");
  registry.add_type<IslandValue>("Island");
  registry.add({"add_blankets(objects, class, depth, material, steepest = 70)",
                "Lays a soft mesh on what is open to the sky of the objects' own meshes, as deep as `depth(point, "
                "object)` says. "
                "Gives the new objects: one below each thing that moves as one.",
                "print(len(add_blankets([scene.add(Table, box(1, 1, 1))], Snow, |_, _| 0.1, Material())));", "1"},
               [](RunContext& run, const std::vector<Handle>& objects, ClassValue kind, const DepthFunction& depth,
                  const MaterialValue& material,
                  double steepest) { return add_blankets(run, objects, kind, depth, material, steepest); });
  registry.add({"dripping_edges(objects, spacing = 0.1, fall = 0.5)",
                "Spots under the overhanging edges that rain runs off, with so much free `fall` below, which ends at "
                "the scene's lowest point: a list for each thing that moves as one. Their normals point outwards, and "
                "their ranks are from 0 to 1.",
                "scene.add(Ground, rect(1, 1)); "
                "print(len(dripping_edges([scene.add(Roof, box(1, 0.1, 1), at = vec3(0, 2, 0))])[0]));",
                "40"},
               [](RunContext& run, const std::vector<Handle>& objects, double spacing, double fall) {
                 return dripping_edges(run, objects, spacing, fall);
               });
  registry.add(
      {".carrier(object)", "What it moves with: the host of a part, the top of what a generator made, or itself.",
       "scene.add(Prop).carrier", R"(Prop "Prop")"},
      [](Target object) { return Handle{carrier_of(object.scene, object.id)}; });
  registry.add({"islands(object)",
                "The pieces of its own mesh that hang together, each an `Island` with `bounds`, `area`, `color`, "
                "`material_name`, `material_color` (without textures and vertex colours), `rim` "
                "(the share of its edges that are open) and `random` (from 0 to 1, and always the same).",
                "scene.add(Prop, rect(1, 1)).islands()[0].rim", "0.8"},
               [](RunContext& run, Target object) { return islands(run, object); });
  registry.add({"keep_islands(object, kept)",
                "Drops the `islands` whose item is false. The rest keep their materials, UVs and colours.",
                "let a = scene.add(Prop, rect(1, 1)); a.keep_islands([false]); print(a.has_mesh);", "false"},
               [](RunContext& run, Target object, const std::vector<bool>& kept) {
                 // Only its own triangles go, so a lock on what hangs below it does not stand in the way.
                 if (!run.director.allows_attempt(Change::Paint, object.id)) return;
                 keep_islands(run.scene, object.id, kept);
                 run.director.note(Change::Reshape, object.id);
               });
  add_helpers(registry);
  registry.having(Effects::ChangesScene, {"add_blankets", "dripping_edges", "keep_islands"});
  registry.needing(Insight::Classes, {"add_blankets", "dripping_edges", ".carrier", "islands", "keep_islands"});
}

}  // namespace pfl
