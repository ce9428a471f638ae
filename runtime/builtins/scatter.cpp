// Points on surfaces, and copies at them. The rules for where they go are in stdlib/prelude/scatter.pfl.
#include "runtime/surface/scatter.h"

#include <cmath>

#include "runtime/base/hash.h"
#include "runtime/builtins/spot_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/math/unit_fraction.h"
#include "runtime/scene/identity.h"
#include "runtime/spatial/scene_index.h"

namespace pfl {
namespace {

enum class Copies : std::uint8_t { Nodes, Instances, Merged };

struct Scattering {
  std::vector<SpotValue> spots;
  /// No later spot has a rank below this.
  double density;
};

}  // namespace

template <>
struct Record<Scattering> {
  static constexpr const char* name = "_Scattering";
  static constexpr std::tuple members{Member{"spots", &Scattering::spots}, Member{"density", &Scattering::density}};
};

template <>
struct Enumeration<Copies> {
  static constexpr const char* name = "Copies";
  static constexpr std::array cases{"Nodes", "Instances", "Merged"};
};

namespace {

/// The mesh's own normal, colour and UVs at a point.
struct Shading {
  Vec3 normal;
  Color color{1, 1, 1, 1};
  Vec2 uv{0};
};

Shading shading_at(const ScatterGround::Piece& piece, const Vec3& position, bool is_masked) {
  const Mesh& mesh = piece.patch->source->mesh();
  const Triangle& corners = mesh.triangles[piece.triangle];
  Shading shading{piece.normal};
  const bool is_flat = mesh.normals.empty() || (mesh.normals[corners[0]] == mesh.normals[corners[1]] &&
                                                mesh.normals[corners[0]] == mesh.normals[corners[2]]);
  if (is_flat && !is_masked) return shading;
  const glm::vec2 w = closest_point(piece.patch->corners(piece.triangle), position).weights;
  const auto blend = [&](const auto& values) {
    return values[corners[0]] * (1 - w.x - w.y) + values[corners[1]] * w.x + values[corners[2]] * w.y;
  };
  if (!is_flat) {
    const Vec3 smooth = glm::normalize(Vec3(blend(mesh.normals)) * glm::inverse(Mat3(piece.patch->transform)));
    if (glm::dot(smooth, piece.normal) > 0) shading.normal = smooth;
  }
  if (!mesh.uvs.empty()) shading.uv = blend(mesh.uvs);
  if (!mesh.colors.empty()) {
    const glm::vec4 color = blend(mesh.colors);
    shading.color = {color.r, color.g, color.b, color.a};
  }
  return shading;
}

struct Wish {
  Interval slopes;
  std::optional<Bounds> box;
  std::optional<ClassValue> avoided;
};

/// What is locked keeps its points until they are ranked, so that a lock moves no others.
ScatterGround ground_of(RunContext& run, const Body& body, const Wish& wish) {
  if (wish.box && !is_finite(wish.box->size())) fail("the corners of `within` must be finite");
  const auto is_avoided = [&](ObjectId id) { return run.known_class(id).descends_from(&wish.avoided->info); };
  ScatterGround ground;
  for (const auto& patch : body.patches) {
    if (patch->is_point || (wish.box && box_distance(*wish.box, patch->box) > 0)) continue;
    if (wish.avoided && find_holder(run.scene, patch->object, is_avoided) != no_id) continue;
    if (is_drawn(run.scene[patch->object].role)) ground.add(run.scene, *patch, wish.slopes, wish.box);
  }
  return ground;
}

/// A spot that a map weakens gets a higher rank.
std::vector<SpotValue> ranked_spots(RunContext& run, const ScatterGround& ground, double count, Int seed) {
  const auto whole = static_cast<std::size_t>(std::min(count, 1e15));
  const auto points = scatter_points(ground, whole, static_cast<std::uint64_t>(seed), run.budget());
  std::map<ObjectId, std::pair<bool, Masks>> directions;
  std::vector<SpotValue> spots;
  spots.reserve(points.size());
  for (const ScatteredPoint& point : points) {
    const ScatterGround::Piece& piece = ground.pieces[point.piece];
    const ObjectId id = piece.patch->object;
    const auto [entry, is_new] = directions.try_emplace(id);
    if (is_new) entry->second = {run.director.allows_attempt(Change::Paint, id), run.director.masks(id)};
    const auto& [is_open, masks] = entry->second;
    const Shading shading = shading_at(piece, point.position, !masks.empty());
    const double weight = is_open ? masks.at(point.position, shading.color, shading.uv) : 0;
    const double rank = (static_cast<double>(spots.size()) + 0.5) / ground.area;
    spots.push_back({point.position, shading.normal + 0.0, {id}, rank / weight, seed_of(point.key)});
  }
  return spots;
}

/// One mesh of what is copied.
struct Original {
  ModelId model;
  Mat4 transform{1};
  std::string name;
};

std::vector<Original> originals_of(Scene& scene, const Scene& asset) {
  std::vector<Original> originals;
  for (ObjectId id = 0; id < asset.id_count(); ++id) {
    if (asset[id].model == no_id || asset[id].kind == ObjectKind::Part || !is_drawn(asset[id].role)) continue;
    Model model = asset.model(asset.division(id) ? asset.division(id)->whole : asset[id].model);
    for (Surface& surface : model.surfaces) surface.material = scene.intern(asset.material(surface.material));
    const auto placed = asset.placements.find(id);
    for (const Mat4& place : placed == asset.placements.end() ? std::vector{Mat4(1)} : placed->second)
      originals.push_back({scene.intern(model), asset.world_transform(id) * place, asset[id].name});
  }
  if (originals.empty()) fail("the asset has no mesh to copy");
  return originals;
}

ModelId merged_model(Scene& scene, std::span<const Original> originals, std::span<const Mat4> places) {
  std::map<MaterialId, Mesh> meshes;
  for (const Original& original : originals) {
    for (const Surface& surface : scene.model(original.model).surfaces) {
      const Mesh& mesh = surface.geometry->mesh();
      scene.budget().charge(places.size(), mesh.byte_size(), "the merged copies");
      for (const Mat4& place : places) append_mesh(meshes[surface.material], mesh, place * original.transform);
      scene.budget().poll();
    }
  }
  Model model;
  for (auto& [material, mesh] : meshes) model.surfaces.push_back({shape_of(std::move(mesh)), material});
  return scene.intern(model);
}

void add_instances(Scene& scene, ObjectId top, std::span<const Original> originals, std::span<const Mat4> places) {
  for (std::size_t i = 0; i < originals.size(); ++i) {
    scene.budget().charge(places.size(), sizeof(Mat4), "the instances");
    const ObjectId id = originals.size() == 1 ? top
                                              : scene.add(top, {.name = originals[i].name,
                                                                .identity = hash_combine(scene[top].identity, i),
                                                                .is_derived = true});
    scene.set_model(id, originals[i].model);
    std::vector<Mat4>& placements = scene.placements[id];
    placements.reserve(places.size());
    for (const Mat4& place : places) placements.push_back(place * originals[i].transform);
  }
}

/// `copy` has the name and class that each gets.
void add_nodes(Scene& scene, ObjectId top, const Object& copy, std::span<const Original> originals,
               std::span<const Mat4> places) {
  const bool is_single = originals.size() == 1 && originals[0].transform == Mat4(1);
  scene.check_room(places.size() * (is_single ? 1 : 1 + originals.size()));
  for (const Mat4& place : places) {
    Object object = copy;
    object.transform = place;
    object.identity = hash_roughly(scene[top].identity, place[3]);
    object.model = is_single ? originals[0].model : no_id;
    const ObjectId id = scene.add(top, std::move(object));
    for (std::size_t i = 0; !is_single && i < originals.size(); ++i)
      scene.add(id, {.name = originals[i].name,
                     .transform = originals[i].transform,
                     .identity = hash_combine(scene[id].identity, i),
                     .model = originals[i].model,
                     .is_derived = true});
  }
}

Handle add_copies(RunContext& run, Target parent, const ClassInfo& info, std::span<const Original> originals,
                  std::vector<Mat4> places, std::optional<Copies> storage, std::optional<std::string_view> given_name) {
  Scene& scene = run.scene;
  const std::string_view name = given_name.value_or(info.name);
  if (!std::ranges::all_of(places, [](const Mat4& place) { return is_finite(place); }))
    throw Error("the place of a copy is not finite", "look for a division by zero");
  std::erase_if(places, [](const Mat4& place) { return glm::determinant(Mat3(place)) == 0; });
  const Mat4 to_parent = glm::inverse(scene.world_transform(parent.id));
  if (!is_finite(to_parent)) fail("`{}` is scaled to nothing, so no copies can hang from it", parent->name);
  if (storage == Copies::Merged) {
    for (Mat4& place : places) place = to_parent * place;
    return {add_derived(run, parent.id, info, name, places.empty() ? no_id : merged_model(scene, originals, places))};
  }
  if (storage == Copies::Instances) {
    const ObjectId top = add_derived(run, parent.id, info, name, no_id, to_parent);
    if (!places.empty()) add_instances(scene, top, originals, places);
    return {top};
  }
  // A holder that counted as derived would merge its copies when it is saved.
  const std::uint64_t identity = run.streams.new_key(hash_combine(parent->identity, hash_text(name)));
  const ObjectId top = scene.add(parent.id, {.name = "copies", .transform = to_parent, .identity = identity});
  run.director.note_added(top);
  add_nodes(scene, top, {.name = std::string(name), .class_id = run.scene_class(info), .is_derived = true}, originals,
            places);
  return {top};
}

}  // namespace

ObjectId add_derived(RunContext& run, ObjectId parent, const ClassInfo& info, std::string_view name, ModelId model,
                     const Mat4& transform) {
  const std::uint64_t identity = run.streams.new_key(hash_combine(run.scene[parent].identity, hash_text(name)));
  const ObjectId id = run.scene.add(parent, {.name = std::string(name),
                                             .transform = transform,
                                             .identity = identity,
                                             .class_id = run.scene_class(info),
                                             .model = model,
                                             .is_derived = true});
  run.director.note_added(id);
  return id;
}

void add_scatter(Registry& registry) {
  registry.start_topic("Copies");
  registry.add_type<SpotValue>("Spot");
  registry.add_type<Copies>("Copies");
  // The first `count` spots, or else those up to a density.
  registry.add({"_scatter(target, density, count, slopes, within, not_on, seed)"},
               [](RunContext& run, Target target, double density, std::optional<Int> count, const Vec2& slopes,
                  const std::optional<Bounds>& within, std::optional<ClassValue> not_on, Int seed) {
                 const Body body = run.index().body_of(target.id);
                 const ScatterGround ground = ground_of(run, body, {{slopes.x, slopes.y}, within, not_on});
                 const double wanted = count ? static_cast<double>(*count) : density * ground.area + 0.5;
                 return Scattering{ranked_spots(run, ground, wanted, seed), wanted / ground.area};
               });
  registry.add(
      {"random(spot, aspect = 0)", "From 0 to 1, and always the same for that spot and aspect.",
       "let s = scene.add(Ground, rect(1, 1)).scatter(1)[0]; print(s.random(3) == s.random(3));", "true"},
      [](Context&, const SpotValue& spot, Int aspect) {
        return unit_of(hash_combine(static_cast<std::uint64_t>(spot.seed), static_cast<std::uint64_t>(aspect)));
      });
  registry.add({"add_copies(parent, class, shape, places, stored = none, name = none, material = none)",
                "Adds a copy of a shape for each `mat4`, in world space, and gives the object that holds them. They "
                "are `stored` as `Copies.Nodes` unless told: see [Scatter](scatter.md#copies).",
                "len(scene.add_copies(Rock, box(1, 1, 1), [mat4(), translation(vec3(2, 0, 0))]).children)", "2"},
               [](RunContext& run, Target parent, ClassValue kind, const Shape& shape, const std::vector<Mat4>& places,
                  std::optional<Copies> stored, std::optional<std::string_view> name,
                  const std::optional<MaterialValue>& material) {
                 const MaterialId look = material ? intern_material(run.scene, *material) : Scene::default_material;
                 const std::array originals{Original{run.scene.intern(Model{.surfaces = {{shape, look}}})}};
                 return add_copies(run, parent, kind.info, originals, places, stored, name);
               });
  registry.add(
      {"add_asset_copies(parent, class, asset, places, stored = none, name = none)",
       "The same for the meshes of an asset.",
       R"(scene.add_asset_copies(Chair, load("stool.obj"), [translation(vec3(0, 1, 0))]).bounds.max.y)", "1.5"},
      [](RunContext& run, Target parent, ClassValue kind, const Asset& asset, const std::vector<Mat4>& places,
         std::optional<Copies> stored, std::optional<std::string_view> name) {
        return add_copies(run, parent, kind.info, originals_of(run.scene, *asset), places, stored, name);
      });
  // Of one mesh with a material for each shape.
  registry.add({"_add_copies_of(parent, class, shapes, materials, places, stored, name)"},
               [](RunContext& run, Target parent, ClassValue kind, const std::vector<Shape>& shapes,
                  const std::vector<MaterialValue>& materials, const std::vector<Mat4>& places, Copies stored,
                  std::string_view name) {
                 Model model{.name = std::string(name)};
                 for (std::size_t i = 0; i < std::min(shapes.size(), materials.size()); ++i)
                   model.surfaces.push_back({shapes[i], intern_material(run.scene, materials[i])});
                 return add_copies(run, parent, kind.info, std::array{Original{run.scene.intern(model)}}, places,
                                   stored, name);
               });
  registry.having(Effects::None, {"random"});
  registry.having(Effects::ChangesScene, {"_scatter", "_add_copies_of", "add_copies", "add_asset_copies"});
  registry.needing(Insight::Scale, {"add_copies", "add_asset_copies"});
  registry.needing(Insight::Classes, {"_scatter"});
}

}  // namespace pfl
