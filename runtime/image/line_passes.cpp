#include "runtime/image/line_passes.h"

#include <algorithm>
#include <cmath>

namespace pfl {
namespace {

/// The rows become columns, so that a second call does the other direction and turns the picture back.
template <typename Kind>
Kind filter_rows(const Kind& source, std::size_t length, const LineFilter& filter, const Budget& budget) {
  budget.check_room(source.size.height * length, source.channels * sizeof(float), "the pixels of a picture");
  Kind result(ImageSize{source.size.height, length});
  std::vector<double> line;
  for (std::size_t y = 0; y < source.size.height; ++y) {
    budget.poll();
    for (std::size_t channel = 0; channel < source.channels; ++channel) {
      line.resize(source.size.width);
      for (std::size_t x = 0; x < line.size(); ++x) line[x] = source.at(x, y)[channel];
      filter(line, length);
      for (std::size_t x = 0; x < length; ++x) result.at(y, x)[channel] = static_cast<float>(line[x]);
    }
  }
  return result;
}

void scale_colors(Picture& image, const auto& factor_for) {
  for (std::size_t i = 0; i < image.samples.size(); i += 4) {
    const float factor = factor_for(image.samples[i + 3]);
    for (std::size_t channel = 0; channel < 3; ++channel) image.samples[i + channel] *= factor;
  }
}

}  // namespace

Grid filtered(const Grid& grid, ImageSize size, const LineFilter& filter, const Budget& budget) {
  return filter_rows(filter_rows(grid, size.width, filter, budget), size.height, filter, budget);
}

Picture filtered(const Picture& image, ImageSize size, const LineFilter& filter, const Budget& budget) {
  constexpr float faintest = 1e-12F;
  Picture result = image;
  scale_colors(result, [](float alpha) { return alpha; });
  result = filter_rows(result, size.width, filter, budget);
  result = filter_rows(result, size.height, filter, budget);
  scale_colors(result, [](float alpha) { return alpha > faintest ? 1 / alpha : 0; });
  return result;
}

RunningSum::RunningSum(std::span<const double> line, bool wraps) : sums_(line.size() + 1), wraps_(wraps) {
  for (std::size_t i = 0; i < line.size(); ++i) sums_[i + 1] = sums_[i] + line[i];
}

double RunningSum::up_to(double x) const {
  const auto length = static_cast<double>(sums_.size() - 1);
  const double turns = wraps_ && (x < 0 || x > length) ? std::floor(x / length) : 0;
  const double rest = x - turns * length;
  const auto index = static_cast<std::size_t>(std::clamp(rest, 0.0, length - 1));
  return turns * sums_.back() + sums_[index] + (sums_[index + 1] - sums_[index]) * (rest - static_cast<double>(index));
}

}  // namespace pfl
