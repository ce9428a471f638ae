#include "runtime/image/blending.h"

#include <algorithm>
#include <cmath>

#include "runtime/image/sampling.h"
#include "runtime/math/portable.h"

namespace pfl {
namespace {

float combined(Blend mode, float base, float top) {
  switch (mode) {
    case Blend::Normal: return top;
    case Blend::Multiply: return base * top;
    case Blend::Screen: return base + top - base * top;
    case Blend::Overlay: return base < 0.5F ? 2 * base * top : 1 - 2 * (1 - base) * (1 - top);
    case Blend::Add: return base + top;
    case Blend::Subtract: return base - top;
    case Blend::Darken: return std::min(base, top);
    case Blend::Lighten: return std::max(base, top);
    case Blend::Difference: return std::abs(base - top);
  }
  return top;
}

void lay(float* base, float top, Blend mode, float cover) {
  if (cover > 0) *base = *base * (1 - cover) + combined(mode, *base, top) * cover;
}

/// As in the W3C's "Compositing and Blending": where the base is transparent, the top shows as it is.
void lay(float* base, const glm::vec4& top, Blend mode, float cover) {
  const float over = as_share(top.a) * cover;
  if (over <= 0) return;
  const float under = as_share(base[3]);
  const float alpha = under + over * (1 - under);
  for (int c = 0; c < 3; ++c) {
    const float shown = top[c] * (1 - under) + combined(mode, base[c], top[c]) * under;
    base[c] = (shown * over + base[c] * under * (1 - over)) / alpha;
  }
  base[3] = alpha;
}

float pixel_of(const Grid& grid, std::size_t index) { return grid.samples[index]; }

glm::vec4 pixel_of(const Picture& image, std::size_t index) {
  const float* pixel = &image.samples[index * 4];
  return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

template <typename Kind>
Kind covered_with(Kind base, const auto& value, const Grid& mask) {
  for (std::size_t i = 0; i < base.size.area(); ++i)
    lay(&base.samples[i * base.channels], value, Blend::Normal, as_share(mask.samples[i]));
  return base;
}

ImageSize whole_pixels(Vec2 extent) { return {static_cast<std::size_t>(extent.x), static_cast<std::size_t>(extent.y)}; }

}  // namespace

template <typename Kind>
Kind blended(Kind base, const Kind& top, const Blending& blending, const Budget& budget) {
  const Kind layer = resized(top, base.size, budget);
  const Grid mask = blending.mask ? resized(*blending.mask, base.size, budget) : Grid();
  const float opacity = as_share(static_cast<float>(blending.opacity));
  for (std::size_t i = 0; i < base.size.area(); ++i) {
    const float cover = blending.mask ? opacity * as_share(mask.samples[i]) : opacity;
    lay(&base.samples[i * base.channels], pixel_of(layer, i), blending.mode, cover);
  }
  return base;
}

template <typename Kind>
Kind stamped(Kind base, const Kind& decal, const Whereabouts& place, double width, const Blending& blending,
             const Budget& budget) {
  const Vec2 whole = extent_of(base.size);
  const Vec2 extent = extent_of(decal.size) * (width * whole.x / extent_of(decal.size).x);
  if (extent.x * extent.y <= 0) return base;
  // Shrunk first, so that no detail falls between the samples.
  const Kind shrunk = resized(decal, whole_pixels(glm::min(extent_of(decal.size), glm::ceil(extent))), budget);
  const Vec2 middle = place.center * whole;
  const Vec2 right(portable::cos(place.degrees), -portable::sin(place.degrees));
  const double reach = glm::length(extent) / 2 + 2;
  const ImageSize first = whole_pixels(glm::clamp(middle - reach, Vec2(0), whole));
  const ImageSize end = whole_pixels(glm::clamp(middle + reach, Vec2(0), whole));
  const float opacity = as_share(static_cast<float>(blending.opacity));
  for (std::size_t y = first.height; y < end.height; ++y) {
    budget.poll();
    for (std::size_t x = first.width; x < end.width; ++x) {
      const Vec2 offset = extent_of({x, y}) + 0.5 - middle;
      const Vec2 local(glm::dot(offset, right), offset.y * right.x - offset.x * right.y);
      const Vec2 inside = glm::clamp(extent / 2.0 - glm::abs(local) + 0.5, Vec2(0), glm::min(extent, 1.0));
      lay(base.at(x, y), sample(shrunk, glm::clamp(local / extent + 0.5, 0.0, 1.0)), blending.mode,
          opacity * static_cast<float>(inside.x * inside.y));
    }
  }
  return base;
}

template Grid blended(Grid, const Grid&, const Blending&, const Budget&);
template Picture blended(Picture, const Picture&, const Blending&, const Budget&);
template Grid stamped(Grid, const Grid&, const Whereabouts&, double, const Blending&, const Budget&);
template Picture stamped(Picture, const Picture&, const Whereabouts&, double, const Blending&, const Budget&);

Grid covered(Grid base, float value, const Grid& mask) { return covered_with(std::move(base), value, mask); }

Picture covered(Picture base, const glm::vec4& color, const Grid& mask) {
  return covered_with(std::move(base), color, mask);
}

}  // namespace pfl
