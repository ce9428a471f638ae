#include "runtime/geometry/primitives.h"

#include <algorithm>
#include <limits>
#include <numbers>
#include <set>

#include <catch2/catch.hpp>

#include "runtime/math/portable.h"
#include "tests/unit/geometry/open_edges.h"

namespace pfl {
namespace {

using Catch::Contains;
using test::open_edges;
using test::Place;
using test::place;
using Outline = std::vector<Vec2>;
using Path = std::vector<Vec3>;

constexpr double pi = std::numbers::pi;
constexpr double infinity = std::numeric_limits<double>::infinity();
const Budget budget;
const Outline square = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
const Path upwards = {{0, 0, 0}, {0, 2, 0}};

Outline circle(double radius, int steps, const Vec2& centre = {0, 0}) {
  Outline points;
  for (int i = 0; i <= steps; ++i)
    points.push_back(centre + radius * Vec2(portable::cos(360.0 * i / steps), portable::sin(360.0 * i / steps)));
  return points;
}

Outline reversed(Outline points) {
  std::ranges::reverse(points);
  return points;
}

/// Every triangle has area and an unmirrored texture, and its normals are within `cosine` of its own.
void check_surface(const Mesh& mesh, double cosine) {
  REQUIRE(mesh.normals.size() == mesh.positions.size());
  REQUIRE(mesh.uvs.size() == mesh.positions.size());
  std::set<std::uint32_t> used;
  for (const Triangle& triangle : mesh.triangles) {
    const auto [a, b, c] = triangle;
    const Vec3 doubled = glm::cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
    REQUIRE(glm::length(doubled) > 1e-9);
    REQUIRE(glm::determinant(glm::mat2(mesh.uvs[b] - mesh.uvs[a], mesh.uvs[c] - mesh.uvs[a])) < 0);
    for (const std::uint32_t corner : triangle) {
      used.insert(corner);
      REQUIRE(glm::length(mesh.normals[corner]) == Approx(1));
      REQUIRE(glm::dot(Vec3(mesh.normals[corner]), glm::normalize(doubled)) > cosine);
      REQUIRE(glm::clamp(mesh.uvs[corner], 0.0F, 1.0F) == mesh.uvs[corner]);
    }
  }
  REQUIRE(used.size() == mesh.positions.size());
}

constexpr double flat = 0.99999;
constexpr double curved = 0.9;

void check_solid(const Mesh& mesh, double volume, double cosine) {
  CAPTURE(volume);
  check_surface(mesh, cosine);
  CHECK(open_edges(mesh) == 0);
  CHECK(mesh_volume(mesh) == Approx(volume).epsilon(cosine == flat ? 1e-9 : 0.01));
}

std::size_t normals_at(const Mesh& mesh, const Vec3& point) {
  std::set<Place> normals;
  for (std::size_t i = 0; i < mesh.positions.size(); ++i)
    if (glm::distance(mesh.positions[i], point) < 1e-9) normals.insert(place(mesh.normals[i]));
  return normals.size();
}

TEST_CASE("a box and a rectangle start at the origin") {
  const Mesh box = box_mesh({1, 2, 3}, budget);
  check_solid(box, 6, flat);
  CHECK(mesh_bounds(box).min == Vec3(0));
  CHECK(mesh_bounds(box).max == Vec3(1, 2, 3));
  const Mesh rect = rect_mesh(2, 3, budget);
  check_surface(rect, flat);
  CHECK(mesh_bounds(rect).max == Vec3(2, 0, 3));
  CHECK(mesh_area(rect) == 6);
  CHECK(rect.normals[0] == glm::vec3(0, 1, 0));
}

TEST_CASE("a sphere has exact normals") {
  const Mesh sphere = sphere_mesh(2, 64, budget);
  check_solid(sphere, 32 * pi / 3, curved);
  CHECK(mesh_bounds(sphere).min == Vec3(-2));
  for (std::size_t i = 0; i < sphere.positions.size(); ++i)
    REQUIRE(glm::distance(Vec3(sphere.normals[i]), sphere.positions[i] / 2.0) < 1e-6);
}

TEST_CASE("cylinders and cones are round with sharp rims") {
  const Mesh cylinder = cylinder_mesh(1, 3, 64, budget);
  check_solid(cylinder, 3 * pi, curved);
  CHECK(mesh_bounds(cylinder).min == Vec3(-1, 0, -1));
  CHECK(normals_at(cylinder, {0, 3, -1}) == 2);
  check_solid(cone_mesh(1, 3, 0, 64, budget), pi, curved);
  check_solid(cone_mesh(0, 3, 1, 64, budget), pi, curved);
  check_solid(cone_mesh(2, 3, 1, 64, budget), 7 * pi, curved);
  CHECK(normals_at(cone_mesh(2, 0.1, 1, 64, budget), {1, 0.1, 0}) == 2);
}

TEST_CASE("few segments give flat sides, and any count is closed") {
  check_solid(cylinder_mesh(1, 1, 4, budget), 2, flat);
  check_solid(cone_mesh(1, 3, 0, 4, budget), 2, flat);
  check_solid(sphere_mesh(1, 4, budget), 4.0 / 3, flat);
  for (std::int64_t segments = 3; segments < 14; ++segments) {
    for (const Mesh& mesh : {sphere_mesh(0.7, segments, budget), cone_mesh(0.7, 1, 0, segments, budget)}) {
      check_surface(mesh, segments <= 6 ? flat : 0.7);
      CHECK(open_edges(mesh) == 0);
    }
  }
}

TEST_CASE("a lathe faces outwards whichever way its profile runs") {
  const Outline cup = {{0, 0}, {2, 0}, {2, 0}, {2, 3}, {1, 3}, {1, 1}, {1e-16, 1}};
  const Outline closed_along_axis = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
  for (const auto& [profile, volume] :
       {std::pair(cup, 10 * pi), {closed_along_axis, pi}, {circle(1, 64, {3, 0}), 6 * pi * pi}}) {
    check_solid(lathe_mesh(profile, 64, budget), volume, curved);
    check_solid(lathe_mesh(reversed(profile), 64, budget), volume, curved);
  }
  CHECK(normals_at(lathe_mesh(circle(1, 64, {3, 0}), 64, budget), {0, 0, -4}) == 1);
  CHECK(open_edges(lathe_mesh(Outline{{1, 1}, {1, 0}}, 8, budget)) == 16);
  CHECK(lathe_mesh(Outline{{1, 0}, {2, 0}}, 8, budget).normals[0] == glm::vec3(0, 1, 0));
}

TEST_CASE("a lathe tells a dome from a tip") {
  Outline dome = circle(1, 32);
  dome.resize(9);
  CHECK(normals_at(lathe_mesh(dome, 16, budget), {0, 1, 0}) == 1);
  CHECK(normals_at(lathe_mesh(Outline{{1, 0}, {0, 0.2}}, 16, budget), {0, 0.2, 0}) == 16);
}

TEST_CASE("a sweep is capped and mitred, and upright on a level path") {
  const Outline angle = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
  for (const Outline& outline : {angle, reversed(angle)}) {
    const Mesh beam = sweep_mesh(outline, Path{{0, 0, 0}, {0, 0, -5}}, {}, budget);
    check_solid(beam, 20, flat);
    CHECK(mesh_bounds(beam).max == Vec3(2, 3, 0));
  }
  CHECK(mesh_bounds(sweep_mesh(angle, upwards, {}, budget)).max == Vec3(2, 2, 3));
  CHECK(mesh_bounds(sweep_mesh(angle, Path{{0, 0, 0}, {0, 9, 0}, {9, 9, 0}}, {}, budget)).max.y == Approx(12));
  check_solid(sweep_mesh(square, Path{{0, 0, 0}, {4, 0, 0}, {4, 0, 0}, {4, 3, 0}, {4, 3, 5}}, {}, budget), 12, flat);
}

TEST_CASE("a sweep tapers") {
  check_solid(sweep_mesh(square, upwards, std::vector{2.0, 1.0}, budget), 14.0 / 3, flat);
  check_solid(sweep_mesh(square, upwards, std::vector{3.0, 0.0}, budget), 6, flat);
}

TEST_CASE("a strong taper gets rings, so that it does not shade as facets") {
  const std::vector<double> scales = {1, 0.1};
  for (const Mesh& mesh : {cone_mesh(1, 2, 0.1, 64, budget), sweep_mesh(circle(1, 64), upwards, scales, budget)}) {
    check_solid(mesh, 2 * pi * 1.11 / 3, curved);
    const auto radius = [&](std::uint32_t i) { return 1 - 0.45 * mesh.positions[i].y; };
    for (const auto& [a, b, c] : mesh.triangles)
      REQUIRE(std::max({radius(a), radius(b), radius(c)}) < 1.7 * std::min({radius(a), radius(b), radius(c)}));
  }
}

TEST_CASE("a sweep along a closed path is a ring without a seam") {
  check_solid(sweep_mesh(square, Path{{0, 0, 0}, {4, 0, 0}, {4, 0, 4}, {0, 0, 4}, {1e-15, 0, 0}}, {}, budget), 16,
              flat);
  Path knot;
  double length = 0;
  for (int degrees = 0; degrees <= 360; degrees += 2) {
    const double radius = 3 + portable::cos(3 * degrees);
    knot.emplace_back(radius * portable::cos(2 * degrees), portable::sin(3 * degrees),
                      radius * portable::sin(2 * degrees));
    if (degrees > 0) length += glm::distance(knot.back(), knot[knot.size() - 2]);
  }
  const Mesh tube = sweep_mesh(circle(0.3, 48), knot, {}, budget);
  check_solid(tube, pi * 0.09 * length, 0.98);
  CHECK(normals_at(tube, tube.positions[0]) == 1);
}

TEST_CASE("wrong sizes are named") {
  CHECK_THROWS_WITH(box_mesh({1, -2, 1}, budget), "the `height` of a box must be more than 0, but is -2");
  CHECK_THROWS_WITH(rect_mesh(1, 0, budget), Contains("`depth`"));
  CHECK_THROWS_WITH(sphere_mesh(infinity, 8, budget), "the `radius` of a sphere must be finite, but is inf");
  CHECK_THROWS_WITH(sphere_mesh(infinity * 0, 8, budget), Contains("finite, but is nan"));
  CHECK_THROWS_WITH(sphere_mesh(1e300, 8, budget), Contains("1e300"));
  CHECK_THROWS_WITH(cylinder_mesh(1, 1, 2, budget), "the `segments` of a cylinder must be at least 3, but is 2");
  CHECK_THROWS_WITH(cone_mesh(0, 1, 0, 8, budget), Contains("`radius`"));
  CHECK_THROWS_WITH(cone_mesh(1, 1, -1, 8, budget), Contains("`top_radius`"));
  CHECK_THROWS_WITH(lathe_mesh({}, 8, budget), Contains("at least 2 different points, but has 0"));
  CHECK_THROWS_WITH(lathe_mesh(Outline{{1, 0}, {-1, 1}}, 8, budget), Contains("`profile[1].x`"));
  CHECK_THROWS_WITH(lathe_mesh(Outline{{0, 0}, {0, 1}}, 8, budget), Contains("leave the axis"));
  CHECK_THROWS_WITH(sweep_mesh({}, upwards, {}, budget), Contains("`outline`"));
  CHECK_THROWS_WITH(sweep_mesh(Outline{{0, 0}, {1, 1}, {2, 2}}, upwards, {}, budget), Contains("one line"));
  CHECK_THROWS_WITH(sweep_mesh(Outline{{0, 0}, {2, 2}, {2, 0}, {0, 1}}, upwards, {}, budget), Contains("cross"));
  CHECK_THROWS_WITH(sweep_mesh(square, Path(2, Vec3(1)), {}, budget), Contains("`path`") && Contains("has 1"));
  CHECK_THROWS_WITH(sweep_mesh(square, Path{Vec3(0), Vec3(1), Vec3(0)}, {}, budget),
                    Contains("back, but does at point 1"));
  CHECK_THROWS_WITH(sweep_mesh(square, upwards, std::vector{1.0}, budget), Contains("1 item for 2 points"));
  CHECK_THROWS_WITH(sweep_mesh(square, upwards, std::vector{1.0, -1.0}, budget), Contains("`scales[1]`"));
}

TEST_CASE("huge counts meet the memory limit before they are allocated") {
  for (const std::int64_t segments : {std::int64_t{1} << 32, std::numeric_limits<std::int64_t>::max()}) {
    CHECK_THROWS_WITH(sphere_mesh(1, segments, budget), Contains("--max-memory"));
    CHECK_THROWS_WITH(cylinder_mesh(1, 1, segments, budget), Contains("--max-memory"));
    CHECK_THROWS_WITH(lathe_mesh(Outline{{1, 0}, {1, 1}}, segments, budget), Contains("--max-memory"));
  }
  CHECK_THROWS_WITH(sweep_mesh(circle(1, 20'000), upwards, {}, Budget({.max_memory_mib = 1})),
                    Contains("--max-memory"));
}

MeshLists cube() {
  return {.points = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}},
          .faces = {{3, 2, 1, 0}, {4, 5, 6, 7}, {0, 1, 5, 4}, {2, 3, 7, 6}, {1, 2, 6, 5}, {0, 4, 7, 3}}};
}

TEST_CASE("a mesh from lists is flat unless it asks to be smooth") {
  MeshLists lists = cube();
  lists.faces.push_back({0, 1, 1});
  lists.colors.assign(8, {2, 0.5, 0});
  const Mesh mesh = mesh_from_lists(lists, budget);
  CHECK(mesh.triangles.size() == 12);
  CHECK(mesh_volume(mesh) == Approx(1));
  CHECK(mesh.normals.empty());
  CHECK(mesh.colors.at(7) == glm::vec4(1, 0.5, 0, 1));
  lists.smooth = true;
  const Mesh smooth = mesh_from_lists(lists, budget);
  for (std::size_t i = 0; i < 8; ++i)
    CHECK(glm::distance(Vec3(smooth.normals.at(i)), glm::normalize(lists.points[i] - 0.5)) < 1e-6);
  lists.normals.assign(8, {0, 0, 5});
  CHECK(mesh_from_lists(lists, budget).normals.at(3) == glm::vec3(0, 0, 1));
}

TEST_CASE("smoothing crosses a seam but not a crease") {
  for (const auto& [rise, normals] : {std::pair(0.5, 1U), {1.0, 2U}}) {
    const MeshLists lists{.points = {{0, 0, 0}, {0, 0, 1}, {1, rise, 0}, {0, 0, 0}, {-1, 0, 0}, {0, 0, 1}},
                          .faces = {{0, 1, 2}, {3, 4, 5}},
                          .smooth = true};
    CHECK(normals_at(mesh_from_lists(lists, budget), {0, 0, 0}) == normals);
  }
}

TEST_CASE("wrong lists name the face and the index") {
  MeshLists lists = cube();
  SECTION("past the end") {
    lists.faces[2][1] = 8;
    CHECK_THROWS_WITH(mesh_from_lists(lists, budget), "face 2 of a mesh has the index 8, but the mesh has 8 points");
  }
  SECTION("negative") {
    lists.faces[0][0] = -1;
    CHECK_THROWS_WITH(mesh_from_lists(lists, budget), Contains("index -1"));
  }
  SECTION("short") {
    lists.faces[5] = {0, 1};
    CHECK_THROWS_WITH(mesh_from_lists(lists, budget), "face 5 of a mesh has 2 points, but needs at least 3");
  }
  SECTION("not finite") {
    lists.points[4].y = infinity;
    CHECK_THROWS_WITH(mesh_from_lists(lists, budget), "the `points[4]` of a mesh must be finite, but has inf");
  }
  SECTION("too few UVs") {
    lists.uvs.resize(3);
    CHECK_THROWS_WITH(mesh_from_lists(lists, budget), Contains("`uvs`") && Contains("3 items for 8 points"));
  }
  SECTION("zero normal") {
    lists.normals.assign(8, Vec3(0));
    CHECK_THROWS_WITH(mesh_from_lists(lists, budget), Contains("`normals[0]`"));
  }
}

}  // namespace
}  // namespace pfl
