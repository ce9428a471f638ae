#include "runtime/geometry/form_roofs.h"

#include "runtime/base/error.h"
#include "runtime/geometry/form_flats.h"
#include "runtime/geometry/form_scopes.h"
#include "runtime/geometry/form_selectors.h"

namespace pfl {
namespace {

/// The outlines that `comp` makes walls on, so that eaves and gables match them.
std::vector<Flat> flats_to_roof(Form form) {
  if (std::optional<Polyhedron> straight = without_survey_errors(form))
    form.faces = std::make_shared<const Polyhedron>(std::move(*straight));
  std::vector<Flat> flats = flats_of(form);
  if (flats.empty()) fail("a roof needs a face to stand on, and this shape is an edge or a point");
  if (!is_solid(form)) return flats;
  std::erase_if(flats, [](const Flat& flat) { return flat.plane.axes[2].y < 1 - level_sine * level_sine / 2; });
  if (flats.empty())
    throw Error("a roof on a solid needs a level top face, and this solid has none",
                "choose the faces to roof with `comp(faces)`");
  return flats;
}

Vec2 ridge_direction(int axis, const Frame& plane) {
  const Vec2 direction = Mat3(1)[axis] * plane.axes;
  if (glm::length(direction) < level_sine)
    fail("a ridge cannot run along {}, which points out of this face", "xyz"[axis]);
  return direction;
}

/// Square to that side of the outline, so that its eave is level; or else along the scope.
Vec2 fall_direction(const Outline& outline, const Frame& plane, const Compass& compass, Selector side) {
  const auto is_on_side = [&](const Vec2& outwards) {
    return outwards != Vec2(0) && compass.sides(plane.axes * Vec3(glm::normalize(outwards), 0)).has(side);
  };
  const Ring& ring = outline.rings[0];
  Vec2 sum(0);
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 along = ring[(i + 1) % ring.size()] - ring[i];
    if (const Vec2 outwards(along.y, -along.x); is_on_side(outwards)) sum += outwards;
  }
  for (const Vec2& direction : {sum, Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)})
    if (is_on_side(direction)) return direction;
  fail("a shed roof cannot fall towards `{}`, which is no side of this face",
       selector_names[static_cast<std::size_t>(side)]);
}

}  // namespace

RoofedForm roofed(const Form& form, RoofPlan plan, const RoofBearing& bearing, const Streets& streets,
                  const Budget& budget) {
  if (form.faces && form.faces->faces.empty()) return {form};
  const Compass compass(form, streets);
  Polyhedron roofs;
  bool is_simplified = false;
  for (const Flat& flat : flats_to_roof(form))
    for (const Outline& outline : flat.outlines) {
      if (plan.kind == RoofKind::Shed)
        plan.direction = fall_direction(outline, flat.plane, compass, bearing.low_side);
      else if (bearing.ridge_axis)
        plan.direction = ridge_direction(*bearing.ridge_axis, flat.plane);
      Roof roof = make_roof(outline, plan, budget);
      is_simplified = is_simplified || roof.is_simplified;
      add_placed(roofs, std::move(roof.solid), flat.plane);
    }
  return {refitted(form, std::move(roofs)), is_simplified};
}

}  // namespace pfl
