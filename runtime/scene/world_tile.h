// One square of an endless world.
#pragma once

#include <cstdint>

namespace pfl {

/// It reaches from (x, z) times its size to the next. Level 0 has the most detail.
struct WorldTile {
  std::int64_t x = 0, z = 0;
  double size = 512;
  std::int64_t level = 0;
};

}  // namespace pfl
