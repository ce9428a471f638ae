// The textures of a material that no file has given it.
#pragma once

#include <memory>
#include <string>

#include "runtime/scene/details.h"

namespace pfl {

/// A PNG or JPEG file.
struct StoredImage {
  std::string name, bytes;
};

/// With glTF's meaning of each channel. All use the first set of UVs.
struct Maps {
  std::shared_ptr<const StoredImage> color, metallic_roughness, normal, emissive, occlusion;
  /// How much of the UVs one copy of an image covers. Generated meshes have UVs in metres.
  Vec2 tile{1};
  /// Whether they were baked for UVs that `refinish` gives. None of the origin's textures of these five kinds then
  /// applies, and their alpha decides the alpha mode.
  bool is_atlas = false;
  AlphaMode alpha_mode = AlphaMode::Opaque;
  /// Of a material that lies on top of other surfaces, and is no surface itself.
  bool is_overlay = false;
};

}  // namespace pfl
