#include "runtime/surface/survey.h"

#include <bit>

#include <catch2/catch.hpp>

#include "runtime/base/parallel.h"
#include "runtime/geometry/primitives.h"
#include "runtime/geometry/proximity.h"

namespace pfl {
namespace {

constexpr WantedSurroundings everything = (1U << 11U) - 1;

struct Yard {
  Budget budget;
  Scene scene{budget};

  ObjectId add(Mesh mesh, const Vec3& place, bool is_double_sided = false) {
    const Surface surface{std::make_shared<MadeGeometry>(std::move(mesh)),
                          scene.intern(Material{.double_sided = is_double_sided})};
    return scene.add(Scene::root,
                     {.transform = translation_matrix(place), .model = scene.intern(Model{.surfaces = {surface}})});
  }
  ObjectId box(const Vec3& from, const Vec3& to) { return add(box_mesh(to - from, budget), from); }
  ObjectId ground(double y = 0) { return add(rect_mesh(30, 30, budget), {-15, y, -15}); }
  /// Faces +z if `across` is +x.
  ObjectId sheet(const Vec3& corner, const Vec3& across, double height, bool is_double_sided = false) {
    const Vec3 rise(0, height, 0);
    return add({.positions = {Vec3(0), across, across + rise, rise}, .triangles = {{0, 1, 2}, {0, 2, 3}}}, corner,
               is_double_sided);
  }

  Probe probe(ObjectId id, const Vec3& point) const {
    const Mesh& mesh = scene.model(scene[id].model).surfaces[0].geometry->mesh();
    for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
      const Corners corners = placed_corners(mesh, scene.world_transform(id), t);
      if (closest_point(corners, point).distance < 1e-9) return {point, glm::normalize(area_normal(corners)), t};
    }
    throw std::logic_error("the point is not on the object");
  }
  Surroundings at(const Survey& survey, ObjectId id, const Vec3& point, std::optional<std::size_t> sources = {}) const {
    const Probe one = probe(id, point);
    Surroundings result;
    survey.measure({id, 0, 0.01, everything, sources}, {&one, 1}, {&result, 1});
    return result;
  }
};

TEST_CASE("a field and the walls of a block get their share of the weather") {
  Yard yard;
  const ObjectId ground = yard.ground(5);
  const ObjectId block = yard.box({0, 4, 0}, {4, 11, 4});
  yard.scene.set_role(yard.box({-14, 7, 5}, {-6, 8, 14}), Role::Collider);
  const Survey survey(yard.scene);

  const Surroundings field = yard.at(survey, ground, {-13, 5, 13});
  CHECK(field.sky == Approx(1));
  CHECK(field.rain == Approx(1));
  CHECK(field.occlusion == 0);
  CHECK(field.height == Approx(0).margin(1e-9));
  const Surroundings south = yard.at(survey, block, {2, 7, 4});
  CHECK(south.height == Approx(2));
  CHECK(south.sky == Approx(0.5));
  CHECK(south.sun > 0.6);
  CHECK(yard.at(survey, block, {2, 7, 0}).sun < 0.1);
  CHECK(yard.at(survey, block, {2, 5.01, 4}).occlusion > 0.8);
  CHECK(yard.at(survey, block, {2, 5.4, 4}).occlusion < 0.02);
  CHECK(yard.at(survey, block, {2, 5.05, 4}).water > south.water + 0.3);
}

TEST_CASE("without ground, heights count from the foot of what stands there") {
  Yard yard;
  yard.box({0, 10, 0}, {0.2, 13, 5});
  const ObjectId roof = yard.box({0, 13, 0}, {5, 13.2, 5});
  CHECK(yard.at(Survey(yard.scene), roof, {1, 13.2, 2}).height == Approx(3.2));
}

TEST_CASE("no weather leaks through a wall that is one sheet, and a porch is outdoors but dry") {
  Yard yard;
  const ObjectId ground = yard.ground();
  yard.sheet({0, 0, 4}, {4, 0, 0}, 3);
  yard.sheet({4, 0, 4}, {0, 0, -4}, 3);
  yard.sheet({0, 0, 0}, {0, 0, 4}, 3);
  const ObjectId flipped = yard.sheet({0, 0, 0}, {4, 0, 0}, 3, true);
  yard.box({0, 3, 0}, {4, 3.1, 6});
  const Survey survey(yard.scene);

  for (const double x : {0.01, 1.3, 3.99}) {
    const Surroundings inside = yard.at(survey, ground, {x, 0, 3.99});
    CHECK(inside.outdoors + inside.sky + inside.rain + inside.water == 0);
    CHECK(yard.at(survey, ground, {x, 0, 4.01}).outdoors == Approx(1));
  }
  CHECK(yard.at(survey, ground, {2, 0, 5.88}).rain < 0.01);
  CHECK(yard.at(survey, ground, {2, 0, 6.12}).rain > 0.99);
  CHECK(yard.at(survey, flipped, {2, 1, 0}).outdoors == Approx(1));
}

TEST_CASE("the borders between the pieces of a wall are no edges") {
  Yard yard;
  const ObjectId left = yard.box({0, 0, 0}, {2, 3, 0.3});
  yard.box({2, 0, 0}, {4, 1.3, 0.3});
  yard.box({2.001, 1.3, 0}, {4, 3, 0.3});
  yard.box({0, 0, 0.3}, {4, 0.5, 1});
  const ObjectId ball = yard.add(sphere_mesh(0.5, 32, yard.budget), {9, 0, 0});
  const Survey survey(yard.scene);

  CHECK(yard.at(survey, left, {1.99, 1.5, 0.3}).edge_distance == 0.5);
  CHECK(yard.at(survey, left, {1.99, 1.5, 0.3}).curvature == 0);
  CHECK(yard.at(survey, left, {0.2, 1.5, 0.3}).edge_distance == Approx(0.2));
  CHECK(yard.at(survey, left, {0.005, 1.5, 0.3}).curvature > 20);
  CHECK(yard.at(survey, ball, {9, 0.5, 0}).curvature == Approx(2).epsilon(0.1));
}

TEST_CASE("water runs down from a sill, most of all from its ends, and from a source") {
  Yard yard;
  yard.ground();
  const ObjectId wall = yard.box({0, 0, -1}, {6, 8, 0});
  const ObjectId sill = yard.box({2, 4, 0}, {3.2, 4.06, 0.08});
  Survey survey(yard.scene);
  const std::size_t sources = survey.add_sources([&](ObjectId id, std::uint32_t) { return id == sill; }, 2);
  const auto at = [&](double x, double y) { return yard.at(survey, wall, {x, y, 0}, sources); };

  CHECK(at(2, 3.7).water > 0.6);
  CHECK(at(2, 3.7).water > at(2, 3).water);
  CHECK(at(2.6, 3.9).water > 0.2);
  CHECK(at(1.7, 3.7).water < 0.15);
  CHECK(at(2, 4.3).water < 0.15);
  CHECK(at(2, 3.7).runoff > 0.5);
  CHECK(at(2, 4.3).runoff == 0);
  CHECK(at(2.6, 3.7).distance == Approx(0.3).margin(0.02));
  CHECK(at(2.6, 1).distance == 2);
}

TEST_CASE("values do not depend on threads, batches, the order of objects or what is far away") {
  const auto measure = [](bool is_other) {
    Yard yard;
    if (is_other) yard.box({60, -9, 0}, {70, 20, 9});
    if (is_other) yard.ground();
    yard.box({0.3, 1, 0}, {1, 1.1, 0.1});
    const ObjectId wall = yard.box({0, 0, -1}, {2, 2, 0});
    if (!is_other) yard.ground();
    std::vector<Probe> probes;
    probes.reserve(400);
    for (int row = 0; row < 20; ++row)
      for (int column = 0; column < 20; ++column)
        probes.push_back(yard.probe(wall, {0.01 + column * 0.09, 0.01 + row * 0.09, 0}));
    std::vector<Surroundings> results(probes.size());
    const Survey survey(yard.scene);
    const std::size_t batch = is_other ? 4 : probes.size();
    parallel_for(yard.budget, probes.size() / batch, [&](std::size_t i) {
      survey.measure({wall, 0, 0.01, everything}, std::span(probes).subspan(i * batch, batch),
                     std::span(results).subspan(i * batch, batch));
    });
    using Numbers = std::array<double, sizeof(Surroundings) / sizeof(double)>;
    std::vector<Numbers> numbers;
    numbers.reserve(results.size());
    for (const Surroundings& result : results) numbers.push_back(std::bit_cast<Numbers>(result));
    return numbers;
  };
  const bool is_same = measure(false) == measure(true);
  CHECK(is_same);
}

}  // namespace
}  // namespace pfl
