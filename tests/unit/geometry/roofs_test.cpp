#include <catch2/catch.hpp>

#include "runtime/base/error.h"
#include "tests/unit/geometry/random_outlines.h"
#include "tests/unit/geometry/roof_checks.h"

using namespace pfl;
using namespace pfl::test;

namespace {

const Budget budget;
const Outline oblong = rectangle_outline({0, 0}, {10, 6});
const Outline ell{{{{0, 0}, {10, 0}, {10, 4}, {4, 4}, {4, 10}, {0, 10}}}};
const RoofPlan hip{RoofKind::Hip, 45};
const RoofPlan gable{RoofKind::Gable, 45};

std::vector<RoofPlan> every_plan() {
  std::vector<RoofPlan> plans;
  for (const double overhang : {0.0, 0.5})
    for (const RoofKind kind : {RoofKind::Hip, RoofKind::Gable, RoofKind::Shed, RoofKind::Pyramid, RoofKind::Mansard})
      plans.push_back({.kind = kind,
                       .angle = 50,
                       .overhang = overhang,
                       .gable_overhang = overhang / 2,
                       .break_height = 1,
                       .direction = kind == RoofKind::Shed ? Vec2(1, 2) : Vec2(0)});
  plans.push_back({.kind = RoofKind::Gable, .direction = {1, 0}});
  plans.push_back({.kind = RoofKind::Gable, .gable_overhang = 0.4, .direction = {0, 1}});
  // It all but shuts the gaps between cells, which leaves slits.
  plans.push_back({.overhang = 1});
  return plans;
}

Outline random_outline(Dice& dice, int seed) {
  constexpr std::array noises{0.0, 1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 0.02, 0.3};
  if (seed % 4 == 0) return star(dice, 4 + dice.below(30));
  Outline outline = cells(dice, 2 + dice.below(7));
  return seed % 4 == 1 ? outline : jittered(outline, dice, noises[static_cast<std::size_t>(seed) % noises.size()]);
}

Polyhedron roof_on(const Outline& outline, const RoofPlan& plan) {
  Roof roof = make_roof(outline, plan, budget);
  CHECK_FALSE(roof.is_simplified);
  return std::move(roof.solid);
}

bool has_angle(const Face& slope, double angle) { return std::abs(slope.normal.z - portable::cos(angle)) < 1e-9; }

RoofMeasures check_sound(const Outline& outline, const RoofPlan& plan) {
  const Polyhedron roof = roof_on(outline, plan);
  const RoofMeasures measures = measure(roof);
  CHECK(measures.is_closed);
  CHECK(measures.faces_outwards);
  CHECK(measures.volume > 0);
  CHECK(measures.warp < 1e-4);
  CHECK(measures.floor_area == Approx(outline_area(outline)).epsilon(1e-3));
  CHECK(measures.slope_area == Approx(measures.floor_area + measures.soffit_area));
  CHECK(std::ranges::all_of(roof.faces, [&](const Face& face) {
    if (!is_slope(face) || has_angle(face, plan.angle)) return true;
    if (plan.kind == RoofKind::Pyramid) return face.normal.z > portable::cos(plan.angle);
    return plan.kind == RoofKind::Mansard && has_angle(face, plan.upper_angle);
  }));
  return measures;
}

bool are_same(const Polyhedron& a, const Polyhedron& b) {
  return std::ranges::equal(a.faces, b.faces, {}, &Face::rings, &Face::rings);
}

std::vector<Face> walls_of(const Polyhedron& roof) {
  std::vector<Face> walls;
  std::ranges::copy_if(roof.faces, back_inserter(walls),
                       [](const Face& face) { return face.normal.z == 0 && face.trim == Trim::None; });
  return walls;
}

}  // namespace

TEST_CASE("each kind of roof has its volume") {
  CHECK(check_sound(oblong, hip).volume == Approx(72));
  CHECK(check_sound(oblong, gable).volume == Approx(90));
  CHECK(check_sound(oblong, {.kind = RoofKind::Gable, .angle = 45, .direction = {0, 1}}).volume == Approx(150));
  CHECK(check_sound(oblong, {.kind = RoofKind::Shed, .angle = 45, .direction = {0, 1}}).volume == Approx(180));
  CHECK(check_sound(oblong, {RoofKind::Pyramid, 45}).volume == Approx(60));
  const RoofPlan mansard{
      .kind = RoofKind::Mansard, .angle = 45, .break_height = 1, .upper_angle = portable::atan2(1, 2)};
  CHECK(check_sound(oblong, mansard).volume == Approx(136.0 / 3 + 80.0 / 6));
}

TEST_CASE("roofs on random outlines are sound") {
  for (int seed = 0; seed < 72; ++seed) {
    Dice dice(static_cast<std::uint64_t>(seed));
    const Outline outline = random_outline(dice, seed);
    for (const RoofPlan& plan : every_plan()) {
      CAPTURE(seed, plan.kind, plan.overhang);
      check_sound(outline, plan);
    }
  }
}

TEST_CASE("roofs do not depend on start vertex, winding or the order of holes") {
  for (int seed = 0; seed < 36; ++seed) {
    Dice dice(static_cast<std::uint64_t>(seed));
    const Outline outline = random_outline(dice, seed);
    Outline other = outline;
    std::reverse(other.rings.begin() + 1, other.rings.end());
    for (Ring& ring : other.rings) {
      std::ranges::rotate(ring, ring.begin() + dice.below(static_cast<int>(ring.size())));
      if (dice.below(2) == 0) std::ranges::reverse(ring);
    }
    for (const RoofPlan& plan : every_plan()) {
      CAPTURE(seed, plan.kind, plan.overhang);
      CHECK(are_same(roof_on(outline, plan), roof_on(other, plan)));
    }
  }
}

TEST_CASE("a hip roof on cells is as high as the largest square that fits") {
  for (int seed = 0; seed < 40; ++seed) {
    Dice dice(static_cast<std::uint64_t>(seed));
    const Outline outline = cells(dice, 6);
    for (const Face& face : roof_on(outline, hip).faces)
      for (const Vec3& corner : face.rings[0]) {
        double half_side = 100;
        for (const Ring& ring : outline.rings)
          for (std::size_t i = 0; i < ring.size(); ++i) {
            const Vec2& next = ring[(i + 1) % ring.size()];
            const Vec2 gap =
                glm::abs(Vec2(corner) - glm::clamp(Vec2(corner), glm::min(ring[i], next), glm::max(ring[i], next)));
            half_side = std::min(half_side, std::max(gap.x, gap.y));
          }
        REQUIRE(corner.z == Approx(half_side).margin(1e-9));
      }
  }
}

TEST_CASE("edges that vanish together meet in one point") {
  for (const int corners : {3, 4, 5, 6, 12, 64, 200}) {
    CAPTURE(corners);
    const Polyhedron roof = roof_on(regular(corners), hip);
    CHECK(std::ranges::count_if(
              roof.faces, [](const Face& face) { return is_slope(face) && face.rings[0].size() == 3; }) == corners);
    CHECK(measure(roof).height == Approx(10 * portable::cos(180.0 / corners)));
  }
  Ring cross;
  for (int quarter = 0; quarter < 4; ++quarter)
    for (const Vec2& point : {Vec2(5, -1), Vec2(5, 1), Vec2(1, 1)}) cross.push_back(turned(point, 90 * quarter + 17));
  CHECK(check_sound({{cross}}, hip).slopes == 12);
  CHECK(check_sound({{cross}}, gable).slopes == 8);
}

TEST_CASE("slopes in one plane that meet are one face") {
  const Outline notched{{{{0, 0}, {9, 0}, {10, 1}, {11, 0}, {20, 0}, {20, 12}, {0, 12}}}};
  const Outline bay{{{{0, 0}, {9, 0}, {9, -1}, {11, -1}, {11, 0}, {20, 0}, {20, 12}, {0, 12}}}};
  CHECK(check_sound(notched, hip).slopes == 7);
  CHECK(check_sound(bay, hip).slopes == 7);
}

TEST_CASE("a pyramid needs a point that sees every edge well") {
  const auto zigzag = [](double overlap) {
    return Outline{{{{0, 0},
                     {10 + overlap, 0},
                     {10 + overlap, 4 - overlap},
                     {20, 4 - overlap},
                     {20, 8},
                     {10, 8},
                     {10, 4},
                     {0, 4}}}};
  };
  const RoofPlan pyramid{RoofKind::Pyramid, 45};
  CHECK(are_same(roof_on(zigzag(0.1), pyramid), roof_on(zigzag(0.1), hip)));
  for (const Face& face : roof_on(zigzag(3), pyramid).faces) CHECK(face.rings[0].size() == (is_slope(face) ? 3 : 8));
}

TEST_CASE("gables stand at the ends") {
  CHECK(check_sound(ell, gable).slopes == 4);
  CHECK(check_sound({{{{0, 0}, {10, 0.3}, {12, 6}, {1, 5.5}}}}, gable).walls == 2);
  CHECK(check_sound({{{{0, 0}, {6, 0.01}, {6.02, 6}, {-0.01, 6.01}}}}, gable).walls == 2);
  CHECK(check_sound({{{{0, 0}, {10, 0}, {10.1, 2}, {10, 6}, {0, 6}}}}, gable).slopes == 2);
  CHECK(check_sound(regular(8), gable).walls == 0);
  const std::vector<Face> walls = walls_of(roof_on(rectangle_outline({0, 0}, {6, 6}), gable));
  REQUIRE(walls.size() == 2);
  for (const Face& wall : walls) CHECK(std::abs(wall.normal.x) == 1);
}

TEST_CASE("an overhang is a slab on gables that stay in the plane of the wall") {
  const RoofPlan plan{.kind = RoofKind::Gable, .angle = 45, .overhang = 0.5, .gable_overhang = 0.25, .thickness = 0.2};
  const RoofMeasures measures = check_sound(oblong, plan);
  CHECK(measures.slope_area == Approx(10.5 * 7));
  CHECK(measures.volume == Approx(90 + 10.5 * 7 * 0.2));
  CHECK(measures.height == Approx(3.2));
  const std::vector<Face> walls = walls_of(roof_on(oblong, plan));
  REQUIRE(walls.size() == 2);
  for (const Face& wall : walls) {
    CHECK(glm::length(area_vector(wall)) == Approx(9));
    CHECK(std::abs(wall.rings[0][0].x - 5) == Approx(5));
  }
}

TEST_CASE("an overhang covers a courtyard that is too narrow for it") {
  Outline court = oblong;
  court.rings.push_back({{4, 2}, {4, 3}, {5, 3}, {5, 2}});
  CHECK(check_sound(court, {.overhang = 0.6}).slope_area == Approx(11.2 * 7.2));
}

TEST_CASE("the noise of a survey makes no slopes") {
  const Outline surveyed{
      {{{0, 0}, {0, 0}, {5, 1e-5}, {10, 0}, {10, 5.9997}, {9.9997, 6}, {3, 6}, {3, 9}, {3, 6}, {0, 6}, {0, 0}}}};
  CHECK(check_sound(surveyed, hip).slopes == 4);
}

TEST_CASE("holes may touch the outline") {
  for (const Ring& hole :
       {Ring{{5, 0}, {4, 2}, {6, 2}}, Ring{{0, 0}, {2, 3}, {3, 2}}, Ring{{5, 0.0002}, {4, 2}, {6, 2}},
        Ring{{4, 0}, {4, 2}, {6, 2}, {6, 0}}, Ring{{5, 0}, {4, 3}, {5, 6}, {6, 3}}})
    for (const RoofPlan& plan : every_plan()) {
      CAPTURE(hole[0].x, hole[0].y, hole.size(), plan.kind, plan.overhang);
      check_sound({{oblong.rings[0], hole}}, plan);
    }
}

TEST_CASE("place and scale do not matter") {
  for (const auto& [scale, shift] : {std::pair(1.0, 6.7e6), std::pair(1e-4, 0.0), std::pair(1e5, 0.0)}) {
    Outline moved = ell;
    for (Vec2& point : moved.rings[0]) point = turned(point, 23) * scale + shift;
    const RoofMeasures measures = check_sound(moved, gable);
    CHECK(measures.slopes == 4);
    CHECK(measures.height == Approx(2 * scale));
  }
}

TEST_CASE("a thousand corners get a roof") {
  Dice dice(1);
  CHECK(check_sound(star(dice, 1000, 8), hip).slopes > 950);
}

TEST_CASE("a roof that cannot be built gives way to a plainer one") {
  // The overhang swallows the eaves between the gables, and gables alone would rise for ever.
  Ring cross;
  for (int quarter = 0; quarter < 4; ++quarter)
    for (const Vec2& point : {Vec2(6, -5), Vec2(6, 5), Vec2(5, 5)}) cross.push_back(turned(point, 90 * quarter));
  for (const double overhang : {0.5, 3.0}) {
    const Roof roof = make_roof({{cross}}, {.kind = RoofKind::Gable, .overhang = overhang}, budget);
    CHECK(roof.is_simplified == (overhang > 1));
    CHECK(measure(roof.solid).is_closed);
    CHECK(measure(roof.solid).floor_area == Approx(140));
  }
}

TEST_CASE("wrong roofs are refused by name") {
  using Catch::Contains;
  const double nan = std::nan("");
  for (const double angle : {0.0, -5.0, 90.0, nan})
    CHECK_THROWS_WITH(roof_on(oblong, {.angle = angle}), Contains("`angle`"));
  for (const double length : {-1.0, 1e300, nan}) {
    CHECK_THROWS_WITH(roof_on(oblong, {.overhang = length}), Contains("`overhang`"));
    CHECK_THROWS_WITH(roof_on(oblong, {.gable_overhang = length}), Contains("`gable_overhang`"));
    CHECK_THROWS_WITH(roof_on(oblong, {.thickness = length}), Contains("`thickness`"));
    CHECK_THROWS_WITH(roof_on(oblong, {.kind = RoofKind::Mansard, .break_height = length}), Contains("`height`"));
    CHECK_THROWS_WITH(roof_on(oblong, {.kind = RoofKind::Mansard, .upper_angle = length}), Contains("`upper_angle`"));
  }
  CHECK_THROWS_WITH(roof_on({}, hip), Contains("some area"));
  CHECK_THROWS_WITH(roof_on({{{{0, 0}, {1, 1}, {2, 2}}}}, hip), Contains("some area"));
  CHECK_THROWS_WITH(roof_on({{{{0, 0}, {1, nan}, {2, 2}}}}, hip), Contains("finite"));
  CHECK_THROWS_WITH(roof_on({{{{0, 0}, {9, 5}, {9, 0}, {0, 3}}}}, hip), Contains("cross"));
}

TEST_CASE("a roof stops when the run does") {
  Budget stopped;
  stopped.request_stop(StopReason::Interrupted);
  CHECK_THROWS(make_roof(oblong, hip, stopped));
}
