// The masks of painted effects as files, for the shaders of an engine.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/scene/scene.h"

namespace pfl {

struct MaskFile {
  /// `MATERIAL.EFFECT.png` or `MATERIAL.EFFECT.VARIANT.png`, safe on every file system, and unique.
  std::string name;
  /// They live as long as the scene.
  std::string_view bytes;
};

/// Of the materials that objects wear, and of their variants.
std::vector<MaskFile> mask_files(const Scene& scene);

}  // namespace pfl
