// Paint that waits to be baked. All the layers of a run are baked together, when the script has ended.
#pragma once

#include <string>
#include <vector>

#include "runtime/surface/survey.h"
#include "runtime/value/cells.h"

namespace pfl {

/// From 0 to 1, at a point in the world with its vertex colour and its own UVs. Safe on several threads.
using Mask = std::function<double(const Vec3& position, const Color& vertex_color, const Vec2& uv)>;

struct Layer {
  /// A frozen `fn(SurfacePoint) -> Paint`.
  Closure* painter = nullptr;
  /// It goes on the own models of these, as they are at the bake.
  std::vector<ObjectId> objects;
  /// Empty for all their surfaces.
  SourceTest covers;
  /// Of the effect, such as "moss".
  std::string name;
  /// For `distance` and `runoff`. Layers with the same key, which is not 0, have the same sources.
  SourceTest sources;
  std::uint64_t sources_key = 0;
  double reach = 0;
  /// Multiply its cover.
  double strength = 1;
  Mask mask;
  std::uint64_t key = 0;
};

struct BakeOptions {
  /// Texels to the metre, where the budget allows.
  double density = 128;
  /// Of all atlases together, in millions of texels.
  double texel_budget = 24;
  /// Whether to keep an image of each effect's cover, for the shaders of an engine.
  bool keeps_masks = false;
};

}  // namespace pfl
