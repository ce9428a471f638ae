#include <catch2/catch.hpp>

#include "runtime/geometry/primitives.h"

namespace pfl {

TEST_CASE("a lathe's side shows the whole texture, also if its profile is closed along the axis") {
  const Budget budget;
  const std::vector<Vec2> open = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  const std::vector<Vec2> closed = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
  CHECK(lathe_mesh(closed, 8, budget).uvs == lathe_mesh(open, 8, budget).uvs);
}

}  // namespace pfl
