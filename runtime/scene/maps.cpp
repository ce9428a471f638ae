#include "runtime/scene/maps.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "runtime/base/hash.h"

namespace pfl {
namespace {

bool is_same_image(const std::shared_ptr<const StoredImage>& a, const std::shared_ptr<const StoredImage>& b) {
  return a == b || (a && b && a->name == b->name && a->bytes == b->bytes);
}

bool is_alike(const Maps& a, const Maps& b) {
  const auto settings = [](const Maps& m) { return std::tuple(m.tile, m.is_atlas, m.alpha_mode, m.is_overlay); };
  return settings(a) == settings(b) && std::ranges::equal(a.images(), b.images(), is_same_image) &&
         std::ranges::equal(a.masks, b.masks, is_same_image) &&
         std::ranges::equal(a.variants, b.variants, [](const Variant& first, const Variant& second) {
           return first.name == second.name && is_alike(first.material, second.material);
         });
}

}  // namespace

bool is_alike(const Material& a, const Material& b) {
  if (a.maps == b.maps || !a.maps || !b.maps) return a == b;
  Material with_same_maps = a;
  with_same_maps.maps = b.maps;
  return with_same_maps == b && is_alike(*a.maps, *b.maps);
}

std::uint64_t bucket_of(const Maps& maps) {
  // A PNG file ends with checksums of its pixels.
  constexpr std::size_t tail = 32;
  std::uint64_t hash =
      hash_combine(std::bit_cast<std::uint64_t>(maps.tile.x), std::bit_cast<std::uint64_t>(maps.tile.y));
  for (const auto& image : maps.images()) {
    const std::string_view bytes = image ? image->bytes : std::string_view();
    hash = hash_combine(hash + bytes.size(), hash_text(bytes.substr(bytes.size() - std::min(bytes.size(), tail))));
  }
  for (const Variant& variant : maps.variants)
    hash = hash_combine(hash, variant.material.maps ? bucket_of(*variant.material.maps) : 0);
  return hash;
}

void apply_maps(const Maps& maps, MaterialDetails& details) {
  if (maps.is_atlas) {
    details.color = details.metallic_roughness = details.normal = std::nullopt;
    for (std::optional<TextureUse>* use : {&details.emissive, &details.transmission_map})
      if (*use && (*use)->uv_set == 0) (*use)->uv_set = former_uv_set;
  }
  const Wrap wrap = maps.is_atlas ? Wrap::Clamp : Wrap::Repeat;
  const glm::mat2 turn(Vec2(1 / maps.tile.x, 0), Vec2(0, 1 / maps.tile.y));
  const auto put = [&](std::optional<TextureUse>& use, const std::shared_ptr<const StoredImage>& image) {
    if (image) use = TextureUse{.image = image->bytes, .name = image->name, .sampling = {wrap, wrap}, .uv_turn = turn};
  };
  put(details.color, maps.color);
  put(details.metallic_roughness, maps.metallic_roughness);
  put(details.normal, maps.normal);
  put(details.emissive, maps.emissive);
  if (maps.normal) details.normal_scale = 1;
  if (const std::optional<AlphaMode> mode = maps.decided_alpha_mode()) {
    details.alpha_mode = *mode;
    details.alpha_cutoff = MaterialDetails().alpha_cutoff;
  }
}

std::optional<AlphaMode> Maps::decided_alpha_mode() const {
  if (is_overlay && alpha_mode == AlphaMode::Opaque) return AlphaMode::Blend;
  return is_atlas || color || alpha_mode != AlphaMode::Opaque ? std::optional(alpha_mode) : std::nullopt;
}

}  // namespace pfl
