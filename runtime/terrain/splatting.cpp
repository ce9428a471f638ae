#include "runtime/terrain/splatting.h"

#include <algorithm>
#include <cmath>

#include "runtime/image/sampling.h"
#include "runtime/terrain/lattice.h"

namespace pfl {
namespace {

/// Two neighbouring rows or columns, and the share of the second.
struct Between {
  std::size_t first, second;
  float share;
};

/// Where the middle of each texel along a side lies among so many samples, which reach from end to end.
std::vector<Between> spread(std::size_t texels, std::size_t samples) {
  std::vector<Between> places(texels);
  for (std::size_t i = 0; i < texels; ++i) {
    const double place =
        (static_cast<double>(i) + 0.5) / static_cast<double>(texels) * static_cast<double>(samples - 1);
    const auto first = static_cast<std::size_t>(place);
    places[i] = {first, std::min(first + 1, samples - 1), static_cast<float>(place - std::floor(place))};
  }
  return places;
}

/// The same among the pixels of a tile. `start` and `length` are counted in tiles.
std::vector<Between> repeated(std::size_t texels, std::size_t pixels, double start, double length) {
  std::vector<Between> places(texels);
  for (std::size_t i = 0; i < texels; ++i) {
    const double tiles = start + (static_cast<double>(i) + 0.5) / static_cast<double>(texels) * length;
    const double place = (glm::fract(tiles) + 1) * static_cast<double>(pixels) - 0.5;
    const auto first = static_cast<std::size_t>(place);
    places[i] = {first % pixels, (first + 1) % pixels, static_cast<float>(place - std::floor(place))};
  }
  return places;
}

template <typename T>
T interpolated(const std::vector<T>& values, std::size_t width, const Between& x, const Between& y) {
  const auto along = [&](std::size_t row) {
    return values[row * width + x.first] + (values[row * width + x.second] - values[row * width + x.first]) * x.share;
  };
  const T above = along(y.first);
  return above + (along(y.second) - above) * y.share;
}

/// A texture with no more pixels than the picture has room for, so that it does not alias.
class Tile {
 public:
  Tile(const SplatLayer& layer, const Vec2& origin, const Vec2& extent, ImageSize size, const Budget& budget) {
    const Vec2 room = glm::round(layer.tile / extent * extent_of(size));
    const Vec2 pixels = glm::clamp(room, Vec2(1), extent_of(layer.color.size));
    const ImageSize own{static_cast<std::size_t>(pixels.x), static_cast<std::size_t>(pixels.y)};
    const Picture color = resized(layer.color, own, budget, true);
    const Grid height = resized(layer.height, own, budget, true);
    // By the range before filtering, so that bumps too small to see have no say.
    const auto [low, high] = std::ranges::minmax(layer.height.samples);
    relief = high - low;
    texels_.resize(own.area());
    for (std::size_t i = 0; i < texels_.size(); ++i)
      texels_[i] = {color.samples[4 * i], color.samples[4 * i + 1], color.samples[4 * i + 2],
                    relief > 0 ? (height.samples[i] - low) / relief - 0.5F : 0};
    width_ = own.width;
    columns_ = repeated(size.width, own.width, origin.x / layer.tile.x, extent.x / layer.tile.x);
    rows_ = repeated(size.height, own.height, origin.y / layer.tile.y, extent.y / layer.tile.y);
  }

  /// The colour, and the height from -0.5 to 0.5.
  glm::vec4 at(std::size_t x, std::size_t y) const { return interpolated(texels_, width_, columns_[x], rows_[y]); }

  /// In metres, from its lowest point to its highest.
  float relief;

 private:
  std::vector<glm::vec4> texels_;
  std::size_t width_;
  std::vector<Between> columns_, rows_;
};

/// How much of a layer shows that lies `lead` above what is there. It is 0 without cover and 1 with all, whatever the
/// lead.
float shown(float cover, float lead, float softness) {
  const float t = std::clamp(
      0.5F + ((2 * cover - 1) * (0.5F + softness) + lead * std::min(8 * cover * (1 - cover), 1.0F)) / (2 * softness),
      0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

}  // namespace

Splatted splatted(std::span<const SplatLayer> layers, const Grid& shade, const Vec2& origin, const Vec2& extent,
                  ImageSize size, const Budget& budget) {
  std::vector<Tile> tiles;
  tiles.reserve(layers.size());
  for (const SplatLayer& layer : layers) tiles.emplace_back(layer, origin, extent, size, budget);
  const std::vector<Between> columns = spread(size.width, shade.size.width);
  const std::vector<Between> rows = spread(size.height, shade.size.height);
  Splatted result{Picture(size), Grid(size)};
  for_each_row(budget, size.height, [&](std::size_t y) {
    for (std::size_t x = 0; x < size.width; ++x) {
      const auto value_of = [&](const Grid& map) {
        return interpolated(map.samples, map.size.width, columns[x], rows[y]);
      };
      glm::vec4 texel = tiles[0].at(x, y);
      float height = texel.a * tiles[0].relief;
      for (std::size_t i = 1; i < layers.size(); ++i) {
        const float cover = value_of(layers[i].cover);
        if (cover <= 0) continue;
        const glm::vec4 top = tiles[i].at(x, y);
        const float share = shown(cover, top.a - texel.a, static_cast<float>(layers[i].softness));
        texel += (top - texel) * share;
        height += (top.a * tiles[i].relief - height) * share;
      }
      const float light = value_of(shade);
      for (int channel = 0; channel < 3; ++channel) result.color.at(x, y)[channel] = texel[channel] * light;
      result.color.at(x, y)[3] = 1;
      *result.height.at(x, y) = height;
    }
  });
  return result;
}

}  // namespace pfl
