// Looking values up in grids and images, changing their size, and turning them into whole numbers and back.
#pragma once

#include "runtime/image/pictures.h"
#include "runtime/image/texture.h"

namespace pfl {

/// Bilinear. Outside the unit square there is 0, unless the picture wraps.
float sample(const Grid& grid, Vec2 uv, bool wraps = false);
/// Likewise. What is transparent lends its neighbours no colour.
glm::vec4 sample(const Picture& image, Vec2 uv, bool wraps = false);

/// A side that shrinks takes the mean of what each pixel covers, and one that grows is interpolated.
Grid resized(const Grid& grid, ImageSize size, const Budget& budget, bool wraps = false);
Picture resized(const Picture& image, ImageSize size, const Budget& budget, bool wraps = false);

/// RGBA, clamped.
Image8 encoded(const Picture& image, Encoding encoding = Encoding::Srgb);
/// Grey, clamped.
Image16 encoded(const Grid& grid);
/// Of RGBA.
Picture decoded(const Image16& image, Encoding encoding);
/// The mean of red, green and blue as they are stored.
Grid decoded_grid(const Image16& image);

}  // namespace pfl
