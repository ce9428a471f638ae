#include "runtime/io/gltf/appearance.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <tiny_gltf.h>

#include "runtime/base/text.h"
#include "runtime/io/context.h"
#include "runtime/io/gltf/references.h"
#include "runtime/io/gltf/texture_use.h"

namespace pfl::gltf {
namespace {

constexpr double degrees_per_radian = 180 / std::numbers::pi;
constexpr std::string_view strength_extension = "KHR_materials_emissive_strength";

/// Checks the types that tinygltf would pass over in silence.
void check_types(const Json& entry, Kind kind) {
  if (kind == Kind::Material) {
    const Json& pbr = entry.object("pbrMetallicRoughness");
    pbr.numbers("baseColorFactor", 4);
    pbr.number("metallicFactor", 0);
    pbr.number("roughnessFactor", 0);
    entry.numbers("emissiveFactor", 3);
    entry.text("alphaMode", "");
    entry.flag("doubleSided");
  } else if (kind == Kind::Camera) {
    const Json& lens = entry.object(entry.text("type"));
    lens.number("znear");
    lens.number("zfar", 0);
  } else {
    const std::string_view type = entry.text("type");
    if (type != "directional" && type != "point" && type != "spot") fail("`{}` is no type of light", printable(type));
    entry.numbers("color", 3);
    entry.number("intensity", 0);
    entry.number("range", 0);
    entry.object("spot").number("innerConeAngle", 0);
    entry["spot"].number("outerConeAngle", 0);
  }
}

/// tinygltf sees only these three arrays, so what it cannot read elsewhere in a file does not matter.
tinygltf::Model typed_view(const Json& root) {
  Json reduced = Json::Object{{"asset", Json::Object{{"version", "2.0"}}}};
  for (const Kind kind : {Kind::Material, Kind::Camera, Kind::Light}) {
    std::size_t index = 0;
    for (Json entry : entries(root, kind)) {
      within(array_name(kind), index++, [&] { check_types(entry, kind); });
      entry.erase("extras");
      entry.erase("extensions");
      if (kind == Kind::Light && !entry.has("spot")) entry.set("spot", Json::Object());
      edit_array_holder(reduced, kind).edit(array_name(kind)).push(std::move(entry));
    }
  }
  tinygltf::Model model;
  if (reduced.members().size() == 1) return model;
  const std::string text = reduced.to_text();
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(), text.size(), ""))
    fail("a material, camera or light is invalid: {}", printable(trim(error)));
  return model;
}

Material read_material(const tinygltf::Material& typed, const Json& entry) {
  const auto& pbr = typed.pbrMetallicRoughness;
  const auto& glow = typed.emissiveFactor;
  Material material{.name = typed.name,
                    .metallic = pbr.metallicFactor,
                    .roughness = pbr.roughnessFactor,
                    .emissive = Vec3(glow[0], glow[1], glow[2]) *
                                entry["extensions"][strength_extension].number("emissiveStrength", 1),
                    .double_sided = typed.doubleSided};
  std::vector<double> color = pbr.baseColorFactor;
  if (const Json& glossy = entry["extensions"][glossiness_extension]; glossy.is_object()) {
    color = glossy.numbers("diffuseFactor", 4);
    material.metallic = 0;
    material.roughness = 1 - glossy.number("glossinessFactor", 1);
  }
  color.resize(4, 1);
  material.color = {color[0], color[1], color[2], typed.alphaMode == "OPAQUE" ? 1 : color[3]};
  return material;
}

Camera read_camera(const tinygltf::Camera& typed, double metres_per_unit) {
  const bool has_perspective = typed.type == "perspective";
  Camera camera{.near = (has_perspective ? typed.perspective.znear : typed.orthographic.znear) * metres_per_unit};
  if (has_perspective) camera.field_of_view = typed.perspective.yfov * degrees_per_radian;
  if (const double far = has_perspective ? typed.perspective.zfar : typed.orthographic.zfar; far > 0)
    camera.far = far * metres_per_unit;
  return camera;
}

Light read_light(const tinygltf::Light& typed, const Json& entry, double metres_per_unit) {
  Light light{.kind = typed.type == "spot"    ? Light::Kind::Spot
                      : typed.type == "point" ? Light::Kind::Point
                                              : Light::Kind::Sun,
              .intensity = typed.intensity,
              .inner_angle = typed.spot.innerConeAngle * degrees_per_radian};
  if (entry["spot"].has("outerConeAngle")) light.outer_angle = typed.spot.outerConeAngle * degrees_per_radian;
  if (!typed.color.empty()) light.color = {typed.color[0], typed.color[1], typed.color[2]};
  if (typed.range > 0) light.range = typed.range * metres_per_unit;
  return light;
}

double finite(double value, std::string_view what) {
  if (!std::isfinite(value)) fail("{} is {}, which a file cannot hold", what, format_float(value));
  return value;
}

double fraction(double value) { return std::clamp(finite(value, "a value of a material or light"), 0.0, 1.0); }

void patch_emission(Json& entry, const Vec3& emissive) {
  const double strength = std::max({1.0, emissive.x, emissive.y, emissive.z});
  const Vec3 factor = emissive / strength;
  entry.set("emissiveFactor", Json::Array{fraction(factor.x), fraction(factor.y), fraction(factor.z)});
  if (strength > 1) {
    entry.edit("extensions").edit(strength_extension).set("emissiveStrength", strength);
  } else {
    erase_extension(entry, strength_extension);
  }
}

}  // namespace

void read_appearance(File& file) {
  const tinygltf::Model typed = typed_view(file.json);
  for (std::size_t i = 0; i < typed.materials.size(); ++i)
    file.materials.push_back(
        within("materials", i, [&] { return read_material(typed.materials[i], file.entry("materials", i)); }));
  for (const tinygltf::Camera& camera : typed.cameras)
    file.cameras.push_back(read_camera(camera, file.metres_per_unit));
  for (std::size_t i = 0; i < typed.lights.size(); ++i)
    file.lights.push_back(read_light(typed.lights[i], entries(file.json, Kind::Light)[i], file.metres_per_unit));
}

void patch_material(Json& entry, const Material& before, const Material& now) {
  const auto set_factor = [&](std::string_view key, Json value) {
    entry.edit("pbrMetallicRoughness").set(key, std::move(value));
  };
  const auto set_glossy_factor = [&](std::string_view key, Json value) {
    if (entry["extensions"].has(glossiness_extension))
      entry.edit("extensions").edit(glossiness_extension).set(key, std::move(value));
  };
  if (now.name != before.name) entry.set("name", now.name);
  if (now.color != before.color) {
    const Json color =
        Json::Array{fraction(now.color.r), fraction(now.color.g), fraction(now.color.b), fraction(now.color.a)};
    set_factor("baseColorFactor", color);
    set_glossy_factor("diffuseFactor", color);
    if (now.color.a < 1 && entry.text("alphaMode", "OPAQUE") == "OPAQUE") entry.set("alphaMode", "BLEND");
  }
  if (now.metallic != before.metallic) set_factor("metallicFactor", fraction(now.metallic));
  if (now.roughness != before.roughness) {
    set_factor("roughnessFactor", fraction(now.roughness));
    set_glossy_factor("glossinessFactor", fraction(1 - now.roughness));
  }
  if (now.emissive != before.emissive) patch_emission(entry, now.emissive);
  if (now.double_sided != before.double_sided) entry.set("doubleSided", now.double_sided);
}

void patch_camera(Json& entry, const Camera& before, const Camera& now, double old_metres_per_unit,
                  double metres_per_unit) {
  const bool is_orthographic = entry.has("orthographic") && now.field_of_view == before.field_of_view && now.far;
  const bool is_near_valid = finite(now.near, "a camera's near distance") > 0 || (is_orthographic && now.near == 0);
  if (!is_near_valid || (now.far && finite(*now.far, "a camera's far distance") <= now.near))
    fail("a camera's near distance must be above 0, and its far distance above that");
  const std::string_view type = is_orthographic ? "orthographic" : "perspective";
  entry.erase(is_orthographic ? "perspective" : "orthographic");
  entry.set("type", type);
  Json& lens = entry.edit(type);
  if (is_orthographic) {
    for (const std::string_view key : {"xmag", "ymag"})
      lens.set(key, lens.number(key) * old_metres_per_unit / metres_per_unit);
  } else if (now.field_of_view != before.field_of_view || !lens.has("yfov")) {
    if (finite(now.field_of_view, "a camera's field of view") <= 0 || now.field_of_view >= 180)
      fail("a camera's field of view must be between 0 and 180 degrees");
    lens.set("yfov", now.field_of_view / degrees_per_radian);
  }
  lens.set("znear", now.near / metres_per_unit);
  now.far ? lens.set("zfar", *now.far / metres_per_unit) : lens.erase("zfar");
}

void patch_light(Json& entry, const Light& light, double metres_per_unit) {
  entry.set("type", light.kind == Light::Kind::Sun    ? "directional"
                    : light.kind == Light::Kind::Spot ? "spot"
                                                      : "point");
  const double excess = std::max({1.0, light.color.r, light.color.g, light.color.b});
  entry.set("color", Json::Array{fraction(light.color.r / excess), fraction(light.color.g / excess),
                                 fraction(light.color.b / excess)});
  entry.set("intensity", std::max(0.0, finite(light.intensity * excess, "a light's intensity")));
  if (light.range && *light.range > 0 && std::isfinite(*light.range) && light.kind != Light::Kind::Sun) {
    entry.set("range", *light.range / metres_per_unit);
  } else {
    entry.erase("range");
  }
  if (light.kind != Light::Kind::Spot) {
    entry.erase("spot");
    return;
  }
  // glTF wants 0 <= inner < outer <= 90 degrees.
  constexpr double gap = 1e-3;
  const double outer = std::clamp(finite(light.outer_angle, "a light's angle"), gap, 90.0);
  const double inner = std::clamp(finite(light.inner_angle, "a light's angle"), 0.0, outer - gap);
  entry.edit("spot").set("innerConeAngle", inner / degrees_per_radian);
  entry.edit("spot").set("outerConeAngle", outer / degrees_per_radian);
}

void erase_extension(Json& entry, std::string_view name) {
  if (!entry["extensions"].has(name)) return;
  entry.edit("extensions").erase(name);
  if (entry["extensions"].members().empty()) entry.erase("extensions");
}

}  // namespace pfl::gltf
