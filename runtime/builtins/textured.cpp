#include "runtime/builtins/textured.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <tuple>

#include "runtime/base/error.h"

namespace pfl {
namespace {

std::uint8_t to_byte(double fraction) {
  return fraction > 0 ? static_cast<std::uint8_t>(std::lround(std::min(fraction, 1.0) * 255)) : 0;
}

bool has_holes(const Picture& image) {
  for (std::size_t i = 3; i < image.samples.size(); i += 4)
    if (to_byte(image.samples[i]) < 255) return true;
  return false;
}

/// Filtering mixes in the colour of what is transparent, so that gets the mean of the rest, and leaves no dark fringe.
Image8 color_map(const Picture& image, bool with_alpha) {
  Vec4 sum(0);
  for (std::size_t i = 0; with_alpha && i < image.samples.size(); i += 4) {
    const float* pixel = &image.samples[i];
    if (to_byte(pixel[3]) > 0) sum += Vec4(pixel[0], pixel[1], pixel[2], 1);
  }
  const glm::vec3 mean = sum / std::max(sum.w, 1.0);
  Image8 map(image.size, with_alpha ? 4 : 3);
  for (std::size_t i = 0; i < image.size.area(); ++i) {
    const float* pixel = &image.samples[4 * i];
    std::uint8_t* out = &map.samples[map.channels * i];
    if (with_alpha) out[3] = to_byte(pixel[3]);
    for (int c = 0; c < 3; ++c) out[c] = encode_srgb(with_alpha && out[3] == 0 ? mean[c] : pixel[c]);
  }
  return map;
}

Image8 normal_map_of(const Grid& heights, const Vec2& tile) {
  const auto [width, height] = heights.size;
  const Vec2 two_texels = 2.0 * tile / Vec2(width, height);
  Image8 map(heights.size, 3);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      const double right = *heights.at((x + 1) % width, y) - *heights.at((x + width - 1) % width, y);
      const double down = *heights.at(x, (y + 1) % height) - *heights.at(x, (y + height - 1) % height);
      const Vec3 normal = glm::normalize(Vec3(-right / two_texels.x, down / two_texels.y, 1));
      for (int c = 0; c < 3; ++c) map.at(x, y)[c] = to_byte(normal[c] / 2 + 0.5);
    }
  }
  return map;
}

ImageSize common_size(const Grid* first, const Grid* second) {
  const ImageSize a = first ? first->size : ImageSize();
  const ImageSize b = second ? second->size : ImageSize();
  return {std::max(a.width, b.width), std::max(a.height, b.height)};
}

Image8 metallic_roughness_map(const Grid* roughness, const Grid* metallic) {
  Image8 map(common_size(roughness, metallic), 3);
  std::ranges::fill(map.samples, 255);
  for (const auto& [grid, channel] : {std::pair(roughness, 1), std::pair(metallic, 2)})
    for (std::size_t y = 0; grid && y < map.size.height; ++y)
      for (std::size_t x = 0; x < map.size.width; ++x)
        map.at(x, y)[channel] =
            to_byte(*grid->at(x * grid->size.width / map.size.width, y * grid->size.height / map.size.height));
  return map;
}

/// The files of pictures that are still alive.
class Encoder {
 public:
  struct File {
    std::shared_ptr<const StoredImage> image;
    bool has_alpha = false;
  };
  using Source = std::shared_ptr<const void>;

  template <typename Make>
  File encode(std::string_view name, const Source& first, const Source& second, const Vec2& tile, Budget& budget,
              const Make& make) {
    const std::lock_guard lock(mutex_);
    const Key key(name, first.get(), second.get(), tile.x, tile.y);
    if (const auto known = entries_.find(key); known != entries_.end() && known->second.is_alive())
      return known->second.file;
    std::erase_if(entries_, [](const auto& entry) { return !entry.second.is_alive(); });
    budget.poll();
    const Image8 pixels = make();
    const File file{std::make_shared<const StoredImage>(std::string(name), encode_png(pixels)), pixels.channels == 4};
    budget.charge(1, file.image->bytes.size(), "the textures");
    entries_[key] = {first ? first : second, second ? second : first, file};
    return file;
  }

 private:
  using Key = std::tuple<std::string_view, const void*, const void*, double, double>;
  struct Entry {
    std::weak_ptr<const void> first, second;
    File file;

    bool is_alive() const { return !first.expired() && !second.expired(); }
  };

  std::mutex mutex_;
  std::map<Key, Entry> entries_;
};

struct Store {
  std::mutex mutex;
  std::map<MapsKey, std::shared_ptr<const Maps>> maps = {{0, nullptr}};
};

Store& store() {
  static Store kept;
  return kept;
}

}  // namespace

MapsKey key_of(const std::shared_ptr<const Maps>& maps) {
  if (!maps) return 0;
  const std::lock_guard lock(store().mutex);
  for (auto key = static_cast<MapsKey>(bucket_of(*maps));; ++key) {
    const std::shared_ptr<const Maps>& kept = store().maps.try_emplace(key, maps).first->second;
    if (is_alike({.maps = kept}, {.maps = maps})) return key;
  }
}

std::shared_ptr<const Maps> maps_of(MapsKey key) {
  if (key == 0) return nullptr;
  const std::lock_guard lock(store().mutex);
  const auto found = store().maps.find(key);
  if (found == store().maps.end()) fail("this material has the textures of another run");
  return found->second;
}

Maps with_sources(Maps maps, const MapSources& sources, Budget& budget) {
  static Encoder encoder;
  const auto& [color, emissive, height, roughness, metallic] = sources;
  if (color) {
    const Encoder::File file = encoder.encode("color", color, nullptr, Vec2(0), budget,
                                              [&] { return color_map(*sources.color, has_holes(*sources.color)); });
    maps.color = file.image;
    maps.alpha_mode = file.has_alpha ? AlphaMode::Mask : AlphaMode::Opaque;
  }
  if (emissive) {
    const auto make = [&] { return color_map(*sources.emissive, false); };
    maps.emissive = encoder.encode("emissive", emissive, nullptr, Vec2(0), budget, make).image;
  }
  if (height) {
    const auto make = [&] { return normal_map_of(*sources.height, maps.tile); };
    maps.normal = encoder.encode("normal", height, nullptr, maps.tile, budget, make).image;
  }
  if (roughness || metallic) {
    budget.check_room(common_size(roughness.get(), metallic.get()).area(), 3, "the textures");
    const auto make = [&] { return metallic_roughness_map(sources.roughness.get(), sources.metallic.get()); };
    maps.metallic_roughness = encoder.encode("metallic_roughness", roughness, metallic, Vec2(0), budget, make).image;
  }
  return maps;
}

}  // namespace pfl
