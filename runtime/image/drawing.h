// Rectangles and text on an RGB or RGBA image. What falls outside the image is left out.
#pragma once

#include <array>
#include <string_view>

#include "runtime/image/image.h"

namespace pfl {

struct Rectangle {
  std::size_t x = 0, y = 0;
  ImageSize size;
};

void fill(Image8& image, const Rectangle& area, const std::array<std::uint8_t, 3>& color, float opacity = 1);

/// Well-formed UTF-8, in the font that is part of the program.
class Lettering {
 public:
  /// From the top of the tallest letters to the bottom of the deepest, in pixels.
  explicit Lettering(float height) : height_(height) {}

  std::size_t width_of(std::string_view text) const;
  /// From the left of the area, and in the middle of its height. What does not fit is cut off.
  void draw(Image8& image, const Rectangle& area, std::string_view text,
            const std::array<std::uint8_t, 3>& color) const;

 private:
  float height_;
};

}  // namespace pfl
