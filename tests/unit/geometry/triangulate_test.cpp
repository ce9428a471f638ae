#include "runtime/geometry/triangulate.h"

#include <algorithm>
#include <limits>
#include <random>

#include <catch2/catch.hpp>

#include "runtime/math/portable.h"

namespace pfl {
namespace {

/// Checks that the triangles face along `right` x `up` and add up to `area`, from every start and in both windings.
void check_cover(std::vector<Vec2> outline, double area, const Vec3& right = {1, 0, 0}, const Vec3& up = {0, 1, 0}) {
  for (const double side : {1, -1}) {
    for (std::size_t start = 0; start < outline.size(); ++start) {
      CAPTURE(side, start);
      std::vector<Vec3> points;
      points.reserve(outline.size());
      for (const Vec2& p : outline) points.emplace_back(glm::vec3(p.x * right + p.y * up));
      double covered = 0;
      for (const auto& [a, b, c] : triangulate(points)) {
        const Vec3 doubled = glm::cross(points.at(b) - points.at(a), points.at(c) - points.at(a));
        const double part = side * glm::dot(doubled, glm::cross(right, up)) / 2;
        REQUIRE(part > 1e-4);
        covered += part;
      }
      REQUIRE(covered == Approx(area));
      std::ranges::rotate(outline, outline.begin() + 1);
    }
    std::ranges::reverse(outline);
  }
}

TEST_CASE("triangles and convex faces become fans") {
  CHECK(triangulate(std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}) == std::vector<Triangle>{{0, 1, 2}});
  CHECK(triangulate(std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {1, 1, 0.2}, {0, 1, 0}}) ==
        std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}});
}

TEST_CASE("concave outlines are covered exactly") {
  check_cover({{0, 0}, {2, 1}, {4, 0}, {2, 3}}, 4);
  check_cover({{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}, 7);
}

TEST_CASE("repeated points, collinear points and spikes leave no empty triangle") {
  check_cover({{0, 0}, {0, 0}, {1, 0}, {2, 0}, {2, 2}, {2, 2}, {0, 2}, {0, 1}, {0, 0}}, 4);
  check_cover({{0, 0}, {2, 0}, {2, 1}, {5, 1}, {2, 1}, {2, 2}, {0, 2}}, 4);
  CHECK(triangulate(std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {0, 1, 0}}).size() == 3);
}

TEST_CASE("a wall with a bridged window survives 32-bit floats at any angle") {
  for (int degrees = 0; degrees < 360; degrees += 7) {
    CAPTURE(degrees);
    const Vec3 right(portable::cos(degrees), 0, portable::sin(degrees));
    check_cover({{0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}, {0, 0}, {2, 0}, {4, 0}, {4, 3}, {0, 3}}, 11, right,
                glm::cross(right, Vec3(-0.8 * right.z, 0.6, 0.8 * right.x)));
  }
}

TEST_CASE("outlines without area give nothing") {
  CHECK(triangulate({}).empty());
  CHECK(triangulate(std::vector<Vec3>(5, Vec3(1))).empty());
  CHECK(triangulate(std::vector<Vec3>{Vec3(0), Vec3(1), Vec3(3), Vec3(2)}).empty());
  const double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK(triangulate(std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {1, nan, 0}, {0, 1, 0}}).empty());
}

TEST_CASE("outlines that cross themselves give indices in range") {
  CHECK(triangulate(std::vector<Vec3>{{0, 0, 0}, {1, 1, 0}, {1, 0, 0}, {0, 1, 0}}).size() == 2);
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const unsigned grid = round % 2 == 0 ? 4 : 1000;
    std::vector<Vec3> outline(round < 2 ? 50'000 : 4 + random() % 12);
    for (Vec3& point : outline) point = {random() % grid, random() % grid, 0};
    const std::vector<Triangle> triangles = triangulate(outline);
    REQUIRE(triangles.size() <= outline.size() - 2);
    REQUIRE(std::ranges::all_of(triangles, [&](const Triangle& t) { return std::ranges::max(t) < outline.size(); }));
  }
}

}  // namespace
}  // namespace pfl
