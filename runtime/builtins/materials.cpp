// A material is a value: reading one copies it, and assigning it changes one object alone.
#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "runtime/builtins/images.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/textured.h"
#include "runtime/builtins/topics.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/image/sampling.h"
#include "runtime/scene/coats.h"
#include "runtime/scene/details.h"
#include "runtime/scene/measures.h"

namespace pfl {

namespace {

/// A material's own, or white. Equal images have equal keys.
struct ColorTexture {
  ImageValue color;
  Vec2 tile;
  Int key;
};

}  // namespace

template <>
struct Record<ColorTexture> {
  static constexpr const char* name = "_ColorTexture";
  static constexpr std::tuple members{Member{"color", &ColorTexture::color}, Member{"tile", &ColorTexture::tile},
                                      Member{"key", &ColorTexture::key}};
};

namespace {

/// What `MaterialValue::source` holds.
struct Source {
  MaterialId material;
  MapsKey maps;
};

MaterialValue material_value(const Scene& scene, MaterialId id) {
  const Material& material = scene.material(id);
  const Color emissive{material.emissive.r, material.emissive.g, material.emissive.b};
  const auto source = std::bit_cast<Int>(Source{id, key_of(material.maps)});
  return {material.name,         material.color, material.metallic, material.roughness, emissive,
          material.double_sided, source};
}

MaterialValue textured(MaterialValue material, const MapSources& sources, std::optional<Vec2> tile, Budget& budget) {
  const auto is_size = [](double size) { return size >= 1e-6 && size <= 1e9; };
  if (tile && (!is_size(tile->x) || !is_size(tile->y)))
    fail("each side of `tile` must be from 1e-6 to 1e9, not {} by {}", format_float(tile->x), format_float(tile->y));
  auto source = std::bit_cast<Source>(material.source);
  Maps maps = source.maps == 0 ? Maps() : *maps_of(source.maps);
  maps.tile = tile.value_or(maps.tile);
  maps = with_sources(std::move(maps), sources, budget);
  if (std::ranges::all_of(maps.images(), std::logical_not())) return material;
  if (maps.alpha_mode == AlphaMode::Mask && material.color.a < 1) maps.alpha_mode = AlphaMode::Blend;
  source.maps = key_of(std::make_shared<const Maps>(std::move(maps)));
  material.source = std::bit_cast<Int>(source);
  if (sources.roughness) material.roughness = 1;
  if (sources.metallic) material.metallic = 1;
  Color& glow = material.emissive;
  if (sources.emissive && glow.r == 0 && glow.g == 0 && glow.b == 0) glow = {1, 1, 1};
  return material;
}

void add_textured(Registry& registry) {
  using MaybeImage = const std::optional<ImageValue>&;
  using MaybeGrid = const std::optional<GridValue>&;
  registry.add(
      {"textured(material, color = none, height = none, roughness = none, metallic = none, tile = none, emissive = "
       "none)",
       "With images that repeat every `tile` of the UVs, which grammars and turtles make metres. `color` multiplies "
       "the material's, and its alpha cuts holes. `height`, in metres, becomes a normal map. The others replace its "
       "values.",
       "textured(Material(), roughness = blank_grid(2, 2, 0.5), tile = vec2(2, 2)).roughness", "1"},
      [](Context& context, const MaterialValue& material, MaybeImage color, MaybeGrid height, MaybeGrid roughness,
         MaybeGrid metallic, std::optional<Vec2> tile, MaybeImage emissive) {
        const MapSources sources{color.value_or(nullptr), emissive.value_or(nullptr), height.value_or(nullptr),
                                 roughness.value_or(nullptr), metallic.value_or(nullptr)};
        return textured(material, sources, tile, context.budget());
      });
}

/// What the script knows by a class stands for a whole thing. What it knows only as an `Object` does not, as a query
/// for `Object` goes on to the meshes below, and would paint them twice.
std::vector<Coat> coats_of(const NativeCall& call, Target object) {
  const bool is_hollow = object->model == no_id || object->kind == ObjectKind::Group;
  return is_hollow && !is_any_object(call.parameters[0]) ? coats_within(object.scene, object.id)
                                                         : own_coats(object.scene, object.id);
}

std::vector<MaterialValue> materials_of(const NativeCall& call, Target object) {
  std::vector<MaterialValue> materials;
  for (const Coat& coat : coats_of(call, object)) materials.push_back(material_value(object.scene, coat.material));
  return materials;
}

std::vector<MaterialValue> materials_or_default(const NativeCall& call, Target object) {
  std::vector<MaterialValue> materials = materials_of(call, object);
  if (materials.empty()) materials.push_back(material_value(object.scene, Scene::default_material));
  return materials;
}

/// Goes `factor` times as far from `old`.
MaterialValue scale_change(const MaterialValue& old, MaterialValue changed, double factor) {
  if (factor == 1) return changed;
  const auto scale = [factor](double from, double& to) { to = from + (to - from) * factor; };
  for (const auto channel : {&Color::r, &Color::g, &Color::b, &Color::a}) {
    scale(old.color.*channel, changed.color.*channel);
    scale(old.emissive.*channel, changed.emissive.*channel);
  }
  scale(old.metallic, changed.metallic);
  scale(old.roughness, changed.roughness);
  return changed;
}

/// `material_at` is given the place of each coat.
template <typename MaterialAt>
void paint(RunContext& run, Target object, const std::vector<Coat>& coats, const MaterialAt& material_at) {
  if (coats.empty()) run.painted_in_vain.insert(object.id);
  std::vector<Coat> allowed;
  for (std::size_t i = 0; i < coats.size(); ++i) {
    const MaterialValue old = material_value(run.scene, coats[i].material);
    for (const Coat::Place& place : coats[i].places) {
      run.painted.insert(place.object);
      if (!run.director.allows(Change::Paint, place.object)) continue;
      const MaterialValue value = scale_change(old, material_at(i), run.director.change_factor(place.object));
      allowed.push_back({.material = intern_material(run.scene, value), .places = {place}});
    }
  }
  apply_coats(run.scene, allowed);
}

}  // namespace

Material material_of(const Scene& scene, const MaterialValue& value) {
  const auto source = std::bit_cast<Source>(value.source);
  Material material = scene.material(source.material);
  material.maps = maps_of(source.maps);
  // Clamped rather than refused, as `roughness += 0.3` should not fail on what was rough already.
  const auto assign = [](double& stored, double given, std::string_view field, double highest = 1) {
    if (std::isnan(given)) fail("the {} of a material cannot be nan", field);
    if (given != stored) stored = std::clamp(given, 0.0, highest);
  };
  for (const auto channel : {&Color::r, &Color::g, &Color::b, &Color::a})
    assign(material.color.*channel, value.color.*channel, "color");
  const Vec3 emissive(value.emissive.r, value.emissive.g, value.emissive.b);
  for (int i = 0; i < 3; ++i) assign(material.emissive[i], emissive[i], "emissive colour", 1e30);
  assign(material.metallic, value.metallic, "metallic value");
  assign(material.roughness, value.roughness, "roughness");
  material.name = value.name;
  material.double_sided = value.double_sided;
  return material;
}

namespace {

/// Within a tenth, over all its surfaces.
bool has_uvs_in_metres(Target object) {
  double in_uvs = 0;
  double in_metres = 0;
  visit_own_meshes(object.scene, object.id, object.scene.world_transform(object.id),
                   [&](const Mesh& mesh, const Mat4& frame) {
                     in_metres += mesh_area(mesh, frame);
                     if (mesh.uvs.empty()) return;
                     for (const auto& [a, b, c] : mesh.triangles)
                       in_uvs += std::abs(wedge(Vec2(mesh.uvs[b] - mesh.uvs[a]), Vec2(mesh.uvs[c] - mesh.uvs[a]))) / 2;
                   });
  return in_uvs > 0.9 * in_metres && in_uvs < 1.1 * in_metres;
}

ColorTexture color_texture(RunContext& run, const MaterialValue& value) {
  const Material material = material_of(run.scene, value);
  const std::optional<TextureUse> use = details_of(material).color;
  const std::optional<Image16> pixels = use ? decode_image16(use->image, run.budget()) : std::nullopt;
  if (!use || !pixels) {
    Picture white({1, 1});
    std::ranges::fill(white.samples, 1.0F);
    return {as_value(std::move(white)), Vec2(1), 0};
  }
  const Vec2 repeats(glm::length(use->uv_turn[0]), glm::length(use->uv_turn[1]));
  return {as_value(decoded(*pixels, Encoding::Srgb)), 1.0 / glm::max(repeats, Vec2(1e-3)),
          static_cast<Int>(hash_text(use->image) >> 1U)};
}

}  // namespace

void add_materials(Registry& registry) {
  registry.start_topic("Materials");
  registry.add_type<MaterialValue>("Material");
  registry.add_type<ColorTexture>("_ColorTexture");
  registry.add({"_has_uvs_in_metres(object)"}, [](Target object) { return has_uvs_in_metres(object); });
  registry.add({"_color_texture(material)"},
               [](RunContext& run, const MaterialValue& material) { return color_texture(run, material); });
  registry.add(
      {R"(Material(color = none, metallic = 0, roughness = 0.8, emissive = none, double_sided = false, name = ""))",
       "A physically based material, with fields of these names. It is white and gives no light unless told.",
       R"(Material(color("#b87333"), metallic = 1).metallic)", "1"},
      [](std::optional<Color> color, double metallic, double roughness, std::optional<Color> emissive,
         bool double_sided, std::string_view name) {
        return MaterialValue{
            std::string(name), color.value_or(Color{1, 1, 1}), metallic, roughness, emissive.value_or(Color{}),
            double_sided,      Scene::default_material};
      });
  add_textured(registry);
  registry
      .add({".material(object)",
            "The first of its `materials`. Assigning replaces them all; assigning to a field changes that field of "
            "each, and keeps their textures.",
            "let a = scene.add(Prop, box(1, 1, 1)); a.material.roughness = 0.2; print(a.material.roughness);", "0.2"},
           [](const NativeCall& call, Target object) { return materials_or_default(call, object)[0]; })
      .stands_for_each_of = "$each_material";
  registry.add({"$each_material(object)"},
               [](const NativeCall& call, Target object) { return materials_or_default(call, object); });
  registry.add({"$each_material=(object, materials)"},
               [](RunContext& run, const NativeCall& call, Target object, const std::vector<MaterialValue>& materials) {
                 // The right side may have changed the object, and with it the number of its materials.
                 std::vector<Coat> coats = coats_of(call, object);
                 coats.resize(std::min(coats.size(), materials.size()));
                 paint(run, object, coats, [&](std::size_t i) { return materials[i]; });
               });
  registry.add({".material=(object, material)"},
               [](RunContext& run, const NativeCall& call, Target object, const MaterialValue& material) {
                 paint(run, object, coats_of(call, object), [&](std::size_t) { return material; });
               });
  registry.add({".materials(object)",
                "Those of its own mesh and its parts. If it has no mesh, and its type is a class other than `Object`, "
                "those of all that it holds.",
                "len(scene.add(Prop, box(1, 1, 1)).materials)", "1"},
               [](const NativeCall& call, Target object) { return materials_of(call, object); });
  registry.add({".materials=(object, materials)"}, [](RunContext& run, const NativeCall& call, Target object,
                                                      const std::vector<MaterialValue>& materials) {
    const std::vector<Coat> coats = coats_of(call, object);
    if (materials.size() != coats.size())
      fail("`{}` has {}, so it cannot be given {}", object->name, counted(coats.size(), "material"), materials.size());
    paint(run, object, coats, [&](std::size_t i) { return materials[i]; });
  });
}

}  // namespace pfl
