#include "runtime/image/fields.h"

#include <algorithm>
#include <cmath>

#include "runtime/image/line_passes.h"
#include "runtime/math/vectors.h"

namespace pfl {
namespace {

constexpr float endless = std::numeric_limits<float>::infinity();

/// Three box filters in a row, whose variances add up to the Gaussian's.
LineFilter blur_filter(double deviation, bool wraps) {
  return [reach = std::sqrt(deviation * deviation + 0.25), wraps](std::vector<double>& line, std::size_t length) {
    for (int pass = 0; pass < 3; ++pass) {
      const RunningSum sum(line, wraps);
      for (std::size_t i = 0; i < length; ++i) {
        const double middle = static_cast<double>(i) + 0.5;
        line[i] = sum.mean_between(middle - reach, middle + reach);
      }
    }
  };
}

struct Parabola {
  double place, height;
  /// From where it is the lowest.
  double start;

  double lift() const { return height + place * place; }
};

void add_to_envelope(std::vector<Parabola>& envelope, Parabola next) {
  while (!envelope.empty()) {
    const Parabola& last = envelope.back();
    next.start = (next.lift() - last.lift()) / (2 * (next.place - last.place));
    if (next.start > last.start) break;
    envelope.pop_back();
  }
  envelope.push_back(next);
}

/// Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions" (2012): the lower envelope of parabolas.
void spread_squared_distances(std::vector<double>& line, bool wraps) {
  std::vector<Parabola> envelope;
  const int copies = wraps ? 1 : 0;
  for (int copy = -copies; copy <= copies; ++copy) {
    const double offset = copy * static_cast<double>(line.size());
    for (std::size_t i = 0; i < line.size(); ++i)
      if (std::isfinite(line[i]))
        add_to_envelope(envelope, {offset + static_cast<double>(i), line[i], -std::numeric_limits<double>::infinity()});
  }
  if (envelope.empty()) return;
  std::size_t lowest = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const auto x = static_cast<double>(i);
    while (lowest + 1 < envelope.size() && envelope[lowest + 1].start < x) ++lowest;
    line[i] = (x - envelope[lowest].place) * (x - envelope[lowest].place) + envelope[lowest].height;
  }
}

Grid squared_distances(const Grid& grid, const auto& is_target, bool wraps, const Budget& budget) {
  Grid targets(grid.size);
  std::ranges::transform(grid.samples, targets.samples.begin(),
                         [&](float value) { return is_target(value) ? 0 : endless; });
  const auto spread = [wraps](std::vector<double>& line, std::size_t) { spread_squared_distances(line, wraps); };
  return filtered(targets, grid.size, spread, budget);
}

/// For each pixel, from the pixels on both sides of it, or at an edge from itself and the one there is.
double slope_at(std::size_t i, std::size_t length, bool wraps, const auto& height) {
  if (wraps) return (height((i + 1) % length) - height((i + length - 1) % length)) / 2;
  const std::size_t before = std::max<std::size_t>(i, 1) - 1;
  const std::size_t after = std::min(i + 1, length - 1);
  return after == before ? 0 : (height(after) - height(before)) / static_cast<double>(after - before);
}

}  // namespace

Grid blurred(const Grid& grid, double radius, bool wraps, const Budget& budget) {
  if (radius == 0) return grid;
  return filtered(grid, grid.size, blur_filter(radius * static_cast<double>(grid.size.width), wraps), budget);
}

Picture blurred(const Picture& image, double radius, bool wraps, const Budget& budget) {
  if (radius == 0) return image;
  return filtered(image, image.size, blur_filter(radius * static_cast<double>(image.size.width), wraps), budget);
}

Grid distance_field(const Grid& grid, double threshold, bool wraps, const Budget& budget) {
  const auto is_inside = [level = static_cast<float>(threshold)](float value) { return value >= level; };
  Grid field = squared_distances(grid, is_inside, wraps, budget);
  const Grid to_outside = squared_distances(grid, std::not_fn(is_inside), wraps, budget);
  const auto width = static_cast<float>(grid.size.width);
  const float farthest = width + static_cast<float>(grid.size.height);
  for (std::size_t i = 0; i < field.samples.size(); ++i) {
    const float squared = std::max(field.samples[i], to_outside.samples[i]);
    const float distance = std::min(std::sqrt(squared) - 0.5F, farthest) / width;
    field.samples[i] = is_inside(grid.samples[i]) ? -distance : distance;
  }
  return field;
}

Picture normal_map(const Grid& heights, double strength, bool wraps) {
  const auto [width, height] = heights.size;
  const double scale = strength * static_cast<double>(width);
  Picture map(heights.size);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      const double right = slope_at(x, width, wraps, [&](std::size_t i) { return *heights.at(i, y) * scale; });
      const double down = slope_at(y, height, wraps, [&](std::size_t i) { return *heights.at(x, i) * scale; });
      const glm::vec3 color(glm::normalize(Vec3(-right, down, 1)) * 0.5 + 0.5);
      std::ranges::copy(std::initializer_list<float>{color.r, color.g, color.b, 1}, map.at(x, y));
    }
  }
  return map;
}

}  // namespace pfl
