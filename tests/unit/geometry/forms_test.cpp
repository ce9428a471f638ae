// Properties that hold for any outline, on seeded random ones.
#include <catch2/catch.hpp>

#include "runtime/geometry/form_flats.h"
#include "runtime/geometry/form_measures.h"
#include "runtime/geometry/form_plans.h"
#include "runtime/geometry/form_scopes.h"
#include "runtime/geometry/outline_polygon.h"
#include "runtime/geometry/outline_triangles.h"
#include "runtime/geometry/polyhedron_faces.h"
#include "runtime/geometry/primitives.h"
#include "runtime/math/transform.h"
#include "tests/unit/geometry/random_outlines.h"

using namespace pfl;
using namespace pfl::test;

namespace {

const Budget budget;
constexpr int rounds = 150;

Approx about(double value, double margin = 1e-6) { return Approx(value).margin(margin).epsilon(0); }

/// In turn: a star with holes, cells whose corners all lie on a grid, and such cells turned and bent.
Outline random_outline(Dice& dice, int round) {
  if (round % 3 == 1) return cells(dice, 6);
  if (round % 3 == 2) return jittered(cells(dice, 6), dice, round % 2 == 0 ? 0 : 0.3);
  Outline outline = star(dice, 8 + dice.below(20), 5);
  for (const double x : {-1.5, 1.5}) {
    Ring& hole = outline.rings.emplace_back(star(dice, 6).rings[0]);
    for (Vec2& point : hole) point = point * Vec2(0.12, -0.12) + Vec2(x, 0);
  }
  return outline;
}

Form lot_of(const Outline& outline) {
  const MadePolygon made = polygon_mesh(outline.rings[0], std::span(outline.rings).subspan(1), budget);
  CHECK(made.warning.empty());
  return form_of_mesh(made.mesh);
}

Outline restarted(Outline outline, Dice& dice) {
  for (Ring& ring : outline.rings) {
    std::ranges::rotate(ring, ring.begin() + dice.below(static_cast<int>(ring.size())));
    std::ranges::reverse(ring);
  }
  return outline;
}

/// The integral of a field around all triangles, which is 0 if each edge is matched, in whole or in parts.
double circulation(const Mesh& mesh) {
  const auto field = [](const Vec3& p) {
    return Vec3(p.y * p.z * p.z + 3 * p.y, p.x * p.x * p.z + 5 * p.z, p.x * p.y * p.y + 11 * p.x);
  };
  double sum = 0;
  for (const Triangle& triangle : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3& a = mesh.positions[triangle[i]];
      const Vec3& b = mesh.positions[triangle[(i + 1) % 3]];
      sum += glm::dot(field(a) + 4.0 * field((a + b) / 2.0) + field(b), b - a) / 6;
    }
  }
  return sum;
}

double checked_volume(const Form& form) {
  const Mesh mesh = mesh_of(form);
  REQUIRE(is_solid(form));
  REQUIRE(circulation(mesh) == about(0, 1e-4));
  REQUIRE(std::ranges::all_of(mesh.triangles, [&](const Triangle& triangle) {
    const auto at = [&](std::size_t i) { return mesh.positions[triangle[i]]; };
    return glm::dot(glm::cross(at(1) - at(0), at(2) - at(0)), Vec3(mesh.normals[triangle[0]])) > -1e-12;
  }));
  REQUIRE(mesh_volume(mesh) > 0);
  REQUIRE(mesh_volume(mesh) == about(form_volume(form)));
  return mesh_volume(mesh);
}

/// Half of the cuts go through a vertex.
std::vector<Form> random_slices(const Form& form, int axis, Dice& dice) {
  const std::vector<Vec3> points = mesh_of(form).positions;
  std::vector<double> cuts{0, form.size[axis]};
  for (int i = 0; i < 2; ++i) {
    cuts.push_back(dice.between(0, form.size[axis]));
    cuts.push_back(points[static_cast<std::size_t>(dice.below(static_cast<int>(points.size())))][axis]);
  }
  std::ranges::sort(cuts);
  std::vector<Form> slices;
  for (std::size_t i = 1; i < cuts.size(); ++i)
    if (cuts[i] - cuts[i - 1] > 1e-9)
      if (const std::optional<Form> part = slice(form, axis, cuts[i - 1], cuts[i])) slices.push_back(*part);
  return slices;
}

std::vector<SelectedForm> components_of(const Form& form, Component kind, Selector selector = Selector::All) {
  std::vector<SelectedForm> components;
  take_apart(form, kind, {&selector, 1}, {}, components);
  return components;
}

void check_same(const Form& a, const Form& b) {
  REQUIRE(glm::distance(a.frame.origin, b.frame.origin) < 1e-9);
  REQUIRE(glm::distance(a.size, b.size) < 1e-9);
  for (int axis = 0; axis < 3; ++axis) REQUIRE(glm::distance(a.frame.axes[axis], b.frame.axes[axis]) < 1e-9);
}

}  // namespace

TEST_CASE("a polygon comes back from its triangles as one face") {
  Dice dice(1);
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const Outline outline = random_outline(dice, round);
    const Polyhedron faces = faces_of(lot_of(outline));
    REQUIRE(faces.faces.size() == 1);
    REQUIRE(faces.faces[0].normal == Vec3(0, 1, 0));
    REQUIRE(faces.faces[0].rings.size() == outline.rings.size());
    REQUIRE(face_area(faces.faces[0]) == about(outline_area(outline)));
  }
}

TEST_CASE("strips cover an outline, and join to one face in spite of their T-junctions") {
  Dice dice(2);
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const Outline outline = straightened(random_outline(dice, round), {1e-9});
    const Triangulation strips = triangulate_in_strips(outline);
    Mesh mesh{.triangles = strips.triangles};
    for (const Vec2& point : strips.points) mesh.positions.emplace_back(point, 0);
    REQUIRE(mesh_area(mesh) == about(outline_area(outline)));
    const Polyhedron faces = faces_of(form_of_mesh(mesh));
    REQUIRE(faces.faces.size() == 1);
    REQUIRE(face_area(faces.faces[0]) == about(outline_area(outline)));
  }
}

TEST_CASE("slices of a flat shape add up to its area") {
  Dice dice(3);
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const Outline outline = random_outline(dice, round);
    double area = 0;
    for (const Form& strip : random_slices(lot_of(outline), 0, dice))
      for (const Form& part : random_slices(strip, 2, dice)) area += mesh_area(mesh_of(part));
    REQUIRE(area == about(outline_area(outline), 1e-5));
  }
}

TEST_CASE("slices of a solid are closed, face outwards and add up to its volume") {
  Dice dice(4);
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const Outline outline = random_outline(dice, round);
    const double height = round % 2 == 0 ? 3 : -3;
    const double top_scale = std::array{1.0, 1.0, 0.0, 0.5, 1.5}[static_cast<std::size_t>(round % 5)];
    Form solid = extruded(lot_of(outline), height, std::nullopt, top_scale);
    const double whole = outline_area(outline) * (1 + top_scale + top_scale * top_scale);
    REQUIRE(checked_volume(solid) == about(whole));
    if (round % 4 == 3) solid = with_axes(solid, euler_rotation({dice.between(0, 90), 45, dice.between(0, 90)}));
    double volume = 0;
    for (const Form& slab : random_slices(solid, dice.below(3), dice))
      for (const Form& part : random_slices(slab, dice.below(3), dice)) volume += checked_volume(part);
    REQUIRE(volume == about(whole, 1e-4));
  }
}

TEST_CASE("components do not depend on where an outline starts, or on its winding") {
  Dice dice(5);
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const Outline outline = random_outline(dice, round);
    const Form one = extruded(lot_of(outline), 3);
    const Form other = extruded(lot_of(restarted(outline, dice)), 3);
    for (const Component kind : {Component::Faces, Component::Edges, Component::Vertices}) {
      const std::vector<SelectedForm> ours = components_of(one, kind);
      const std::vector<SelectedForm> theirs = components_of(other, kind);
      REQUIRE(ours.size() == theirs.size());
      for (std::size_t i = 0; i < ours.size(); ++i) check_same(ours[i].form, theirs[i].form);
    }
  }
}

TEST_CASE("each wall of a prism is a plain rectangle with y up and z out") {
  Dice dice(6);
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const Form solid = extruded(lot_of(random_outline(dice, round)), 3);
    for (const auto& [wall, selector] : components_of(solid, Component::Faces, Selector::Side)) {
      REQUIRE(rectangle_axis(wall) == 2);
      REQUIRE(!wall.faces_backwards);
      REQUIRE(wall.frame.axes[1].y == about(1));
      const auto is_inside = [&](double z) {
        return form_contains(solid, solid.frame.local(wall.frame.place(wall.size / 2.0 + Vec3(0, 0, z))));
      };
      REQUIRE((is_inside(-0.07) && !is_inside(0.07)));
    }
  }
}

TEST_CASE("a setback and its strip make up the lot") {
  Dice dice(7);
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const Form lot = lot_of(random_outline(dice, round));
    for (const Selector side : {Selector::All, Selector::Front, Selector::Left}) {
      const Band band{side, round % 2 == 0 ? 2 : dice.between(0.1, 4)};
      double volume = 0;
      for (const Kept kept : {Kept::Bands, Kept::Remainder})
        if (const Form part = banded_form(lot, {&band, 1}, {}, kept); form_area(part) > 0)
          volume += checked_volume(extruded(part, 1));
      REQUIRE(volume == about(form_area(lot), 1e-4));
    }
  }
}

TEST_CASE("a survey's error in a point along a wall does not divide it") {
  Dice dice(8);
  const Outline outline{{{{0, 0}, {4, 0}, {10, 0}, {10, 6}, {5, 6}, {0, 6}}}};
  for (int round = 0; round < rounds; ++round)
    REQUIRE(components_of(extruded(lot_of(jittered(outline, dice, 0.02)), 3), Component::Faces).size() == 6);
}

TEST_CASE("a finely divided curve keeps all its walls") {
  CHECK(components_of(extruded(lot_of(regular(720)), 3), Component::Faces, Selector::Side).size() == 720);
}

TEST_CASE("what fills its scope has no faces") {
  CHECK(!form_of_mesh(box_mesh({1, 2, 3}, budget)).faces);
  CHECK(!form_of_mesh(box_mesh({1, 2, 3}, budget), scaling_matrix({-1, 1, 1})).faces);
  CHECK(!form_of_mesh(rect_mesh(1, 2, budget)).faces);
  const Form ell = extruded(lot_of({{{{0, 0}, {10, 0}, {10, 4}, {4, 4}, {4, 10}, {0, 10}}}}), 1);
  CHECK(!slice(ell, 0, 0, 4)->faces);
  CHECK(slice(ell, 0, 4, 10)->faces);
  CHECK(!slice(*slice(ell, 0, 4, 10), 2, 4, 10));
}

TEST_CASE("a round mesh is a solid that can be sliced") {
  const Mesh ball = sphere_mesh(2, 24, budget);
  const Form form = form_of_mesh(ball);
  Dice dice(9);
  for (int axis = 0; axis < 3; ++axis) {
    double volume = 0;
    for (const Form& part : random_slices(form, axis, dice)) volume += checked_volume(part);
    CHECK(volume == about(mesh_volume(ball)));
  }
}
