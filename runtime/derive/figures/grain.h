// How finely the points of a figure are told apart, and an order of them that rounding does not change.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "runtime/math/vectors.h"

namespace pfl::figures {

/// By x, and then by y.
using GridCell = std::array<std::int64_t, 2>;

class Grain {
 public:
  /// The tolerance is millions of times the rounding of one operation, or thousands for what is far from the origin.
  explicit Grain(const Bounds& bounds) {
    if (!bounds.is_empty()) {
      const Vec3 reach = glm::max(glm::abs(bounds.min), glm::abs(bounds.max));
      tolerance_ = 1e-9 * glm::length(bounds.size()) + 1e-12 * std::max({reach.x, reach.y, 1.0});
    }
    cell_size_ = std::ldexp(16, std::ilogb(tolerance_));
  }

  /// Points this near are one point.
  double tolerance() const { return tolerance_; }

  /// For a point in or near the bounds.
  GridCell cell_of(const Vec2& point) const {
    // Keeps the cells' borders off the round numbers that people write.
    constexpr double shift = 0.381966;
    const Vec2 cell = glm::floor(point / cell_size_ + shift);
    return {static_cast<std::int64_t>(cell.x), static_cast<std::int64_t>(cell.y)};
  }

 private:
  double tolerance_ = 1e-12;
  double cell_size_;
};

}  // namespace pfl::figures
