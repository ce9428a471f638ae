#include "runtime/terrain/waters.h"

#include <algorithm>
#include <cmath>

namespace pfl {
namespace {

/// All the samples under water that `start` is joined to. They have one level, or the higher would drain to the lower.
std::vector<SampleIndex> hollow_around(SampleIndex start, ImageSize size, std::vector<bool>& is_unclaimed) {
  std::vector<SampleIndex> hollow{start};
  is_unclaimed[start] = false;
  for (std::size_t i = 0; i < hollow.size(); ++i)
    for_each_neighbour(size, hollow[i] % size.width, hollow[i] / size.width, [&](SampleIndex next, float) {
      if (is_unclaimed[next]) hollow.push_back(next);
      is_unclaimed[next] = false;
    });
  return hollow;
}

void fill_lakes(Waters& waters, const Drainage& drainage, const WaterRules& rules, const Budget& budget) {
  const std::vector<float>& heights = waters.land.samples;
  const ImageSize size = waters.land.size;
  std::vector<bool> is_unclaimed(heights.size());
  for (SampleIndex sample = 0; sample < heights.size(); ++sample)
    is_unclaimed[sample] = drainage.levels[sample] > heights[sample];
  for (SampleIndex start = 0; start < heights.size(); ++start) {
    if (!is_unclaimed[start]) continue;
    budget.poll();
    const std::vector<SampleIndex> hollow = hollow_around(start, size, is_unclaimed);
    const SampleIndex last = std::ranges::max(hollow, {}, [&](SampleIndex sample) { return drainage.areas[sample]; });
    LakeSite lake{drainage.levels[start], static_cast<double>(hollow.size()), place_of(size, drainage.receivers[last])};
    for (const SampleIndex sample : hollow) {
      const Vec2 place = place_of(size, sample);
      lake.bounds.include(Vec3(place.x, heights[sample], place.y));
    }
    lake.bounds.max.y = lake.level;
    if (lake.area < rules.lake_area || lake.level - lake.bounds.min.y < rules.lake_depth) continue;
    waters.lakes.push_back(lake);
    for (const SampleIndex sample : hollow)
      waters.lake_numbers.samples[sample] = static_cast<float>(waters.lakes.size());
  }
}

/// What a sample knows of the river whose edge is nearest. Only that one shapes it: a reach further down a steep
/// course would dig the banks away.
struct Shore {
  /// From the water's edge, and negative within.
  float distance = std::numeric_limits<float>::infinity();
  float radius = 0, surface = 0, depth = 0;

  float bank_width() const { return radius + 1; }
};

void mark_reach(std::vector<Shore>& shores, ImageSize size, const RiverCourse& river, std::size_t end,
                const WaterRules& rules) {
  const Vec3 first = river.points[end - 1];
  const Vec3 last = river.points[end];
  const Vec2 from(first.x, first.z);
  const Vec2 to(last.x, last.z);
  // A narrower bed would fall between the samples.
  const auto radius_at = [&](double t) {
    return std::max(std::lerp(river.widths[end - 1], river.widths[end], t) / 2, 1.0);
  };
  const double reach = 2 * radius_at(1) + 1;
  const glm::vec<2, std::size_t> low(glm::max(glm::ceil(glm::min(from, to) - reach), Vec2(0)));
  const glm::vec<2, std::size_t> high(glm::min(glm::max(from, to) + reach, Vec2(size.width - 1, size.height - 1)));
  const double squared_length = std::max(glm::dot(to - from, to - from), 1e-12);
  for (std::size_t y = low.y; y <= high.y; ++y)
    for (std::size_t x = low.x; x <= high.x; ++x) {
      const double t = std::clamp(glm::dot(Vec2(x, y) - from, to - from) / squared_length, 0.0, 1.0);
      const auto distance = static_cast<float>(glm::distance(Vec2(x, y), glm::mix(from, to, t)) - radius_at(t));
      Shore& shore = shores[y * size.width + x];
      if (distance >= shore.distance) continue;
      shore = {distance, static_cast<float>(radius_at(t)), static_cast<float>(std::lerp(first.y, last.y, t)),
               static_cast<float>(river_depth(river.widths[end], rules))};
    }
}

/// A parabola under the water, and banks that ease into the ground.
float carved(float height, const Shore& shore) {
  if (shore.distance >= shore.bank_width()) return height;
  if (shore.distance >= 0)
    return std::min(height,
                    std::lerp(shore.surface, height, glm::smoothstep(0.0F, shore.bank_width(), shore.distance)));
  const float across = 1 + shore.distance / shore.radius;
  return std::min(height, shore.surface - shore.depth * (1 - across * across));
}

}  // namespace

Waters find_waters(const Grid& heights, const WaterRules& rules, const Budget& budget) {
  const ImageSize size = heights.size;
  Drainage drainage;
  drainage.trace(heights, {.sea_level = rules.sea_level}, budget);
  Waters waters{heights, Grid(size), Grid(size), Grid(size)};
  fill_lakes(waters, drainage, rules, budget);
  waters.rivers = trace_rivers(heights, drainage, waters.lake_numbers, rules, budget);

  std::vector<Shore> shores(size.area());
  for (const RiverCourse& river : waters.rivers)
    for (std::size_t end = 1; end < river.points.size(); ++end) {
      budget.poll();
      mark_reach(shores, size, river, end, rules);
    }
  for_each_sample(budget, size, [&](SampleIndex sample) {
    const Shore& shore = shores[sample];
    const float land = carved(heights.samples[sample], shore);
    const float flowing = shore.distance < 0 ? shore.surface : land;
    const float surface = waters.lake_numbers.samples[sample] > 0 ? drainage.levels[sample] : flowing;
    waters.land.samples[sample] = land;
    waters.depths.samples[sample] = (heights.samples[sample] < rules.sea_level ? rules.sea_level : surface) - land;
    waters.drained.samples[sample] = static_cast<float>(drainage.areas[sample] * rules.cell * rules.cell);
  });
  return waters;
}

}  // namespace pfl
