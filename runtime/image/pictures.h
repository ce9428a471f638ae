// The pictures that scripts compute with: grids of numbers, and images in linear light.
#pragma once

#include "runtime/image/image.h"

namespace pfl {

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
