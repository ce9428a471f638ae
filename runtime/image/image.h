// Pixels in memory, and the files that they are stored in.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/limits.h"

namespace pfl {

struct ImageSize {
  std::size_t width = 0, height = 0;

  std::size_t area() const { return width * height; }
  bool operator==(const ImageSize&) const = default;
};

/// Rows from the top. The channels are grey, grey and alpha, RGB or RGBA.
template <typename Sample>
struct Raster {
  ImageSize size;
  std::size_t channels = 4;
  std::vector<Sample> samples;

  Raster() = default;
  Raster(ImageSize extent, std::size_t channel_count)
      : size(extent), channels(channel_count), samples(extent.area() * channel_count) {}

  Sample* at(std::size_t x, std::size_t y) { return &samples[(y * size.width + x) * channels]; }
  const Sample* at(std::size_t x, std::size_t y) const { return &samples[(y * size.width + x) * channels]; }
  bool operator==(const Raster&) const = default;
};

/// Clamped to 0..1, and 0 for what is no number.
inline float as_share(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

using Image8 = Raster<std::uint8_t>;
using Image16 = Raster<std::uint16_t>;

/// What the header of a PNG, JPEG or WebP file says. Nothing for other bytes.
std::optional<ImageSize> image_size(std::string_view bytes);

/// RGBA from a PNG, JPEG or WebP file, or nothing if it cannot be decoded. Throws if the budget has no room for it;
/// nothing is charged.
std::optional<Image8> decode_image(std::string_view bytes, const Budget& budget);
/// The same, with all the bits of a 16-bit PNG. Other files are scaled to that range.
std::optional<Image16> decode_image16(std::string_view bytes, const Budget& budget);

std::string encode_png(const Image8& image);
std::string encode_png(const Image16& image);

}  // namespace pfl
