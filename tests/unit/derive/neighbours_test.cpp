#include "runtime/derive/neighbours.h"

#include <random>

#include <catch2/catch.hpp>

#include "runtime/derive/cover.h"

namespace pfl {
namespace {

Vec3 random_point(std::mt19937& engine) { return Vec3{engine() % 2001, engine() % 2001, 0} / 1000.0 - Vec3(1, 1, 0); }

double side_of(const Vec3& a, const Vec3& b, const Vec3& point) { return glm::cross(b - a, point - a).z; }

/// What is left of a convex ring outside a triangle, in convex pieces.
std::vector<std::vector<Vec3>> without(std::vector<Vec3> ring, std::array<Vec3, 3> triangle) {
  if (side_of(triangle[0], triangle[1], triangle[2]) < 0) std::swap(triangle[1], triangle[2]);
  std::vector<std::vector<Vec3>> pieces;
  for (std::size_t edge = 0; edge < 3; ++edge) {
    std::array<std::vector<Vec3>, 2> halves;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec3& next = ring[(i + 1) % ring.size()];
      const double here = side_of(triangle[edge], triangle[(edge + 1) % 3], ring[i]);
      const double there = side_of(triangle[edge], triangle[(edge + 1) % 3], next);
      halves[here > 0].push_back(ring[i]);
      if ((here > 0) == (there > 0)) continue;
      for (auto& half : halves) half.push_back(glm::mix(ring[i], next, here / (here - there)));
    }
    pieces.push_back(halves[0]);
    ring = halves[1];
  }
  return pieces;
}

double area_of(const std::vector<std::vector<Vec3>>& pieces) {
  double area = 0;
  for (const auto& ring : pieces)
    for (std::size_t i = 2; i < ring.size(); ++i) area += side_of(ring[0], ring[i - 1], ring[i]) / 2;
  return area;
}

TEST_CASE("a cover agrees with subtracting its regions one by one") {
  const Budget budget;
  std::mt19937 engine(4);
  std::map<Occlusion, int> counts;
  for (int trial = 0; trial < 2000; ++trial) {
    const std::vector<Vec3> square{{-0.1, -0.1, 0}, {0.1, -0.1, 0}, {0.1, 0.1, 0}, {-0.1, 0.1, 0}};
    Cover cover(square[0], square[2], 1e-9);
    cover.add_ring(Cover::subject, square);
    std::vector<std::vector<Vec3>> open{square};
    for (int count = trial % 9; count >= 0; --count) {
      const std::array triangle{random_point(engine), random_point(engine), random_point(engine)};
      cover.add_ring(cover.new_region(), triangle);
      for (const auto& ring : std::exchange(open, {}))
        for (const auto& piece : without(ring, triangle))
          if (piece.size() > 2) open.push_back(piece);
    }
    const double left = area_of(open);
    const Occlusion expected = left < 1e-14 ? Occlusion::Full : left > 0.04 - 1e-14 ? Occlusion::None : Occlusion::Part;
    INFO("trial " << trial << " leaves " << left);
    CHECK(cover.measure(budget) == expected);
    ++counts[expected];
  }
  for (const Occlusion kind : {Occlusion::None, Occlusion::Part, Occlusion::Full}) CHECK(counts[kind] > 100);
}

std::vector<double> snapped(std::vector<double> cuts, const std::vector<double>& heights, std::optional<double> reach) {
  const Piece wall{.form = {.size = {5, 10, 0}}};
  Neighbours neighbours;
  // In as many phases as there are planes.
  for (const double height : heights) {
    neighbours.add({.planes = {{"storeys", {0, height, 0}, {0, 1, 0}, scope_bounds(wall.form)}}});
    neighbours.prepare();
    CHECK(neighbours.planes_across(wall, 0, "storeys").empty());
  }
  neighbours.snap(wall, 1, "storeys", reach, cuts);
  return cuts;
}

TEST_CASE("cuts snap to the planes in reach") {
  using Cuts = std::vector<double>;
  CHECK(snapped({3, 6, 9}, {3.25, 7, 8.5}, 0.5) == Cuts{3.25, 6, 8.5});
  CHECK(snapped({3, 6, 9}, {3.25, 7, 8.5}, {}) == Cuts{3.25, 7, 8.5});
  CHECK(snapped({3, 3.5}, {3.375}, 2) == Cuts{3, 3.375});
  CHECK(snapped({3, 10}, {0, 10, 9.75}, 1) == Cuts{3, 10});
}

TEST_CASE("snapping keeps the order of the cuts, and leaves no empty piece") {
  std::mt19937 engine(5);
  for (int trial = 0; trial < 300; ++trial) {
    std::set<double> cuts;
    std::vector<double> heights;
    heights.reserve(1 + trial % 11);
    for (int i = 0; i < 1 + trial % 8; ++i) cuts.insert(static_cast<double>(1 + engine() % 39) / 4);
    for (int i = 0; i < 1 + trial % 11; ++i) heights.push_back(static_cast<double>(engine() % 81) / 8);
    const std::vector<double> moved = snapped({cuts.begin(), cuts.end()}, heights, trial % 5);
    CHECK(std::ranges::adjacent_find(moved, std::greater_equal()) == moved.end());
    CHECK((moved.front() > 0 && moved.back() < 10));
  }
}

}  // namespace
}  // namespace pfl
