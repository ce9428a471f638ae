// The textures of a material that no file has given it.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "runtime/scene/details.h"

namespace pfl {

/// A PNG or JPEG file.
struct StoredImage {
  std::string name, bytes;
};

/// What a surface wears when a viewer is switched to that name.
struct Variant {
  std::string name;
  /// If it is no atlas and the surface was refinished, its textures read the UVs from before.
  Material material;
};

/// With glTF's meaning of each channel. All use the first set of UVs.
struct Maps {
  std::shared_ptr<const StoredImage> color, metallic_roughness, normal, emissive, occlusion;
  /// How much of the UVs one copy of an image covers. Generated meshes have UVs in metres.
  Vec2 tile{1};
  /// Whether they were baked for UVs that `refinish` gives. The origin's colour, metallic-roughness and normal
  /// textures then never apply, and its others read the UVs from before.
  bool is_atlas = false;
  AlphaMode alpha_mode = AlphaMode::Opaque;
  /// Of a material that lies on top of other surfaces, and is no surface itself.
  bool is_overlay = false;
  /// How much each effect covers, in grey on the same UVs, and named after it.
  std::vector<std::shared_ptr<const StoredImage>> masks;
  std::vector<Variant> variants;

  std::array<std::shared_ptr<const StoredImage>, 5> images() const {
    return {color, metallic_roughness, normal, emissive, occlusion};
  }
  /// Nothing if the origin's still holds.
  std::optional<AlphaMode> decided_alpha_mode() const;
};

/// Stands for the first set of UVs that a geometry had before `refinish` gave it new ones.
constexpr std::size_t former_uv_set = SIZE_MAX;

/// Like `==`, but compares maps by their content.
bool is_alike(const Material& a, const Material& b);
/// Equal for maps that are alike. It reads only the end of each image.
std::uint64_t bucket_of(const Maps& maps);
/// Puts the maps in the place of the origin's textures. They must outlive the details.
void apply_maps(const Maps& maps, MaterialDetails& details);

}  // namespace pfl
