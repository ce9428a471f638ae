// The typical one among measurements.
#pragma once

#include <algorithm>
#include <vector>

namespace pfl {

/// Of an even count, the greater of the two in the middle. `values` is not empty.
inline double median(std::vector<double> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace pfl
