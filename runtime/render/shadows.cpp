#include "runtime/render/shadows.h"

#include "runtime/base/parallel.h"

namespace pfl::rendering {
namespace {

constexpr std::size_t tile_side = 16, lamps_in_tile = 32;
/// Each half of the rays of a pixel at the edge of a shadow.
constexpr std::uint32_t half_rays = 4;
/// So few rays can agree by chance.
constexpr float least_variance = 0.008F;

std::size_t tiles_in(std::size_t pixels) { return (pixels + tile_side - 1) / tile_side; }

/// Whether the single ray of a pixel disagrees with that of the next across or down.
bool is_at_change(const LightMap& map, std::size_t x, std::size_t y) {
  const auto differs = [&](std::size_t column, std::size_t row) {
    return column < map.size().width && row < map.size().height && map.at(column, row).value != map.at(x, y).value &&
           kinship(map.probe(x, y), map.probe(column, row), 1) > 0;
  };
  return differs(x + 1, y) || differs(x, y + 1);
}

/// Marks each pixel that is within `reach` of a marked one.
Image8 widened(Image8 marks, std::size_t reach) {
  const auto [width, height] = marks.size;
  for (const std::size_t step : {std::size_t{1}, width}) {
    Image8 wider(marks.size, 1);
    for (std::size_t i = 0; i < marks.samples.size(); ++i) {
      if (!marks.samples[i]) continue;
      const std::size_t place = step == 1 ? i % width : i / width;
      const std::size_t after = std::min(reach, (step == 1 && width > 1 ? width : height) - 1 - place);
      for (std::size_t j = i - std::min(reach, place) * step; j <= i + after * step; j += step) wider.samples[j] = 1;
    }
    marks = std::move(wider);
  }
  return marks;
}

}  // namespace

Shadows::Shadows(const Lights& lights, const Probes& probes, bool is_fast)
    : lights_(lights),
      tiles_across_(tiles_in(probes.size().width)),
      tile_lamps_(tiles_across_ * tiles_in(probes.size().height)),
      map_(probes, is_fast ? 2 : 1) {
  const Budget& budget = lights.stage.budget();
  if (!lights.lamps.empty())
    parallel_for(budget, tile_lamps_.size(), [&](std::size_t tile) { choose_lamps(tile, probes); });
  const std::size_t stride = map_.stride();
  const auto for_each_surface = [&](const auto& work) {
    parallel_for(budget, map_.size().height, [&](std::size_t y) {
      for (std::size_t x = 0; x < map_.size().width; ++x)
        if (map_.probe(x, y).width > 0) work(x, y);
    });
  };
  for_each_surface([&](std::size_t x, std::size_t y) {
    map_.at(x, y).value = measure(Vec2(x * stride, y * stride), map_.probe(x, y), pixel_order(x, y), 1);
  });
  Image8 changes(map_.size(), 1);
  for_each_surface([&](std::size_t x, std::size_t y) { *changes.at(x, y) = is_at_change(map_, x, y); });
  // Only the penumbra gets more rays. Its faint rim, which they miss, is filled in by smoothing a wider band.
  const Image8 penumbra = widened(std::move(changes), 2 / stride);
  const Image8 band = widened(penumbra, 5 / stride);
  for_each_surface([&](std::size_t x, std::size_t y) {
    LightMap::Reading& reading = map_.at(x, y);
    const std::uint32_t first = pixel_order(x, y) * 2 * half_rays;
    const Probe& probe = map_.probe(x, y);
    const std::uint32_t count = probe.is_lace ? 1 : half_rays;
    if (*penumbra.at(x, y))
      reading = LightMap::Reading::of(measure(Vec2(x * stride, y * stride), probe, first, count),
                                      measure(Vec2(x * stride, y * stride), probe, first + count, count));
    if (*band.at(x, y)) reading.variance += least_variance;
  });
  map_.smooth(budget, is_fast ? 2 : 3, 0);
}

void Shadows::choose_lamps(std::size_t tile, const Probes& probes) {
  const std::size_t left = tile % tiles_across_ * tile_side;
  const std::size_t top = tile / tiles_across_ * tile_side;
  Bounds box;
  for (std::size_t y = top; y < std::min(top + tile_side, probes.size().height); ++y)
    for (std::size_t x = left; x < std::min(left + tile_side, probes.size().width); ++x)
      if (probes.at(x, y).width > 0) box.include(probes.at(x, y).position);
  if (box.is_empty()) box = lights_.stage.subject().bounds;

  std::vector<std::pair<float, const Lamp*>> ranked;
  ranked.reserve(lights_.lamps.size());
  for (const Lamp& lamp : lights_.lamps) {
    const float distance = glm::distance(lamp.position, glm::clamp(lamp.position, vec3(box.min), vec3(box.max)));
    const float fading = lamp.kind == Light::Kind::Sun ? 1 : square(std::max(distance, lamp.radius));
    ranked.emplace_back(-luminance(lamp.intensity) / fading, &lamp);
  }
  const auto kept = ranked.begin() + static_cast<std::ptrdiff_t>(std::min(ranked.size(), lamps_in_tile));
  std::ranges::partial_sort(ranked, kept);
  std::transform(ranked.begin(), kept, std::back_inserter(tile_lamps_[tile]),
                 [](const auto& entry) { return entry.second; });
  std::ranges::sort(tile_lamps_[tile]);
}

std::span<const Lamp* const> Shadows::lamps_at(const Vec2& point) const {
  const auto tile = [](double pixel) { return static_cast<std::size_t>(static_cast<int>(pixel)) / tile_side; };
  return tile_lamps_[tile(point.y) * tiles_across_ + tile(point.x)];
}

vec4 Shadows::measure(const Vec2& point, const Probe& surface, std::uint32_t first, std::uint32_t count) const {
  const Spot spot = surface.spot();
  const auto rays = static_cast<float>(count);
  float sun = 0;
  for (std::uint32_t i = 0; i < count && largest(lights_.sun.light) > 0; ++i)
    sun += lights_.clearness(spot, lights_.sun, stratified_pair(first + i)) / rays;

  const std::span<const Lamp* const> lamps = lamps_at(point);
  vec3 whole(0);
  for (const Lamp* lamp : lamps) whole += lamp->beam_to(spot.position).light_on(spot.normal);
  if (!(luminance(whole) > 0)) return {1, 1, 1, sun};

  // Each lamp gets rays by its share of the light.
  const float light_per_ray = luminance(whole) / rays;
  float due = even_fraction(first / count);
  std::uint32_t cast = 0;
  float clear = 0;
  vec3 arrived(0);
  for (const Lamp* lamp : lamps) {
    const Beam beam = lamp->beam_to(spot.position);
    for (due += luminance(beam.light_on(spot.normal)) / light_per_ray; due >= 1 && cast < count; due -= 1) {
      const float share = lights_.clearness(spot, beam, stratified_pair(scramble(first) + cast++));
      clear += share;
      arrived += beam.light * (share * light_per_ray / luminance(beam.light));
    }
    if (cast == count) break;
  }
  if (clear == static_cast<float>(cast)) return {1, 1, 1, sun};
  return {arrived / glm::max(whole, 1e-4F * largest(whole)), sun};
}

vec4 Shadows::find(const Vec2& point, const Probe& surface) const {
  if (const std::optional<vec4> found = map_.find(point, surface)) return *found;
  // Without noise, as nothing smooths it: always the same few rays.
  return measure(point, surface, 0, 2);
}

}  // namespace pfl::rendering
