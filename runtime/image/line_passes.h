// Filters that work on rows and then on columns.
#pragma once

#include <functional>
#include <span>

#include "runtime/image/pictures.h"

namespace pfl {

/// Gets one channel of one row or column, and leaves the result in its place with the length that it is told.
using LineFilter = std::function<void(std::vector<double>& line, std::size_t length)>;

Grid filtered(const Grid& grid, ImageSize size, const LineFilter& filter, const Budget& budget);
/// Colours are weighted by their alpha meanwhile.
Picture filtered(const Picture& image, ImageSize size, const LineFilter& filter, const Budget& budget);

/// The area under a line of values, each of which is one unit wide. Beyond its ends, the line repeats or stays level.
class RunningSum {
 public:
  RunningSum(std::span<const double> line, bool wraps);

  double mean_between(double from, double to) const { return (up_to(to) - up_to(from)) / (to - from); }

 private:
  double up_to(double x) const;

  std::vector<double> sums_;
  bool wraps_;
};

}  // namespace pfl
