// One picture of a terrain from textures that repeat, each laid over the ones before as far as a map says.
#pragma once

#include <span>

#include "runtime/image/pictures.h"
#include "runtime/math/vectors.h"

namespace pfl {

struct SplatLayer {
  /// From 0 to 1. Its first and last samples lie on the terrain's borders.
  const Grid& cover;
  const Picture& color;
  /// In metres. Where the cover is partial, the higher of two textures shows.
  const Grid& height;
  Vec2 tile;
  /// Near 0 each texel shows one texture, and near 1 they fade into each other.
  double softness;
};

struct Splatted {
  Picture color;
  Grid height;
};

/// `extent` is the terrain's, in metres, and `origin` is where it starts among the repeats. The first layer lies
/// everywhere. `shade` has the samples of the covers, and multiplies the colour.
Splatted splatted(std::span<const SplatLayer> layers, const Grid& shade, const Vec2& origin, const Vec2& extent,
                  ImageSize size, const Budget& budget);

}  // namespace pfl
