#include "runtime/surface/atlas.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/progress.h"

namespace pfl::baking {
namespace {

constexpr std::uint8_t flat_code = 128;

/// 0 for nan.
std::uint8_t code_of(float value) {
  // In halves, which rounds to the nearest without a call.
  return value > 0 ? static_cast<std::uint8_t>((static_cast<int>(std::min(value, 1.0F) * 510) + 1) / 2) : 0;
}

/// What to lay over the old look to get the new one. It is as clear as it can be, so that the old textures stay sharp.
Look overlay_of(const PaintedSpot& spot, const Undercoat& undercoat) {
  const Look& before = spot.before;
  const Look& after = spot.after;
  float alpha = std::max(
      {spot.hiding, std::abs(after.roughness - before.roughness) * 0.6F, std::abs(after.metallic - before.metallic)});
  for (int i = 0; i < 3; ++i) {
    const float change = after.color[i] - before.color[i];
    alpha = std::max(alpha, change < 0 ? -change / before.color[i] : change / std::max(1 - before.color[i], 1e-4F));
  }
  // Where nothing shows, the old look leaves no fringe around what does.
  const float gain = alpha > least_cover ? 1 / alpha : 0;
  Look look{before.color + (after.color - before.color) * gain,
            before.roughness + (after.roughness - before.roughness) * gain,
            before.metallic + (after.metallic - before.metallic) * gain};
  // Gloss does not average: a half-clear mirror still mirrors. So an overlay is never smoother than both looks.
  look.roughness = std::max(look.roughness, std::min(before.roughness, after.roughness));
  // The edge of a leaf is sharper than these texels, and paint must not float beside it.
  look.color.a = alpha * (undercoat.is_cut_out() ? glm::smoothstep(0.4F, 0.9F, before.color.a) : before.color.a);
  return look;
}

/// How much the relief rises from one texel to the next along `step`.
float rise(const TileSpots& spots, const Brushwork& work, const glm::ivec2& texel, const glm::ivec2& step) {
  const std::uint32_t here = spots.at(texel).spot;
  const std::uint32_t before = spots.at(texel - step).spot;
  const std::uint32_t after = spots.at(texel + step).spot;
  const float whole =
      work.spots[after == no_id ? here : after].relief - work.spots[before == no_id ? here : before].relief;
  return before == no_id || after == no_id ? whole : whole / 2;
}

/// Gives each gap the value of the nearest painted texel, so that mipmaps hold nothing else.
void dilate(Image8& image, std::vector<std::uint8_t> distances) {
  const std::size_t width = image.size.width;
  const auto take = [&](std::size_t to, std::size_t from) {
    const int offered = std::min(distances[from] + 1, 254);
    if (distances[from] == 255 || offered >= distances[to]) return;
    distances[to] = static_cast<std::uint8_t>(offered);
    std::copy_n(&image.samples[from * image.channels], image.channels, &image.samples[to * image.channels]);
  };
  for (std::size_t i = 0; i < distances.size(); ++i) {
    if (distances[i] == 0) continue;
    if (i % width > 0) take(i, i - 1);
    if (i >= width) take(i, i - width);
  }
  for (std::size_t i = distances.size(); i-- > 0;) {
    if (distances[i] == 0) continue;
    if (i % width + 1 < width) take(i, i + 1);
    if (i + width < distances.size()) take(i, i + width);
  }
}

Image8 without_alpha(const Image8& image) {
  Image8 opaque(image.size, 3);
  for (std::size_t i = 0; i < image.size.area(); ++i) std::copy_n(&image.samples[4 * i], 3, &opaque.samples[3 * i]);
  return opaque;
}

/// The old value itself, if that is what the code stands for.
double constant_of(std::uint8_t code, double old) {
  return code_of(static_cast<float>(old)) == code ? old : code / 255.0;
}

}  // namespace

void Atlas::Range::include(const Codes& least, const Codes& most) {
  for (std::size_t i = 0; i < count; ++i) {
    low[i] = std::min(low[i], least[i]);
    high[i] = std::max(high[i], most[i]);
  }
}

bool Atlas::Range::varies(std::size_t first, std::size_t channels) const {
  for (std::size_t i = first; i < first + channels; ++i)
    if (low[i] < high[i]) return true;
  return false;
}

bool Atlas::Range::has_normal_map() const {
  return std::min(low[normal], low[normal + 1]) < flat_code - 1 ||
         std::max(high[normal], high[normal + 1]) > flat_code + 1;
}

Atlas::Atlas(const Page& page, const Brush& brush, const std::string& name, Worker& worker)
    : scene_(worker.scene), is_overlay_(page.patches[0].is_overlay) {
  // With the copies that encoding makes.
  scene_.budget().check_room(page.size.area(), 24 + 2 * brush.effects().size(), "the texels of an atlas");
  color_ = Image8(page.size, 4);
  finish_ = normal_ = Image8(page.size, 3);
  gaps_ = Image8(page.size, 1);
  masks_.assign(brush.effects().size(), gaps_);
  std::ranges::fill(gaps_.samples, 255);

  const std::vector<std::vector<Tile>> groups = tiles_of(page.patches);
  std::vector<Range> ranges(groups.size());
  Progress progress(worker.context.budget(), "baking", groups.size());
  worker.share(groups.size(), [&](std::size_t index, Worker& own) {
    ranges[index] = paint(groups[index], brush, own);
    progress.advance();
  });
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Range& range = ranges_[group_of(*groups[i][0].patch->canvas)];
    range.include(ranges[i].low, ranges[i].high);
    range.is_sheer = range.is_sheer || ranges[i].is_sheer;
  }
  encode(brush, name, worker);
}

MaterialId Atlas::group_of(const Canvas& canvas) const {
  return is_overlay_ && !canvas.undercoat->details().is_unlit ? no_id : canvas.place.material;
}

Atlas::Range Atlas::paint(std::span<const Tile> tiles, const Brush& brush, Worker& worker) {
  std::vector<Spot> spots;
  std::vector<TileSpots> maps;
  maps.reserve(tiles.size());
  for (const Tile& tile : tiles) maps.emplace_back(tile, spots);
  Range range;
  if (spots.empty()) return range;
  const Patch& first = *tiles[0].patch;
  const Brushwork work =
      brush.paint(*first.canvas, spots, {1 / first.density, 1 / first.density, first.is_filtered}, worker);
  for (std::size_t i = 0; i < tiles.size(); ++i) write(tiles[i], maps[i], work, range);
  return range;
}

void Atlas::write(const Tile& tile, const TileSpots& spots, const Brushwork& work, Range& range) {
  const Patch& patch = *tile.patch;
  const Undercoat& undercoat = *patch.canvas->undercoat;
  const glm::vec2 density(Vec2(patch.steps()) / patch.chart.size);
  std::uint32_t turned_facet = no_id;
  glm::mat2 turn(0);
  for (glm::ivec2 at = tile.low; at.y <= tile.high.y; ++at.y) {
    for (at.x = tile.low.x; at.x <= tile.high.x; ++at.x) {
      const TileSpots::Texel texel = spots.at(at);
      if (texel.spot == no_id) continue;
      if (std::exchange(turned_facet, texel.facet) != texel.facet)
        turn = undercoat.slope_turn(patch.chart.facets[texel.facet]);
      const PaintedSpot& spot = work.spots[texel.spot];
      const Look look = is_overlay_ ? overlay_of(spot, undercoat) : spot.after;
      const glm::vec2 relief(-rise(spots, work, at, {1, 0}), rise(spots, work, at, {0, 1}));
      const glm::vec3 normal = glm::normalize(glm::vec3(turn * spot.before.slope + relief * density, 1)) / 2.0F + 0.5F;
      const Range::Codes codes{encode_srgb(look.color.r), encode_srgb(look.color.g), encode_srgb(look.color.b),
                               code_of(look.color.a),     code_of(look.roughness),   code_of(look.metallic),
                               code_of(normal.x),         code_of(normal.y)};
      range.include(codes, codes);
      range.is_sheer = range.is_sheer || spot.is_sheer;

      const auto x = static_cast<std::size_t>(patch.corner.x) + static_cast<std::size_t>(at.x);
      const auto y = static_cast<std::size_t>(patch.corner.y) + static_cast<std::size_t>(at.y);
      std::copy_n(codes.begin(), 4, color_.at(x, y));
      std::ranges::copy(std::array<std::uint8_t, 3>{255, codes[Range::roughness], codes[Range::metallic]},
                        finish_.at(x, y));
      std::ranges::copy(std::array{codes[Range::normal], codes[Range::normal + 1], code_of(normal.z)},
                        normal_.at(x, y));
      *gaps_.at(x, y) = 0;
      for (std::size_t i = 0; i < masks_.size(); ++i)
        *masks_[i].at(x, y) = code_of(work.effects[texel.spot * masks_.size() + i]);
    }
  }
}

void Atlas::encode(const Brush& brush, const std::string& name, Worker& worker) {
  struct Job {
    Image8* image;
    std::string name;
    std::shared_ptr<const StoredImage>* stored;
  };
  const auto is_needed = [&](const auto& test) {
    return std::ranges::any_of(ranges_, [&](const auto& entry) { return std::invoke(test, entry.second); });
  };
  const bool has_alpha = is_needed([](const Range& range) { return range.low[Range::alpha] < 255; });
  std::vector<Job> jobs;
  if (is_needed(&Range::has_color_map)) jobs.push_back({&color_, name + "_color", &maps_.color});
  if (is_needed(&Range::has_normal_map)) jobs.push_back({&normal_, name + "_normal", &maps_.normal});
  if (is_needed(&Range::has_finish_map)) jobs.push_back({&finish_, name + "_metal_rough", &maps_.metallic_roughness});
  maps_.masks.resize(masks_.size());
  jobs.reserve(jobs.size() + masks_.size());
  for (std::size_t i = 0; i < masks_.size(); ++i)
    if (std::ranges::max(masks_[i].samples) > 0) jobs.push_back({&masks_[i], brush.effects()[i], &maps_.masks[i]});
  worker.share(jobs.size(), [&](std::size_t index, Worker&) {
    const Job& job = jobs[index];
    dilate(*job.image, gaps_.samples);
    std::string bytes = job.image == &color_ && !has_alpha ? encode_png(without_alpha(color_)) : encode_png(*job.image);
    scene_.budget().charge(bytes.size(), 1, "the textures of paint");
    *job.stored = std::make_shared<const StoredImage>(StoredImage{job.name, std::move(bytes)});
  });
  std::erase(maps_.masks, nullptr);
}

Material Atlas::material_of(const Canvas& canvas) const {
  const MaterialId group = group_of(canvas);
  const Range& range = ranges_.at(group);
  Material material = group == no_id ? Material{.name = "overlay"} : scene_.material(group);
  Maps maps{.is_atlas = true, .is_overlay = is_overlay_, .masks = maps_.masks};
  if (range.has_color_map()) {
    maps.color = maps_.color;
    material.color = {1, 1, 1, 1};
  } else {
    material.color = {decode_srgb(range.low[0]), decode_srgb(range.low[1]), decode_srgb(range.low[2]),
                      constant_of(range.low[Range::alpha], material.color.a)};
  }
  if (range.has_finish_map()) maps.metallic_roughness = maps_.metallic_roughness;
  material.roughness = maps.metallic_roughness ? 1 : constant_of(range.low[Range::roughness], material.roughness);
  material.metallic = maps.metallic_roughness ? 1 : constant_of(range.low[Range::metallic], material.metallic);
  if (range.has_normal_map()) maps.normal = maps_.normal;

  maps.alpha_mode = canvas.undercoat->details().alpha_mode;
  if (maps.alpha_mode == AlphaMode::Opaque && range.low[Range::alpha] < 255) maps.alpha_mode = AlphaMode::Mask;
  if (is_overlay_ || range.is_sheer) maps.alpha_mode = AlphaMode::Blend;
  material.maps = std::make_shared<const Maps>(std::move(maps));
  return material;
}

bool Atlas::has_paint(const Patch& patch, const Facet& facet) const {
  const std::array<Vec2, 3> corners = texel_corners(patch, facet);
  const auto texel = [&](const Vec2& point) {
    return glm::vec<2, std::size_t>(glm::clamp(glm::ivec2(point), glm::ivec2(0), patch.steps()) + patch.corner);
  };
  const auto from = texel(glm::min(corners[0], glm::min(corners[1], corners[2])));
  const auto to = texel(glm::ceil(glm::max(corners[0], glm::max(corners[1], corners[2]))));
  for (std::size_t y = from.y; y <= to.y; ++y)
    for (std::size_t x = from.x; x <= to.x; ++x)
      if (*gaps_.at(x, y) == 0 && color_.at(x, y)[3] > 0) return true;
  return false;
}

}  // namespace pfl::baking
