// The samples of a height field by their numbers, and the eight neighbours of each.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "runtime/image/pictures.h"

namespace pfl {

/// Calls `work` for each row, on all threads.
void for_each_row(const Budget& budget, std::size_t rows, const std::function<void(std::size_t)>& work);

}  // namespace pfl
