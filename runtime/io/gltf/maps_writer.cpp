#include "runtime/io/gltf/maps_writer.h"

#include <algorithm>

#include "runtime/io/gltf/appearance.h"
#include "runtime/io/gltf/tags.h"
#include "runtime/io/gltf/texture_use.h"

namespace pfl::gltf {
namespace {

constexpr std::string_view pbr_key = "pbrMetallicRoughness";

/// A viewer that knows the extension would show it in place of the maps.
void drop_glossiness(Json& entry, const Material& material) {
  const Json glossy = entry["extensions"][glossiness_extension];
  if (glossy.is_null()) return;
  erase_extension(entry, glossiness_extension);
  entry.set(pbr_key, Json::Object());
  patch_material(entry, implicit_material(), material);
  if (glossy.has("diffuseTexture")) entry.edit(pbr_key).set("baseColorTexture", glossy["diffuseTexture"]);
}

void set_alpha_mode(Json& entry, AlphaMode mode) {
  entry.erase("alphaCutoff");
  mode == AlphaMode::Opaque ? entry.erase("alphaMode")
                            : entry.set("alphaMode", mode == AlphaMode::Mask ? "MASK" : "BLEND");
}

}  // namespace

void MapsWriter::make_room(Json& entry, const Material& material) {
  const Maps& maps = *material.maps;
  if (maps.is_atlas || maps.color || maps.metallic_roughness) drop_glossiness(entry, material);
  if (Json* pbr = entry.find(pbr_key)) {
    if (maps.is_atlas || maps.color) pbr->erase("baseColorTexture");
    if (maps.is_atlas || maps.metallic_roughness) pbr->erase("metallicRoughnessTexture");
  }
  if (maps.is_atlas || maps.normal) entry.erase("normalTexture");
  if (maps.emissive) entry.erase("emissiveTexture");
  if (maps.occlusion) entry.erase("occlusionTexture");
  // Its simpler materials are made for the old UVs.
  if (maps.is_atlas) erase_extension(entry, "MSFT_lod");
}

void MapsWriter::add(Json& entry, const Material& material, bool is_tiled) {
  const Maps& maps = *material.maps;
  const auto use_of = [&](const StoredImage& image) {
    Json use = Json::Object{{"index", texture_of(image, maps.is_atlas)}};
    if (maps.tile != Vec2(1) && !is_tiled)
      use.edit("extensions").edit(transform_extension).set("scale", Json::Array{1 / maps.tile.x, 1 / maps.tile.y});
    return use;
  };
  if (maps.color) entry.edit(pbr_key).set("baseColorTexture", use_of(*maps.color));
  if (maps.metallic_roughness) entry.edit(pbr_key).set("metallicRoughnessTexture", use_of(*maps.metallic_roughness));
  if (maps.normal) entry.set("normalTexture", use_of(*maps.normal));
  if (maps.emissive) entry.set("emissiveTexture", use_of(*maps.emissive));
  if (maps.occlusion) entry.set("occlusionTexture", use_of(*maps.occlusion));
  if (const std::optional<AlphaMode> mode = maps.decided_alpha_mode()) {
    set_alpha_mode(entry, *mode == AlphaMode::Opaque && material.color.a < 1 ? AlphaMode::Blend : *mode);
    // An opaque material was read with an alpha of 1, whatever its entry says.
    if (entry[pbr_key]["baseColorFactor"].items().size() == 4)
      entry.edit(pbr_key).edit("baseColorFactor").items()[3] = std::clamp(material.color.a, 0.0, 1.0);
  }
  if (maps.is_overlay) edit_tags(entry).set("overlay", true);
  if (maps.is_atlas && !maps.is_overlay) edit_tags(entry).set("baked", true);
}

Index MapsWriter::texture_of(const StoredImage& image, bool is_clamped) {
  const auto [source, is_new_image] = images_.try_emplace(image.bytes);
  if (is_new_image) {
    Json entry = Json::Object();
    if (!image.name.empty()) entry.set("name", image.name);
    source->second = draft_.add_image(std::move(entry), {image.bytes, image.name.empty() ? "" : image.name + ".png"});
  }
  const auto [sampler, is_new_sampler] = samplers_.try_emplace(is_clamped);
  if (is_new_sampler) {
    Json entry = Json::Object{{"magFilter", linear_filter}, {"minFilter", trilinear_filter}};
    if (is_clamped)
      for (const std::string_view key : {"wrapS", "wrapT"}) entry.set(key, clamp_to_edge);
    sampler->second = draft_.add(Kind::Sampler, std::move(entry));
  }
  const auto [texture, is_new] = textures_.try_emplace({source->second, is_clamped});
  if (is_new)
    texture->second = draft_.add(Kind::Texture, Json::Object{{"sampler", sampler->second}, {"source", source->second}});
  return texture->second;
}

void move_first_uvs(Json& material, std::size_t set) {
  edit_texture_uses(material, [&](Json& use) {
    if (uv_set_of(use) != 0) return;
    use.set("texCoord", set);
    if (use["extensions"].has(transform_extension)) use.edit("extensions").edit(transform_extension).erase("texCoord");
  });
}

bool was_baked(const Material& material) {
  return material.origin &&
         tags_of(file_of(material.origin).entry("materials", material.origin.index))["baked"] == true;
}

bool is_overlay_material(const Json& material) { return tags_of(material)["overlay"] == true; }

}  // namespace pfl::gltf
