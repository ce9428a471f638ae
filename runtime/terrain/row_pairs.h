// Visiting the neighbours of a whole row one direction at a time, as vector code. It needs -fopenmp-simd.
#pragma once

#include "runtime/terrain/lattice.h"

namespace pfl {

/// Calls `visit` with each column of the row, the index of each neighbour, and its distance in cells. It must write
/// only what belongs to the column.
void for_each_pair_in_row(ImageSize size, std::size_t y, const auto& visit) {
  for (const LatticeStep step : lattice_steps) {
    const std::size_t next_y = y + static_cast<std::size_t>(step.y);
    if (next_y >= size.height) continue;
    const std::size_t next_start = next_y * size.width + static_cast<std::size_t>(step.x);
    const std::size_t end = size.width - (step.x > 0 ? 1 : 0);
#pragma omp simd
    for (std::size_t x = step.x < 0 ? 1 : 0; x < end; ++x) visit(x, next_start + x, step.length);
  }
}

}  // namespace pfl
