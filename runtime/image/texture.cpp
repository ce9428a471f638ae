#include "runtime/image/texture.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/math/portable.h"

namespace pfl {
namespace {

/// Fine enough that the darkest codes of sRGB stay apart.
constexpr unsigned linear_steps = 16383;

struct Codes {
  std::array<float, 256> to_float{};
  std::array<std::uint16_t, 256> to_step{};
  std::array<std::uint8_t, linear_steps + 1> from_step{};

  explicit Codes(Encoding encoding) {
    const auto linear = [&](double code) {
      return encoding == Encoding::Srgb ? portable::srgb_to_linear(code / 255) : code / 255;
    };
    unsigned step = 0;
    for (unsigned code = 0; code < 256; ++code) {
      to_float[code] = static_cast<float>(linear(code));
      to_step[code] = static_cast<std::uint16_t>(std::lround(linear(code) * linear_steps));
      const double end = linear(code + 0.5) * linear_steps;
      while (step <= linear_steps && step < end) from_step[step++] = static_cast<std::uint8_t>(code);
    }
  }
};

const Codes& codes_of(Encoding encoding) {
  static const std::array<Codes, 2> codes = {Codes(Encoding::Srgb), Codes(Encoding::Linear)};
  return codes[static_cast<std::size_t>(encoding)];
}

int floor_to_int(float value) {
  const int truncated = static_cast<int>(value);
  return truncated - static_cast<int>(value < static_cast<float>(truncated));
}

/// Brings a coordinate into 0..1.
inline float wrapped(float coordinate, Wrap wrap) {
  constexpr float largest_with_fraction = 1 << 23;
  if (wrap == Wrap::Clamp) return as_share(coordinate);
  if (!(std::abs(coordinate) < largest_with_fraction)) return 0;
  const int whole = floor_to_int(coordinate);
  const float fraction = coordinate - static_cast<float>(whole);
  return wrap == Wrap::Mirror && whole % 2 != 0 ? 1 - fraction : fraction;
}

/// The two pixels around a wrapped coordinate, and the weight of the second.
struct Span {
  std::size_t first, second;
  float weight;
};

inline Span span_at(float coordinate, std::size_t length, Wrap wrap) {
  const int last = static_cast<int>(length) - 1;
  const float position = coordinate * static_cast<float>(length) - 0.5F;
  const int first = floor_to_int(position);
  const bool repeats = wrap == Wrap::Repeat;
  return {static_cast<std::size_t>(first >= 0 ? first
                                   : repeats  ? last
                                              : 0),
          static_cast<std::size_t>(first < last ? first + 1
                                   : repeats    ? 0
                                                : last),
          position - static_cast<float>(first)};
}

}  // namespace

float decode_srgb(std::uint8_t encoded) { return codes_of(Encoding::Srgb).to_float[encoded]; }

std::uint8_t encode_srgb(float linear) {
  return codes_of(Encoding::Srgb).from_step[floor_to_int(as_share(linear) * linear_steps + 0.5F)];
}

Texture::Texture(Image8 image, Encoding encoding, std::size_t longest_side) : encoding_(encoding) {
  for (std::size_t i = 3; i < image.samples.size() && !has_alpha_; i += 4) has_alpha_ = image.samples[i] != 255;
  while (std::max(image.size.width, image.size.height) > longest_side) image = halved(image);
  levels_.push_back(std::move(image));
}

void Texture::add_mipmaps() {
  while (levels_.back().size.area() > 1) levels_.push_back(halved(levels_.back()));
}

Image8 Texture::halved(const Image8& image) const {
  const Codes& codes = codes_of(encoding_);
  const auto [width, height] = image.size;
  Image8 half({(width + 1) / 2, (height + 1) / 2}, 4);
  for (std::size_t y = 0; y < half.size.height; ++y) {
    const std::uint8_t* upper = image.at(0, 2 * y);
    const std::uint8_t* lower = image.at(0, std::min(2 * y + 1, height - 1));
    std::uint8_t* out = half.at(0, y);
    for (std::size_t x = 0; x < half.size.width; ++x, out += 4) {
      const std::size_t left = 8 * x;
      const std::size_t right = 4 * std::min(2 * x + 1, width - 1);
      const std::array<const std::uint8_t*, 4> pixels = {upper + left, upper + right, lower + left, lower + right};
      const unsigned alpha = pixels[0][3] + pixels[1][3] + pixels[2][3] + pixels[3][3];
      // The colour of a clear pixel is arbitrary, and must not darken the edge of a leaf.
      const bool is_weighted = alpha != 0 && alpha != 4 * 255 && encoding_ == Encoding::Srgb;
      for (int c = 0; c < 3; ++c) {
        unsigned sum = 0;
        for (const std::uint8_t* pixel : pixels) sum += codes.to_step[pixel[c]] * (is_weighted ? pixel[3] : 1U);
        out[c] = codes.from_step[is_weighted ? sum / alpha : (sum + 2) / 4];
      }
      out[3] = static_cast<std::uint8_t>((alpha + 2) / 4);
    }
  }
  return half;
}

glm::vec4 Texture::sample_level(const Image8& level, glm::vec2 uv, const Sampling& sampling, bool is_nearest) const {
  const auto& to_float = codes_of(encoding_).to_float;
  const auto pixel = [&](std::size_t x, std::size_t y) {
    const std::uint8_t* codes = level.at(x, y);
    return glm::vec4(to_float[codes[0]], to_float[codes[1]], to_float[codes[2]],
                     static_cast<float>(codes[3]) * (1.0F / 255));
  };
  const Span x = span_at(uv.x, level.size.width, sampling.wrap_u);
  const Span y = span_at(uv.y, level.size.height, sampling.wrap_v);
  if (is_nearest) return pixel(x.weight < 0.5F ? x.first : x.second, y.weight < 0.5F ? y.first : y.second);
  return glm::mix(glm::mix(pixel(x.first, y.first), pixel(x.second, y.first), x.weight),
                  glm::mix(pixel(x.first, y.second), pixel(x.second, y.second), x.weight), y.weight);
}

float Texture::alpha_at(glm::vec2 uv, const Sampling& sampling) const {
  const auto pixel = [](float coordinate, std::size_t length) {
    return std::min(static_cast<int>(coordinate * static_cast<float>(length)), static_cast<int>(length) - 1);
  };
  const Image8& image = levels_[0];
  return static_cast<float>(image.at(pixel(wrapped(uv.x, sampling.wrap_u), image.size.width),
                                     pixel(wrapped(uv.y, sampling.wrap_v), image.size.height))[3]) /
         255;
}

glm::vec4 Texture::sample(glm::vec2 uv, const Sampling& sampling, float footprint) const {
  uv = {wrapped(uv.x, sampling.wrap_u), wrapped(uv.y, sampling.wrap_v)};
  float pixels = footprint * std::sqrt(static_cast<float>(levels_[0].size.area()));
  if (!(pixels > 1)) return sample_level(levels_[0], uv, sampling, sampling.is_nearest);
  std::size_t level = 0;
  for (; pixels >= 2 && level + 1 < levels_.size(); ++level) pixels /= 2;
  const glm::vec4 finer = sample_level(levels_[level], uv, sampling, false);
  if (level + 1 == levels_.size()) return finer;
  return glm::mix(finer, sample_level(levels_[level + 1], uv, sampling, false), pixels - 1);
}

}  // namespace pfl
