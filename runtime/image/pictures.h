// The pictures that scripts compute with: grids of numbers, and images in linear light.
#pragma once

#include "runtime/image/image.h"
#include "runtime/math/vectors.h"

namespace pfl {

inline Vec2 extent_of(ImageSize size) { return {static_cast<double>(size.width), static_cast<double>(size.height)}; }

/// One channel. The middle of the first sample is at (0.5 / width, 0.5 / height), and v runs downwards.
struct Grid : Raster<float> {
  Grid() = default;
  explicit Grid(ImageSize extent) : Raster(extent, 1) {}
};

/// Likewise, with red, green, blue and alpha, which is not premultiplied.
struct Picture : Raster<float> {
  Picture() = default;
  explicit Picture(ImageSize extent) : Raster(extent, 4) {}
};

}  // namespace pfl
