// Outlines with one hole that has as many corners, which are cut into quads where that is sound.
#include <algorithm>

#include <catch2/catch.hpp>

#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/outline_triangles.h"
#include "runtime/math/planar.h"

namespace pfl {
namespace {

/// Triangles that all turn left and add up to the outline's area cannot overlap. The hole may start at any corner.
void check_cover(const Ring& outer, Ring hole, double area) {
  for (std::size_t start = 0; start < hole.size(); ++start) {
    CAPTURE(start);
    const Triangulation cut = triangulate_outline({.rings = {outer, hole}});
    double covered = 0;
    for (const auto& [a, b, c] : cut.triangles) {
      const double part = doubled_area(cut.points.at(a), cut.points.at(b), cut.points.at(c)) / 2;
      CHECK(part > 0);
      covered += part;
    }
    CHECK(covered == Approx(area));
    CHECK(cut.triangles.size() == 2 * outer.size());
    std::ranges::rotate(hole, hole.begin() + 1);
  }
}

TEST_CASE("the parapet of an L is covered exactly") {
  check_cover({{0, 0}, {10, 0}, {10, 4}, {4, 4}, {4, 10}, {0, 10}}, {{1, 1}, {1, 9}, {3, 9}, {3, 3}, {9, 3}, {9, 1}},
              64 - 28);
}

TEST_CASE("a hole whose corners do not follow the outline's is covered all the same") {
  check_cover({{0, 0}, {20, 0}, {20, 2}, {0, 2}}, {{17, 1}, {18, 1.5}, {19, 1}, {18, 0.5}}, 40 - 1);
  check_cover({{0, 0}, {10, 0}, {10, 4}, {4, 4}, {4, 10}, {0, 10}}, {{7, 1}, {7, 3}, {8, 3}, {8, 2}, {9, 2}, {9, 1}},
              64 - 3);
}

}  // namespace
}  // namespace pfl
