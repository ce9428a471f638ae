// Packs rectangles into few pages.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/math/vectors.h"

namespace pfl {

struct Packing {
  struct Place {
    std::size_t page = 0;
    glm::ivec2 corner{0};
  };

  /// One for each rectangle.
  std::vector<Place> places;
  /// The width of each is a power of two.
  std::vector<glm::ivec2> pages;
};

/// No size is below 1 or above `longest_side`, which is a power of two. Those of one height stay in their order.
Packing pack(std::span<const glm::ivec2> sizes, int longest_side);

}  // namespace pfl
