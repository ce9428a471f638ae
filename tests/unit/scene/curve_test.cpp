#include "runtime/scene/curve.h"

#include <catch2/catch.hpp>

namespace pfl {
namespace {

TEST_CASE("a curve of one key at the start stays that key in any animation") {
  for (const bool repeats : {false, true}) {
    const Curve played = fitted({{0.0}, {1, 2, 3}, repeats}, 8, Budget());
    CHECK(played.times == std::vector{0.0});
    CHECK(played.values == std::vector{1.0, 2.0, 3.0});
  }
}

}  // namespace
}  // namespace pfl
