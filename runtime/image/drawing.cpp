#include "runtime/image/drawing.h"

#include <algorithm>
#include <cmath>

#include <stb/stb_truetype.h>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/image/fonts.h"

namespace pfl {
namespace {

const stbtt_fontinfo& font() {
  static const stbtt_fontinfo info = [] {
    stbtt_fontinfo read{};
    if (!stbtt_InitFont(&read, reinterpret_cast<const unsigned char*>(embedded_font().data()), 0))
      throw InternalError("the embedded font is damaged");
    return read;
  }();
  return info;
}

float advance_of(int character) {
  int advance = 0;
  stbtt_GetCodepointHMetrics(&font(), character, &advance, nullptr);
  return static_cast<float>(advance);
}

void blend(Image8& image, std::size_t x, std::size_t y, const std::array<std::uint8_t, 3>& color, float opacity) {
  if (x >= image.size.width || y >= image.size.height) return;
  std::uint8_t* pixel = image.at(x, y);
  for (std::size_t c = 0; c < 3; ++c)
    pixel[c] = std::lround(std::lerp(static_cast<float>(pixel[c]), static_cast<float>(color[c]), opacity));
}

}  // namespace

void fill(Image8& image, const Rectangle& area, const std::array<std::uint8_t, 3>& color, float opacity) {
  for (std::size_t y = 0; y < area.size.height; ++y)
    for (std::size_t x = 0; x < area.size.width; ++x) blend(image, area.x + x, area.y + y, color, opacity);
}

std::size_t Lettering::width_of(std::string_view text) const {
  float width = 0;
  while (!text.empty()) width += advance_of(static_cast<int>(take_character(text)));
  return static_cast<std::size_t>(std::ceil(width * stbtt_ScaleForPixelHeight(&font(), height_)));
}

void Lettering::draw(Image8& image, const Rectangle& area, std::string_view text,
                     const std::array<std::uint8_t, 3>& color) const {
  const float scale = stbtt_ScaleForPixelHeight(&font(), height_);
  int ascent = 0;
  stbtt_GetFontVMetrics(&font(), &ascent, nullptr, nullptr);
  const auto baseline =
      std::lround((static_cast<float>(area.size.height) - height_) / 2 + static_cast<float>(ascent) * scale);
  for (float pen = 0; !text.empty() && pen < static_cast<float>(area.size.width);) {
    const auto character = static_cast<int>(take_character(text));
    const float shift = pen - std::floor(pen);
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
    stbtt_GetCodepointBitmapBoxSubpixel(&font(), character, scale, scale, shift, 0, &left, &top, &right, &bottom);
    const int width = right - left;
    Image8 glyph({static_cast<std::size_t>(width), static_cast<std::size_t>(bottom - top)}, 1);
    stbtt_MakeCodepointBitmapSubpixel(&font(), glyph.samples.data(), width, bottom - top, width, scale, scale, shift, 0,
                                      character);
    for (std::size_t i = 0; i < glyph.samples.size(); ++i) {
      // Left of the area or above it, these wrap around and are too large.
      const std::size_t x = static_cast<std::size_t>(pen) + left + i % glyph.size.width;
      const std::size_t y = baseline + top + i / glyph.size.width;
      if (x < area.size.width && y < area.size.height)
        blend(image, area.x + x, area.y + y, color, static_cast<float>(glyph.samples[i]) / 255);
    }
    pen += advance_of(character) * scale;
  }
}

}  // namespace pfl
