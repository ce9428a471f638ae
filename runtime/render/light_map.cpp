#include "runtime/render/light_map.h"

#include "runtime/base/parallel.h"

namespace pfl::rendering {
namespace {

/// Readings count as equal within about this many standard deviations.
constexpr float tolerance = 4;

}  // namespace

Probe probe_of(const Stage& stage, const Lens& lens, const Spot& spot) {
  Probe probe{spot.position, spot.start, spot.face, spot.normal, lens.pixel_width(spot.hit.distance), spot.is_ground()};
  probe.is_lace = !spot.is_ground() && stage.pieces()[spot.hit.placement].coat->is_lace;
  return probe;
}

Probes::Probes(const Stage& stage, const Lens& lens)
    : opaque_hits(lens.size().area()), size_(lens.size()), probes_(size_.area()) {
  parallel_for(stage.budget(), size_.height, [&](std::size_t y) {
    for (std::size_t x = 0; x < size_.width; ++x) {
      const Ray ray = lens.ray(x, y);
      std::optional<RayHit> hit = stage.see(ray, 0, 0);
      const Coat* coat = hit ? stage.pieces()[hit->placement].coat : nullptr;
      if (coat && (coat->has_holes || coat->details->transmission > 0)) {
        hit = stage.see_solid(ray);
      } else {
        opaque_hits[y * size_.width + x] = hit;
      }
      if (hit && stage.pieces()[hit->placement].coat->details->is_unlit) continue;
      const std::optional<Spot> spot = hit ? stage.spot(*hit, ray.direction) : stage.ground_spot(ray);
      if (spot) probes_[y * size_.width + x] = probe_of(stage, lens, *spot);
    }
  });
}

LightMap::Reading LightMap::Reading::of(const vec4& first, const vec4& second) {
  const vec2 half_gap = levels_of(first - second) / 2.0F;
  return {(first + second) / 2.0F, half_gap * half_gap};
}

LightMap::LightMap(const Probes& probes, std::size_t stride)
    : probes_(probes),
      stride_(stride),
      size_{(probes.size().width + stride - 1) / stride, (probes.size().height + stride - 1) / stride},
      readings_(size_.area()) {}

/// One round of an edge-avoiding wavelet filter, as in Schied et al., "Spatiotemporal Variance-Guided Filtering". The
/// first ignores the variances, which are as noisy as the values until it has pooled them.
LightMap::Reading LightMap::smoothed(std::size_t x, std::size_t y, std::size_t step, float doubt) const {
  const Reading& own = at(x, y);
  const Probe& here = probe(x, y);
  const vec2 levels = levels_of(own.value);
  vec4 sum = own.value;
  vec2 variance = own.variance;
  vec2 weights(1);
  for (const std::size_t row : {y - step, y, y + step}) {
    for (const std::size_t column : {x - step, x, x + step}) {
      if (row >= size_.height || column >= size_.width || (row == y && column == x)) continue;
      const Reading& other = at(column, row);
      vec2 weight(kinship(here, probe(column, row), static_cast<float>(step * stride_)) *
                  (row == y || column == x ? 0.5F : 0.25F));
      if (step > 1) {
        const vec2 gap = levels_of(other.value) - levels;
        const vec2 noise = own.variance + other.variance + vec2(square(doubt * (2 * levels.x + gap.x)), 0);
        weight *= glm::max(1.0F - gap * gap / (square(tolerance) * noise + 1e-12F), 0.0F);
      }
      sum += other.value * vec4(weight.x, weight.x, weight.x, weight.y);
      variance += other.variance * weight * weight;
      weights += weight;
    }
  }
  // After the first round the readings share rays, so averaging them gains less than if they were independent.
  const float overlap = step > 1 ? 2 : 1;
  return {sum / vec4(weights.x, weights.x, weights.x, weights.y), overlap * variance / (weights * weights)};
}

void LightMap::smooth(const Budget& budget, int rounds, float doubt) {
  std::vector<Reading> next(readings_.size());
  for (int round = 0; round < rounds; ++round) {
    parallel_for(budget, size_.height, [&](std::size_t y) {
      for (std::size_t x = 0; x < size_.width; ++x) {
        // Where the light is certain there is nothing to smooth.
        const bool is_noisy = probe(x, y).width > 0 && (doubt > 0 || at(x, y).variance != vec2(0));
        next[y * size_.width + x] = is_noisy ? smoothed(x, y, std::size_t{1} << round, doubt) : at(x, y);
      }
    });
    readings_.swap(next);
  }
}

template <typename Weigh>
std::optional<vec4> LightMap::mean_around(const Vec2& point, int reach, const Weigh& weigh) const {
  const vec2 place = (point - 0.5) / static_cast<double>(stride_);
  const glm::ivec2 corner = glm::ivec2(place + 1.0F) - 1;
  vec4 sum(0);
  float weights = 0;
  for (int y = corner.y + 1 - reach; y <= corner.y + reach; ++y) {
    for (int x = corner.x + 1 - reach; x <= corner.x + reach; ++x) {
      if (static_cast<std::size_t>(x) >= size_.width || static_cast<std::size_t>(y) >= size_.height) continue;
      const vec2 nearness = 1.0F - glm::abs(vec2(x, y) - place) / static_cast<float>(reach);
      if (nearness.x * nearness.y <= 0) continue;
      const float weight = nearness.x * nearness.y * weigh(probe(x, y));
      sum += at(x, y).value * weight;
      weights += weight;
    }
  }
  return weights > 0.05F ? std::optional(sum / weights) : std::nullopt;
}

std::optional<vec4> LightMap::find(const Vec2& point, const Probe& surface) const {
  for (const int reach : {1, 2}) {
    const auto pixels = static_cast<float>(reach * stride_);
    if (const auto mean =
            mean_around(point, reach, [&](const Probe& other) { return kinship(surface, other, pixels); }))
      return mean;
  }
  return {};
}

std::optional<vec4> LightMap::find_nearby(const Vec2& point, const Probe& surface) const {
  return mean_around(point, 2, [&](const Probe& other) {
    const bool is_close = other.width > 0 && glm::distance(other.position, surface.position) < 12 * surface.width;
    return is_close ? square(0.5F + 0.5F * glm::dot(other.normal, surface.normal)) : 0;
  });
}

std::optional<vec4> LightMap::mean() const {
  Vec4 sum(0);
  double count = 0;
  for (std::size_t y = 0; y < size_.height; ++y) {
    for (std::size_t x = 0; x < size_.width; ++x) {
      sum += at(x, y).value;
      count += probe(x, y).width > 0 ? 1 : 0;
    }
  }
  return count > 0 ? std::optional<vec4>(sum / count) : std::nullopt;
}

}  // namespace pfl::rendering
