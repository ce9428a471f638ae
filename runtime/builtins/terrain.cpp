// The mechanisms of landscapes: meshes and textures of terrains, and the way back from a ground. What grows where is
// in stdlib/terrain, and what the seasons do to it in stdlib/prelude/wide_seasons.pfl.
#include <algorithm>

#include "runtime/base/hash.h"
#include "runtime/builtins/images.h"
#include "runtime/builtins/spot_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/geometry/proximity.h"
#include "runtime/image/sampling.h"
#include "runtime/math/transform.h"
#include "runtime/math/unit_fraction.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/details.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/maps.h"
#include "runtime/scene/overlay.h"
#include "runtime/spatial/queries.h"
#include "runtime/surface/scatter.h"
#include "runtime/terrain/aerial.h"
#include "runtime/terrain/ground.h"
#include "runtime/terrain/heightmap_scale.h"
#include "runtime/terrain/splatting.h"

namespace pfl {
namespace {

struct PlanValue {
  Vec2 origin, extent;
  double cell;
  Int columns, rows;
  bool is_terrain;
};

struct FieldValue {
  GridValue heights;
  double cell;
};

struct SplatValue {
  GridValue cover;
  ImageValue color;
  GridValue height;
  Vec2 tile;
  double softness;
};

struct SplattedValue {
  ImageValue color;
  GridValue height;
};

}  // namespace

template <>
struct Record<PlanValue> {
  using P = PlanValue;
  static constexpr const char* name = "_GroundPlan";
  static constexpr std::tuple members{Member{"origin", &P::origin}, Member{"extent", &P::extent},
                                      Member{"cell", &P::cell},     Member{"columns", &P::columns},
                                      Member{"rows", &P::rows},     Member{"is_terrain", &P::is_terrain}};
};

template <>
struct Record<FieldValue> {
  static constexpr const char* name = "_HeightField";
  static constexpr std::tuple members{Member{"heights", &FieldValue::heights}, Member{"cell", &FieldValue::cell}};
};

template <>
struct Record<SplatValue> {
  using S = SplatValue;
  static constexpr const char* name = "_Splat";
  static constexpr std::tuple members{Member{"cover", &S::cover}, Member{"color", &S::color},
                                      Member{"height", &S::height}, Member{"tile", &S::tile},
                                      Member{"softness", &S::softness}};
};

template <>
struct Record<SplattedValue> {
  static constexpr const char* name = "_Splatted";
  static constexpr std::tuple members{Member{"color", &SplattedValue::color}, Member{"height", &SplattedValue::height}};
};

namespace {

using Objects = const std::vector<Handle>&;

/// What is drawn within it and is ground by the nearest class that holds it, unlike a tree or snow on that ground.
std::vector<Handle> ground_meshes(const Scene& scene, ObjectId top) {
  std::vector<Handle> meshes;
  for (const ObjectId id : contents_of(scene, top)) {
    if (scene[id].model == no_id || !is_drawn(scene[id].role) || scene.placements.contains(id)) continue;
    const ObjectId classed = classed_holder(scene, id);
    if (classed != no_id && is_standard(scene, classed, {"Ground"})) meshes.push_back({id});
  }
  return meshes;
}

bool is_snow(const Scene& scene, ObjectId id) { return scene[id].is_derived && is_standard(scene, id, {"Snow"}); }

/// Those of the meshes that may be changed, and the meshes of their lower levels of detail.
std::vector<ObjectId> open_at_all_levels(RunContext& run, Objects meshes) {
  const Scene& scene = run.scene;
  std::set<ObjectId> open;
  std::set<ObjectId> holders;
  for (const auto [id] : meshes) {
    if (scene[id].is_removed || !run.director.allows_attempt(Change::Paint, id)) continue;
    open.insert(id);
    for (ObjectId holder = id; holder != no_id; holder = scene[holder].parent) holders.insert(holder);
  }
  for (const auto [owner, follower] : find_attachments(scene)) {
    if (scene[follower].role != Role::LowerDetail || !holders.contains(owner)) continue;
    for (const ObjectId id : contents_of(scene, follower))
      if (scene[id].model != no_id && !is_snow(scene, id) && run.director.allows_attempt(Change::Paint, id))
        open.insert(id);
  }
  return {open.begin(), open.end()};
}

ModelId draped_model(Scene& scene, ObjectId id, const Vec2& origin, MaterialId material) {
  Model model;
  for (const Surface& surface : scene.model(scene[id].model).surfaces)
    if (!surface.geometry->mesh().triangles.empty())
      model.surfaces.push_back({draped(surface.geometry, scene.world_transform(id), origin, scene.budget()), material});
  return model.surfaces.empty() ? no_id : scene.intern(model);
}

/// Each mesh shows itself once more, higher up. So the snow of every level of detail fits that level, and has no
/// cracks.
void add_snow_sheets(RunContext& run, Objects meshes, const Vec2& origin, const MaterialValue& material, double lift) {
  Scene& scene = run.scene;
  const ClassId snow = scene.vocabulary().class_named("std.Snow");
  const MaterialId look = intern_material(scene, material);
  for (const ObjectId id : open_at_all_levels(run, meshes)) {
    for (const ObjectId old : contents_of(scene, id))
      if (scene[old].parent == id && scene[old].role == scene[id].role && is_snow(scene, old))
        run.director.remove_unasked(old);
    const Vec3 up = glm::inverse(Mat3(scene.world_transform(id))) * Vec3(0, lift, 0);
    if (!is_finite(up) || scene[id].model == no_id) continue;
    const ObjectId sheet = scene.add(id, {.name = "Snow",
                                          .transform = translation_matrix(up),
                                          .identity = hash_combine(scene[id].identity, hash_text("Snow")),
                                          .class_id = snow,
                                          .model = draped_model(scene, id, origin, look),
                                          .is_derived = true});
    if (scene[id].role == Role::LowerDetail) scene.set_role(sheet, Role::LowerDetail);
  }
}

/// Copies of some of the triangles that face up, a little above them.
Mesh upper_faces(const Mesh& mesh, double share, bool is_double_sided) {
  const Vec3 lift(0, 0.01 * mesh_bounds(mesh).size().y, 0);
  Mesh faces;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const Corners corners = placed_corners(mesh, Mat4(1), i);
    const double rise = glm::normalize(area_normal(corners)).y;
    if (!(unit_of(hash_point(corners[0])) < share * (2 * (is_double_sided ? std::abs(rise) : rise) - 0.6))) continue;
    const auto first = static_cast<std::uint32_t>(faces.positions.size());
    faces.triangles.push_back({first, first + 1, first + 2});
    for (const std::uint32_t corner : mesh.triangles[i]) {
      faces.positions.push_back(mesh.positions[corner] + lift);
      if (!mesh.uvs.empty()) faces.uvs.push_back(mesh.uvs[corner]);
    }
  }
  return faces;
}

/// The snow is part of the model, so that copies can share it. It keeps the cut-outs of what it lies on.
void dust_with_snow(RunContext& run, Target object, double share, const Color& white) {
  Scene& scene = run.scene;
  if (object->model == no_id || !run.director.allows(Change::Paint, object.id)) return;
  const Model old = scene.model(object->model);
  Model model{.name = old.name};
  for (const Surface& surface : old.surfaces) {
    Material look = scene.material(surface.material);
    if (look.name == "snow") continue;
    model.surfaces.push_back(surface);
    Mesh faces = upper_faces(surface.geometry->mesh(), share, look.double_sided);
    if (faces.triangles.empty()) continue;
    look.name = "snow";
    look.color = white;
    model.surfaces.push_back({shape_of(std::move(faces)), scene.intern(look)});
  }
  if (!model.surfaces.empty()) scene.set_model(object.id, scene.intern(model));
}

SplattedValue splat(Context& context, const std::vector<SplatValue>& values, const GridValue& shade, const Vec2& origin,
                    const Vec2& extent, Int width, Int height) {
  const auto is_length = [](const Vec2& size) { return size.x >= 1e-6 && size.y >= 1e-6 && size.x + size.y <= 2e9; };
  if (values.empty()) fail("a terrain needs at least one layer");
  if (!is_length(extent) || !is_length(glm::abs(origin) + 1.0))
    fail("a terrain must be from 1e-6 to 1e9 m wide, and lie within 1e9 m of the origin");
  std::vector<SplatLayer> layers;
  for (const SplatValue& value : values) {
    if (!is_length(value.tile)) fail("each side of a layer's `tile` must be from 1e-6 to 1e9");
    if (!(value.softness > 0) || value.softness > 1)
      fail("a layer's `softness` must be above 0 and at most 1, not {}", value.softness);
    if (value.cover->size != shade->size) fail("the cover of a layer must have a value for each sample of the terrain");
    layers.push_back({*value.cover, *value.color, *value.height, value.tile, value.softness});
  }
  Splatted made =
      splatted(layers, *shade, origin, extent, checked_picture_size(context, width, height, 4), context.budget());
  return {as_value(std::move(made.color)), as_value(std::move(made.height))};
}

/// Nothing unless it is placed on the first UVs as a script's own texture would be, so that one can take its place.
std::optional<ImageValue> color_map(RunContext& run, const MaterialValue& value) {
  const Material material = material_of(run.scene, value);
  const MaterialDetails details = details_of(material);
  const std::optional<TextureUse>& use = details.color;
  if (!use || details.alpha_mode != AlphaMode::Opaque) return {};
  const bool is_scripts_own = material.maps && material.maps->color;
  if (!is_scripts_own && (use->uv_set != 0 || use->uv_turn != glm::mat2(1) || use->uv_offset != glm::vec2(0)))
    return {};
  const std::optional<Image16> pixels = decode_image16(use->image, run.budget());
  if (!pixels) return {};
  return as_value(decoded(*pixels, Encoding::Srgb));
}

Plan sampled(const Context& context, const PlanValue& plan, std::size_t channels) {
  return {plan.origin, plan.extent, checked_picture_size(context, plan.columns, plan.rows, channels)};
}

void add_making(Registry& registry) {
  registry.add_type<FieldValue>("_HeightField");
  registry.add_type<SplatValue>("_Splat");
  registry.add({"_Splat(cover, color, height, tile, softness)"},
               [](const GridValue& cover, const ImageValue& color, const GridValue& height, const Vec2& tile,
                  double softness) { return SplatValue{cover, color, height, tile, softness}; });
  registry.add_type<SplattedValue>("_Splatted");
  registry.add({"_scaled_heightmap(greys, cell, range)"},
               [](Context& context, const GridValue& greys, std::optional<double> cell, std::optional<Vec2> range) {
                 room_for(context, *greys);
                 Heightmap map = scaled_heightmap(
                     *greys, {cell, range ? std::optional(HeightRange{range->x, range->y}) : std::nullopt});
                 return FieldValue{as_value(std::move(map.heights)), map.cell};
               });
  registry.add({"_add_chunks(ground, heights, cell, chunk, levels, material)"},
               [](RunContext& run, Target ground, const GridValue& heights, double cell, Int chunk, Int levels,
                  const MaterialValue& material) {
                 add_chunks(run.scene, ground.id, *heights, cell,
                            {static_cast<std::size_t>(chunk), static_cast<std::size_t>(levels)},
                            intern_material(run.scene, material));
               });
  registry.add({"_splatted(layers, shade, origin, extent, width, height)"},
               [](Context& context, const std::vector<SplatValue>& layers, const GridValue& shade, const Vec2& origin,
                  const Vec2& extent, Int width,
                  Int height) { return splat(context, layers, shade, origin, extent, width, height); });
}

void add_surveying(Registry& registry) {
  registry.add_type<PlanValue>("_GroundPlan");
  registry.add({"_ground_meshes(object)"}, [](Target object) { return ground_meshes(object.scene, object.id); });
  registry.add({"_plan_of(meshes, cell)"}, [](RunContext& run, Objects meshes, std::optional<double> given) {
    const auto [plan, cell, is_terrain] = plan_of(run.scene, ids_of(meshes), given);
    return PlanValue{
        plan.origin, plan.extent, cell, static_cast<Int>(plan.size.width), static_cast<Int>(plan.size.height),
        is_terrain};
  });
  registry.add({"_heights_from_above(meshes, plan, fills_gaps)"},
               [](RunContext& run, Objects meshes, const PlanValue& plan, bool fills_gaps) {
                 Grid heights = heights_from_above(run.scene, ids_of(meshes), sampled(run, plan, 1));
                 if (fills_gaps) fill_gaps(heights);
                 return as_value(std::move(heights));
               });
  registry.add({"_colors_from_above(meshes, plan)"}, [](RunContext& run, Objects meshes, const PlanValue& plan) {
    return as_value(colors_from_above(run.scene, ids_of(meshes), sampled(run, plan, 4)));
  });
  registry.add({"_color_map(material)"},
               [](RunContext& run, const MaterialValue& material) { return color_map(run, material); });
}

void add_changing(Registry& registry) {
  registry.add({"_drape(meshes, origin, material)"},
               [](RunContext& run, Objects meshes, const Vec2& origin, const MaterialValue& material) {
                 const MaterialId look = intern_material(run.scene, material);
                 for (const ObjectId id : open_at_all_levels(run, meshes))
                   run.scene.set_model(id, draped_model(run.scene, id, origin, look));
               });
  registry.add({"_add_snow_sheets(meshes, origin, material, lift)"},
               [](RunContext& run, Objects meshes, const Vec2& origin, const MaterialValue& material, double lift) {
                 add_snow_sheets(run, meshes, origin, material, lift);
               });
  registry.add({"_dust_with_snow(object, share, white)"},
               [](RunContext& run, Target object, double share, const Color& white) {
                 dust_with_snow(run, object, share, white);
               });
  registry.add({"_model_number(object)"}, [](Target object) { return static_cast<Int>(object->model); });
  registry.add({"_share_model(object, other)"}, [](RunContext& run, Target object, Target other) {
    if (object->model != other->model && run.director.allows(Change::Paint, object.id))
      run.scene.set_model(object.id, other->model);
  });
}

}  // namespace

void add_terrain(Registry& registry) {
  registry.start_topic("Images");
  add_making(registry);
  add_surveying(registry);
  add_changing(registry);
  registry.having(Effects::ChangesScene,
                  {"_add_chunks", "_drape", "_add_snow_sheets", "_dust_with_snow", "_share_model"});
  registry.needing(Insight::Classes, {"_ground_meshes"});
}

}  // namespace pfl
