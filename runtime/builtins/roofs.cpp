// The operations of grammars that make roofs.
#include "runtime/builtins/generator_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/derive/appearance.h"
#include "runtime/geometry/form_roofs.h"

namespace pfl {
namespace {

void put_roof(EditedScope scope, const RoofPlan& plan, const RoofBearing& bearing = {}) {
  Piece& piece = scope.piece;
  dissolve_insert(piece);
  Context& context = scope.worker.context;
  RoofedForm roof = roofed(piece.form, plan, bearing, piece.site->streets, context.budget());
  piece.form = std::move(roof.form);
  if (roof.is_simplified) context.warn_once("a roof did not fit its outline, so a plainer one was built");
}

template <RoofKind Kind>
constexpr auto put_plain_roof = [](EditedScope scope, double angle, double overhang, double thickness) {
  put_roof(scope, {.kind = Kind, .angle = angle, .overhang = overhang, .thickness = thickness});
};

std::optional<int> single_axis(std::optional<Axes> axes) {
  if (!axes) return std::nullopt;
  if (const std::optional<int> axis = sole_axis(*axes)) return axis;
  fail("a ridge runs along one axis, not `{}`", Enumeration<Axes>::cases[static_cast<std::size_t>(*axes)]);
}

constexpr auto put_gable_roof = [](EditedScope scope, double angle, double overhang,
                                   std::optional<double> gable_overhang, std::optional<Axes> ridge, double thickness) {
  put_roof(scope, {RoofKind::Gable, angle, overhang, gable_overhang.value_or(overhang), thickness},
           {.ridge_axis = single_axis(ridge)});
};

constexpr auto put_shed_roof = [](EditedScope scope, double angle, std::optional<Selector> towards, double overhang,
                                  double thickness) {
  const Selector side = towards.value_or(Selector::Front);
  if ((side == Selector::Side || side > Selector::Right) && side != Selector::Outer && side != Selector::Inner)
    fail("a shed roof falls towards `front`, `back`, `left`, `right`, `outer` or `inner`, not `{}`",
         selector_names[static_cast<std::size_t>(side)]);
  put_roof(scope, {.kind = RoofKind::Shed, .angle = angle, .overhang = overhang, .thickness = thickness},
           {.low_side = side});
};

constexpr auto put_mansard_roof = [](EditedScope scope, double angle, double height, double upper_angle,
                                     double overhang, double thickness) {
  put_roof(scope, {.kind = RoofKind::Mansard,
                   .angle = angle,
                   .overhang = overhang,
                   .thickness = thickness,
                   .break_height = height,
                   .upper_angle = upper_angle});
};

}  // namespace

void add_roofs(Registry& registry) {
  registry.start_topic("Operations", Effects::None);
  registry.add(
      {"roof_hip(scope, angle, overhang = 0, thickness = 0.1)",
       "A roof that slopes up from every edge, on a face or on the top of a solid. One that overhangs is a slab "
       "of that `thickness`.",
       "grammar G() { A -> roof_hip(45) Roof; } print(round(scene.spawn(G(), on = rect(10, 6)).volume));", "72"},
      put_plain_roof<RoofKind::Hip>);
  registry.add(
      {"roof_gable(scope, angle, overhang = 0, gable_overhang = none, ridge = none, thickness = 0.1)",
       "A roof with upright ends: where a hip roof has triangles, or else across the scope's axis `ridge`.",
       "grammar G() { A -> roof_gable(45) Roof; } print(round(scene.spawn(G(), on = rect(10, 6)).volume));", "90"},
      put_gable_roof);
  registry.add(
      {"roof_shed(scope, angle, towards = none, overhang = 0, thickness = 0.1)",
       "One slope, which falls towards the front or another side.",
       "grammar G() { A -> roof_shed(45, left) Roof; } print(round(scene.spawn(G(), on = rect(10, 6)).volume));",
       "300"},
      put_shed_roof);
  registry.add(
      {"roof_pyramid(scope, angle, overhang = 0, thickness = 0.1)",
       "Slopes that meet in a point, the steepest at `angle`. If no point sees every edge, it is a hip roof.",
       "grammar G() { A -> roof_pyramid(45) Roof; } print(round(scene.spawn(G(), on = rect(10, 6)).volume));", "60"},
      put_plain_roof<RoofKind::Pyramid>);
  registry.add(
      {"roof_mansard(scope, angle, height, upper_angle = 15, overhang = 0, thickness = 0.1)",
       "A hip roof that flattens to `upper_angle` at `height`. With an upper angle of 0 its top is level.",
       "grammar G() { A -> roof_mansard(45, 1, 0) Roof; } print(round(scene.spawn(G(), on = rect(10, 6)).volume));",
       "45"},
      put_mansard_roof);
}

}  // namespace pfl
