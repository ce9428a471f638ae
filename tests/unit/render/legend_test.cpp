#include "runtime/render/legend.h"

#include <catch2/catch.hpp>

namespace pfl::rendering {
namespace {

TEST_CASE("objects have colours of their own up to the limit, and one more is refused") {
  constexpr std::size_t limit = 16'777'215;
  CHECK_NOTHROW(check_instance_colors(limit));
  CHECK_THROWS_WITH(check_instance_colors(limit + 1), Catch::Contains("more objects than a picture has colours"));

  std::string uses(limit + 1, 0);
  for (ObjectId id = 0; id < limit; ++id) {
    const auto [red, green, blue] = instance_color(id);
    ++uses[red * 65536U + green * 256U + blue];
  }
  CHECK(uses[0] == 0);
  CHECK(uses.find_first_not_of(1, 1) == std::string::npos);
}

}  // namespace
}  // namespace pfl::rendering
