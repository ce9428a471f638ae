// The textures of a material's `Maps`, and the entries that they need: each image, sampler and texture once.
#pragma once

#include <map>

#include "runtime/io/gltf/draft.h"
#include "runtime/scene/maps.h"

namespace pfl::gltf {

class MapsWriter {
 public:
  explicit MapsWriter(Draft& draft) : draft_(draft) {}

  /// Erases what the maps take the place of. `material` is what the entry has been patched to.
  static void make_room(Json& entry, const Material& material);
  /// With `is_tiled`, the UVs count in tiles already.
  void add(Json& entry, const Material& material, bool is_tiled);

 private:
  Index texture_of(const StoredImage& image, bool is_clamped);

  Draft& draft_;
  std::map<std::string_view, Index> images_;
  std::map<bool, Index> samplers_;
  std::map<std::pair<Index, bool>, Index> textures_;
};

/// Makes the textures that read the first set of UVs read another.
void move_first_uvs(Json& material, std::size_t set);
/// By an earlier run, so that its meshes have lost their first UVs and their vertex colours.
bool was_baked(const Material& material);
bool is_overlay_material(const Json& material);

}  // namespace pfl::gltf
