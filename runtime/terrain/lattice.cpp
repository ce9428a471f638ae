#include "runtime/terrain/lattice.h"

#include <algorithm>

#include "runtime/base/parallel.h"

namespace pfl {

void for_each_row(const Budget& budget, std::size_t rows, const std::function<void(std::size_t)>& work) {
  constexpr std::size_t band = 32;
  parallel_for(budget, (rows + band - 1) / band, [&](std::size_t task) {
    for (std::size_t row = task * band; row < std::min(rows, (task + 1) * band); ++row) work(row);
  });
}

}  // namespace pfl
