// The textures of a file's materials, and what else only a picture needs of its entries.
#include <algorithm>
#include <cmath>

#include "runtime/io/context.h"
#include "runtime/io/gltf/file.h"
#include "runtime/io/gltf/references.h"
#include "runtime/io/gltf/texture_use.h"

namespace pfl::gltf {
namespace {

/// The first that can be decoded, or else the first that is there, or `no_id`.
Index image_of(const File& file, const Json& texture) {
  Index first = no_id;
  for (const Json* holder :
       {&texture["extensions"][webp_extension], &texture, &texture["extensions"]["KHR_texture_basisu"]}) {
    const Index image = index_in(*holder, "source");
    if (image >= file.images.size()) continue;
    if (image_size(file.images[image].bytes)) return image;
    if (first == no_id) first = image;
  }
  return first;
}

const Json& texture_of(const File& file, const Json& use) {
  const auto textures = file.json["textures"].items();
  const std::size_t index = use.size("index");
  if (index >= textures.size()) fail("there is no texture {}", index);
  return textures[index];
}

Sampling read_sampling(const Json& sampler) {
  const auto wrap = [&](std::string_view key) {
    const std::size_t mode = sampler.size(key, 0);
    return mode == clamp_to_edge ? Wrap::Clamp : mode == mirrored_repeat ? Wrap::Mirror : Wrap::Repeat;
  };
  return {wrap("wrapS"), wrap("wrapT"), sampler.size("magFilter", 0) == nearest_filter};
}

std::optional<TextureUse> read_use(const File& file, const Json& entry) {
  if (!entry.is_object()) return {};
  const Json& texture = texture_of(file, entry);
  const Index index = image_of(file, texture);
  if (index == no_id) return {};
  const Image& image = file.images[index];
  TextureUse use{.image = image.bytes,
                 .name = image.file_name.empty() ? fmt::format("images[{}] of {}", index, file.name) : image.file_name,
                 .uv_set = uv_set_of(entry)};
  if (texture.has("sampler")) use.sampling = read_sampling(file.entry("samplers", texture.size("sampler")));
  const UvTransform transform = uv_transform_of(entry);
  use.uv_turn = glm::mat2(transform.along_u * transform.scale.x, transform.along_v * transform.scale.y);
  use.uv_offset = transform.offset;
  return use;
}

void add_names(const File& file, const Json& use, std::vector<std::string>& names) {
  if (!use.has("index")) return;
  const auto add = [&](std::string_view name) {
    if (!name.empty() && std::ranges::find(names, name) == names.end()) names.emplace_back(name);
  };
  const Json& texture = texture_of(file, use);
  add(texture.text("name", ""));
  if (const Index image = image_of(file, texture); image != no_id) {
    add(file.entry("images", image).text("name", ""));
    add(file.images[image].file_name);
  }
}

MaterialDetails read_details(const File& file, const Json& entry) {
  const Json& extensions = entry["extensions"];
  const Json& pbr = entry["pbrMetallicRoughness"];
  const Json& glossy = extensions[glossiness_extension];
  const Json& transmission = extensions["KHR_materials_transmission"];
  const Json& color = glossy.is_object() ? glossy["diffuseTexture"] : pbr["baseColorTexture"];
  const std::string_view mode = entry.text("alphaMode", "");
  MaterialDetails details{
      .color = read_use(file, color),
      .emissive = read_use(file, entry["emissiveTexture"]),
      .metallic_roughness = glossy.is_object() ? std::nullopt : read_use(file, pbr["metallicRoughnessTexture"]),
      .normal = read_use(file, entry["normalTexture"]),
      .transmission_map = read_use(file, transmission["transmissionTexture"]),
      .alpha_mode = mode == "MASK"    ? AlphaMode::Mask
                    : mode == "BLEND" ? AlphaMode::Blend
                                      : AlphaMode::Opaque,
      .alpha_cutoff = entry.number("alphaCutoff", 0.5),
      .normal_scale = entry["normalTexture"].number("scale", 1),
      .transmission = transmission.number("transmissionFactor", 0),
      .is_unlit = extensions.has("KHR_materials_unlit")};
  add_names(file, color, details.texture_names);
  visit_texture_uses(entry, [&](const Json& use) { add_names(file, use, details.texture_names); });
  return details;
}

}  // namespace

MaterialDetails File::material_details(Index material) const {
  return within(name, [&] {
    return within("materials", material, [&] { return read_details(*this, entry("materials", material)); });
  });
}

std::optional<double> File::orthographic_height(Index camera) const {
  const Json& lens = entry("cameras", camera)["orthographic"];
  const double ratio = 2 * std::abs(lens["ymag"].as_number().value_or(0)) / lens["zfar"].as_number().value_or(0);
  return ratio > 0 && std::isfinite(ratio) ? std::optional(ratio) : std::nullopt;
}

}  // namespace pfl::gltf
