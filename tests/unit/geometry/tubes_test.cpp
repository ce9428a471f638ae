#include "runtime/geometry/tubes.h"

#include <algorithm>
#include <numbers>

#include <catch2/catch.hpp>

#include "runtime/base/hash.h"
#include "runtime/geometry/silhouette.h"
#include "runtime/math/portable.h"
#include "runtime/math/transform.h"
#include "tests/unit/geometry/open_edges.h"

namespace pfl {
namespace {

using Joints = std::vector<LineJoint>;

Mesh tube(const Joints& joints, std::uint32_t sides = 4, float bulge = 0) {
  const CenterLine line{.count = static_cast<std::uint32_t>(joints.size()), .sides = sides, .bulge = bulge};
  return tube_mesh({joints, {line}}, Budget());
}

bool is_closed(const Mesh& mesh) { return test::open_edges(mesh) == 0; }

Joints elbow(double degrees, double second_length = 3) {
  const Vec3 onward(portable::sin(degrees), portable::cos(degrees), 0);
  return {{{0, -3, 0}, 0.2}, {Vec3(0), 0.2}, {onward * second_length, 0.2}};
}

/// Of a tube with four sides and a width of 0.2.
constexpr double section = 0.02;

TEST_CASE("a mitred tube keeps its cross-section through bends in any plane") {
  const Joints stairs = {{{0, 0, 0}, 0.2}, {{0, 1, 0}, 0.2}, {{1, 1, 0}, 0.2}, {{1, 1, 1}, 0.2}, {{1, 2, 1}, 0.2}};
  const Mesh mesh = tube(stairs);
  CHECK(is_closed(mesh));
  // A twist or a pinch would take volume away.
  CHECK(mesh_volume(mesh) == Approx(4 * section));
  for (const double degrees : {0, 10, 39, 41, 90}) CHECK(mesh_volume(tube(elbow(degrees))) == Approx(6 * section));
}

TEST_CASE("a bend changes gradually up to a full reversal, and stays near its joint") {
  double last_area = mesh_area(tube(elbow(0), 8));
  for (int degrees = 1; degrees <= 180; ++degrees) {
    CAPTURE(degrees);
    const Mesh mesh = tube(elbow(degrees), 8);
    REQUIRE(is_closed(mesh));
    REQUIRE(mesh_area(mesh) == Approx(last_area).epsilon(0.002));
    REQUIRE(mesh_volume(mesh) == Approx(6 * section * std::numbers::sqrt2).epsilon(0.02));
    if (degrees >= 90) REQUIRE(mesh_bounds(mesh).max.y < 0.15);
    last_area = mesh_area(mesh);
  }
}

TEST_CASE("a leg that grows from nothing changes the tube gradually") {
  const Mesh before = tube({{{0, -3, 0}, 0.2}, {Vec3(0), 0.2}});
  const Mesh after = tube(elbow(GENERATE(30, 90, 150), 1e-6));
  CHECK(mesh_area(after) == Approx(mesh_area(before)).margin(1e-4));
  CHECK(glm::distance(mesh_bounds(after).max, mesh_bounds(before).max) < 1e-4);
}

TEST_CASE("textures lie at true scale, and normals are those of the surface") {
  const Mesh mesh = tube(elbow(GENERATE(0, 60, 90)), 12);
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)})
      REQUIRE(glm::distance(mesh.uvs[from], mesh.uvs[to]) ==
              Approx(glm::distance(mesh.positions[from], mesh.positions[to])).epsilon(1e-4));
    REQUIRE(glm::determinant(glm::mat2(mesh.uvs[b] - mesh.uvs[a], mesh.uvs[c] - mesh.uvs[a])) < 0);
    const Vec3 face = glm::cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
    REQUIRE(glm::dot(Vec3(mesh.normals[a]), glm::normalize(face)) > 0.96);
  }
}

TEST_CASE("a tube tapers to a point, and bulges by no more than its radius") {
  const Mesh cone = tube({{Vec3(0), 0.2}, {{0, 3, 0}, 0}});
  CHECK(cone.triangles.size() == 6);
  CHECK(mesh_volume(cone) == Approx(section));
  const Joints post = {{Vec3(0), 0.2}, {{0, 1, 0}, 0.2}};
  CHECK(mesh_bounds(tube(post, 8, 5)).max.y == Approx(1.1));
  CHECK(mesh_bounds(tube(post, 8, 0.03F)).max.y == Approx(1.03));
  CHECK(tube({{Vec3(0), 0}, {{0, 1, 0}, 0}}).positions.empty());
}

TEST_CASE("a loop is mitred where it closes") {
  const Joints square = {{{0, 0, 0}, 0.2}, {{0, 1, 0}, 0.2}, {{1, 1, 0}, 0.2}, {{1, 0, 0}, 0.2}, {{0, 0, 0}, 0.2}};
  const Mesh mesh = tube(square);
  CHECK(mesh_volume(mesh) == Approx(4 * section));
  CHECK(std::ranges::any_of(mesh.positions, [](const Vec3& p) { return glm::distance(p, {-0.1, -0.1, 0}) < 1e-9; }));
}

TEST_CASE("any tangle gives a closed tube of finite points and unit normals") {
  std::uint64_t state = 1;
  const auto draw = [&](std::uint64_t choices) { return static_cast<double>(scramble(++state) % choices); };
  for (int round = 0; round < 2000; ++round) {
    // A small grid makes for reversals, repeats and loops.
    Joints joints = {{Vec3(0), 1}, {{1, 0, 0}, draw(4)}};
    for (int i = 0; i < round % 9; ++i) joints.push_back({{draw(3), draw(2), draw(2)}, draw(4) * draw(4) / 2});
    CAPTURE(round);
    const Mesh mesh = tube(joints, static_cast<std::uint32_t>(3 + round % 4), static_cast<float>(draw(2)));
    REQUIRE(std::ranges::all_of(mesh.positions, [](const Vec3& point) { return is_finite(point); }));
    REQUIRE(std::ranges::all_of(mesh.normals, [](const glm::vec3& n) { return std::abs(glm::length(n) - 1) < 1e-4F; }));
    REQUIRE(is_closed(mesh));
  }
}

TEST_CASE("a silhouette has no inner edges, and keeps holes") {
  const Joints square = {{{0, 0, 0}, 2}, {{0, 10, 0}, 2}, {{10, 10, 0}, 2}, {{10, 0, 0}, 2}, {{0, 0, 0}, 2}};
  const Mesh frame = tube(square);
  const std::vector<Vec2> points(frame.positions.begin(), frame.positions.end());
  auto loops = silhouette(points, frame.triangles);
  for (auto& loop : loops) std::ranges::sort(loop);
  CHECK(loops == std::vector<std::vector<GridPoint>>{{{-1, -1}, {-1, 11}, {11, -1}, {11, 11}},
                                                     {{1, 1}, {1, 9}, {9, 1}, {9, 9}}});
}

}  // namespace
}  // namespace pfl
