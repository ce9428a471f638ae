#include "runtime/geometry/charts.h"

#include <numeric>
#include <random>

#include <catch2/catch.hpp>

#include "runtime/geometry/packing.h"
#include "runtime/geometry/primitives.h"
#include "runtime/geometry/proximity.h"

namespace pfl {
namespace {

std::vector<Chart> charts_of(const Mesh& mesh, const Mat4& frame = Mat4(1)) {
  std::vector<std::uint32_t> all(mesh.triangles.size());
  std::iota(all.begin(), all.end(), 0);
  return unwrap(mesh, frame, all, {.margin = 0.05, .longest_side = 16}, Budget());
}

bool holds(const Facet& facet, const Vec2& point) {
  const auto& [a, b, c] = facet.corners;
  const Vec2 weights = glm::inverse(glm::dmat2(b - a, c - a)) * (point - a);
  return weights.x > 0 && weights.y > 0 && weights.x + weights.y < 1;
}

void check_facet(const Facet& facet, const Chart& chart, const Corners& corners) {
  for (std::size_t i = 0; i < 3; ++i) {
    const double stretch =
        glm::distance(facet.corners[i], facet.corners[(i + 1) % 3]) / glm::distance(corners[i], corners[(i + 1) % 3]);
    REQUIRE((stretch > 0.76 && stretch < 1.0001));
    REQUIRE(glm::clamp(facet.corners[i], Vec2(0), chart.size) == facet.corners[i]);
  }
  const Vec2 middle = (facet.corners[0] + facet.corners[1] + facet.corners[2]) / 3.0;
  REQUIRE(std::ranges::count_if(chart.facets, [&](const Facet& other) { return holds(other, middle); }) == 1);
}

void check_charts(const Mesh& mesh, const Mat4& frame = Mat4(1)) {
  std::vector<int> uses(mesh.triangles.size());
  for (const Chart& chart : charts_of(mesh, frame)) {
    for (const Facet& facet : chart.facets) {
      ++uses[facet.triangle];
      check_facet(facet, chart, placed_corners(mesh, frame, facet.triangle));
    }
  }
  CHECK(uses == std::vector<int>(uses.size(), 1));
}

/// A strip that winds upwards three times. All of it faces up, and so would be one chart but for its overlaps.
Mesh ramp() {
  Mesh mesh;
  for (std::uint32_t i = 0; i <= 72; ++i) {
    const Vec3 out = axis_rotation({0, 1, 0}, 15.0 * i) * Vec3(1, 0, 0);
    for (const double radius : {0.1, 3.0}) mesh.positions.push_back(out * radius + Vec3(0, 0.002 * i, 0));
    if (i > 0)
      mesh.triangles.insert(mesh.triangles.end(), {{2 * i - 2, 2 * i - 1, 2 * i + 1}, {2 * i - 2, 2 * i + 1, 2 * i}});
  }
  return mesh;
}

}  // namespace

TEST_CASE("a box has a chart for each side, which is seen from its front") {
  const Mesh box = box_mesh({1, 2, 3}, Budget());
  for (const double side : {1, -1}) {
    const std::vector<Chart> charts = charts_of(box, scaling_matrix({side, 1, 1}));
    REQUIRE(charts.size() == 6);
    for (const Chart& chart : charts) {
      CHECK(chart.area() == Approx(chart.size.x * chart.size.y));
      const auto& [a, b, c] = chart.facets[0].corners;
      CHECK(glm::determinant(glm::dmat2(b - a, c - a)) * side < 0);
    }
  }
}

TEST_CASE("charts hold each triangle once, nearly keep lengths, and do not overlap") {
  check_charts(ramp());
  std::mt19937 random(5);
  for (int round = 0; round < 12; ++round) {
    CAPTURE(round);
    Mesh mesh = round % 2 == 0 ? ramp() : sphere_mesh(2, 12 + round, Budget());
    for (Vec3& position : mesh.positions) position.y += 0.003 * round * static_cast<double>(random() % 10);
    check_charts(mesh, Mat4(euler_rotation({17.0 * round, 5, 31.0 * round})) * scaling_matrix({1, 1 + round, 2}));
  }
}

TEST_CASE("triangles without area get no chart") {
  const Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, std::nan(""), 0}, {0, 1, 0}},
                  .triangles = {{0, 1, 2}, {0, 1, 3}, {0, 0, 0}, {0, 1, 4}}};
  const std::vector<Chart> charts = charts_of(mesh);
  REQUIRE(charts.size() == 1);
  CHECK(charts[0].facets[0].triangle == 3);
}

TEST_CASE("the pieces of a chart know where they are in their triangles") {
  const Mesh mesh = rect_mesh(4, 2, Budget());
  const Chart piece = clipped(charts_of(mesh)[0], [&](const Vec2&, std::uint32_t triangle, const Vec2& weights) {
    return point_at(placed_corners(mesh, Mat4(1), triangle), weights).x - 1;
  });
  CHECK(piece.area() == Approx(6));
  for (const Facet& facet : piece.facets)
    for (const glm::vec2& weights : facet.weights)
      CHECK(point_at(placed_corners(mesh, Mat4(1), facet.triangle), weights).x > 0.999);
}

TEST_CASE("packed rectangles lie apart within their pages, and fill most of them") {
  std::mt19937 random(7);
  std::vector<glm::ivec2> sizes{{256, 256}, {1, 1}};
  for (int i = 0; i < 2000; ++i) {
    const unsigned longest = i % 20 == 0 ? 120 : 12;
    const unsigned width = 1 + random() % longest;
    sizes.emplace_back(width, 1 + random() % longest);
  }
  const Packing packing = pack(sizes, 256);
  std::vector<std::vector<int>> uses(packing.pages.size(), std::vector<int>(std::size_t{256} * 256));
  int used = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto [page, corner] = packing.places[i];
    const glm::ivec2 end = corner + sizes[i];
    REQUIRE(glm::min(end, packing.pages[page]) == end);
    for (int y = corner.y; y < end.y; ++y)
      for (int x = corner.x; x < end.x; ++x) ++uses[page][y * 256 + x];
    used += sizes[i].x * sizes[i].y;
  }
  int room = 0;
  for (std::size_t page = 0; page < uses.size(); ++page) {
    CHECK(std::ranges::max(uses[page]) == 1);
    room += packing.pages[page].x * packing.pages[page].y;
  }
  CHECK(used > room * 0.8);
}

}  // namespace pfl
