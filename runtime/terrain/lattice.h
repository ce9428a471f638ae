// The samples of a height field by their numbers, and the eight neighbours of each.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <numbers>

#include "runtime/image/pictures.h"
#include "runtime/math/vectors.h"

namespace pfl {

/// Counted in rows from the top.
using SampleIndex = std::uint32_t;
constexpr SampleIndex no_sample = ~SampleIndex{0};

struct LatticeStep {
  int x, y;
  float length;
};

constexpr float diagonal_step = std::numbers::sqrt2_v<float>;
constexpr std::array<LatticeStep, 8> lattice_steps{{{1, 0, 1},
                                                    {-1, 0, 1},
                                                    {0, 1, 1},
                                                    {0, -1, 1},
                                                    {1, 1, diagonal_step},
                                                    {-1, 1, diagonal_step},
                                                    {1, -1, diagonal_step},
                                                    {-1, -1, diagonal_step}}};

inline bool is_on_border(ImageSize size, std::size_t x, std::size_t y) {
  return x == 0 || y == 0 || x + 1 == size.width || y + 1 == size.height;
}

/// Its column and row.
inline Vec2 place_of(ImageSize size, SampleIndex sample) { return {sample % size.width, sample / size.width}; }

/// Calls `visit` with each neighbour that there is, and its distance in cells.
void for_each_neighbour(ImageSize size, std::size_t x, std::size_t y, const auto& visit) {
  const bool may_leave = is_on_border(size, x, y);
#pragma GCC unroll 8
  for (const LatticeStep& step : lattice_steps) {
    // A step back from 0 wraps around, to beyond the far side.
    const std::size_t next_x = x + static_cast<std::size_t>(step.x);
    const std::size_t next_y = y + static_cast<std::size_t>(step.y);
    if (may_leave && (next_x >= size.width || next_y >= size.height)) continue;
    visit(static_cast<SampleIndex>(next_y * size.width + next_x), step.length);
  }
}

/// Calls `work` for each row, on all threads.
void for_each_row(const Budget& budget, std::size_t rows, const std::function<void(std::size_t)>& work);

/// Calls `work` for each sample, on all threads.
void for_each_sample(const Budget& budget, ImageSize size, const auto& work) {
  for_each_row(budget, size.height, [&](std::size_t y) {
    for (std::size_t x = 0; x < size.width; ++x) work(static_cast<SampleIndex>(y * size.width + x));
  });
}

}  // namespace pfl
