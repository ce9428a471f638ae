#include "runtime/value/collections.h"

#include <catch2/catch.hpp>

namespace pfl::test {
namespace {

TEST_CASE("a map gets room for 2^30 entries, and not for one more") {
  constexpr std::int64_t most = 1 << 30;
  CHECK(map_capacity(5, 1) == 16);
  CHECK(map_capacity(most - 1, 1) == most);
  CHECK(map_capacity(most, 0) == most);
  CHECK_THROWS_WITH(map_capacity(most, 1), Catch::Contains("more than 2^30 entries"));
}

}  // namespace
}  // namespace pfl::test
