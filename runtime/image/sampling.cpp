#include "runtime/image/sampling.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/image/line_passes.h"
#include "runtime/math/portable.h"

namespace pfl {
namespace {

constexpr std::size_t largest_code = 65535;

/// The two pixels along one side that a place lies between.
struct Between {
  std::size_t first, second;
  float share;

  Between(double place, std::size_t length, bool wraps) {
    const double shifted = (wraps ? place - std::floor(place) : place) * static_cast<double>(length) + 0.5;
    const auto next = static_cast<std::size_t>(shifted);
    share = static_cast<float>(shifted - static_cast<double>(next));
    const std::size_t before_start = wraps ? length - 1 : 0;
    first = next == 0 ? before_start : next - 1;
    second = next == length ? length - 1 - before_start : next;
  }
};

bool is_on_picture(Vec2 uv, bool wraps) {
  return wraps ? std::isfinite(uv.x) && std::isfinite(uv.y) : uv.x >= 0 && uv.x <= 1 && uv.y >= 0 && uv.y <= 1;
}

auto bilinear(ImageSize size, Vec2 uv, bool wraps, const auto& pixel) {
  const Between x(uv.x, size.width, wraps);
  const Between y(uv.y, size.height, wraps);
  const auto between = [](auto a, auto b, float share) { return a + (b - a) * share; };
  return between(between(pixel(x.first, y.first), pixel(x.second, y.first), x.share),
                 between(pixel(x.first, y.second), pixel(x.second, y.second), x.share), y.share);
}

/// A mean over at least one pixel's width is both the box filter and linear interpolation.
void resize_line(std::vector<double>& line, std::size_t length, bool wraps) {
  if (line.size() == length) return;
  const RunningSum sum(line, wraps);
  const double step = static_cast<double>(line.size()) / static_cast<double>(length);
  const double reach = std::max(step, 1.0) / 2;
  line.resize(length);
  for (std::size_t i = 0; i < length; ++i) {
    const double middle = (static_cast<double>(i) + 0.5) * step;
    line[i] = sum.mean_between(middle - reach, middle + reach);
  }
}

LineFilter resize_filter(bool wraps) {
  return [wraps](std::vector<double>& line, std::size_t length) { resize_line(line, length, wraps); };
}

template <typename Code>
Code code_of(float value) {
  return static_cast<Code>(std::lround(as_share(value) * std::numeric_limits<Code>::max()));
}

const std::vector<float>& linear_of_srgb_codes() {
  static const std::vector<float> table = [] {
    std::vector<float> made(largest_code + 1);
    for (std::size_t code = 0; code < made.size(); ++code)
      made[code] = static_cast<float>(portable::srgb_to_linear(static_cast<double>(code) / largest_code));
    return made;
  }();
  return table;
}

}  // namespace

float sample(const Grid& grid, Vec2 uv, bool wraps) {
  if (!is_on_picture(uv, wraps)) return 0;
  return bilinear(grid.size, uv, wraps, [&](std::size_t x, std::size_t y) { return *grid.at(x, y); });
}

glm::vec4 sample(const Picture& image, Vec2 uv, bool wraps) {
  if (!is_on_picture(uv, wraps)) return glm::vec4(0);
  const glm::vec4 sum = bilinear(image.size, uv, wraps, [&](std::size_t x, std::size_t y) {
    const float* pixel = image.at(x, y);
    return glm::vec4(pixel[0], pixel[1], pixel[2], 1) * pixel[3];
  });
  return sum.a > 0 ? glm::vec4(glm::vec3(sum) / sum.a, sum.a) : glm::vec4(0);
}

Grid resized(const Grid& grid, ImageSize size, const Budget& budget, bool wraps) {
  return grid.size == size ? grid : filtered(grid, size, resize_filter(wraps), budget);
}

Picture resized(const Picture& image, ImageSize size, const Budget& budget, bool wraps) {
  return image.size == size ? image : filtered(image, size, resize_filter(wraps), budget);
}

Image8 encoded(const Picture& image, Encoding encoding) {
  Image8 result(image.size, 4);
  for (std::size_t i = 0; i < image.samples.size(); ++i) {
    const bool is_srgb = encoding == Encoding::Srgb && i % 4 != 3;
    result.samples[i] = is_srgb ? encode_srgb(image.samples[i]) : code_of<std::uint8_t>(image.samples[i]);
  }
  return result;
}

Image16 encoded(const Grid& grid) {
  Image16 result(grid.size, 1);
  std::ranges::transform(grid.samples, result.samples.begin(), code_of<std::uint16_t>);
  return result;
}

Picture decoded(const Image16& image, Encoding encoding) {
  const std::vector<float>& linear = linear_of_srgb_codes();
  Picture result(image.size);
  for (std::size_t i = 0; i < image.samples.size(); ++i) {
    const bool is_srgb = encoding == Encoding::Srgb && i % 4 != 3;
    result.samples[i] = is_srgb ? linear[image.samples[i]] : static_cast<float>(image.samples[i]) / largest_code;
  }
  return result;
}

Grid decoded_grid(const Image16& image) {
  Grid result(image.size);
  for (std::size_t i = 0; i < result.samples.size(); ++i) {
    const std::uint16_t* pixel = &image.samples[i * 4];
    result.samples[i] = static_cast<float>(pixel[0] + pixel[1] + pixel[2]) / (3 * largest_code);
  }
  return result;
}

}  // namespace pfl
