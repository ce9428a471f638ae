// The operations of grammars that give a flat shape a new outline, or raise it to a solid.
#include "runtime/builtins/operations.h"
#include "runtime/derive/appearance.h"
#include "runtime/geometry/form_flats.h"
#include "runtime/geometry/form_plans.h"
#include "runtime/geometry/form_scopes.h"
#include "runtime/geometry/inner_rectangle.h"

namespace pfl {
namespace {

const Form& unless_solid(EditedScope scope, std::string_view operation) {
  dissolve_insert(scope.piece);
  if (is_solid(scope.piece.form))
    throw Error(fmt::format("`{}` needs a flat shape, but this is a solid", operation),
                "`comp(faces) { top: … }` takes a face of it, and `size` stretches it");
  // Each point of an outline becomes a face, so that extruding over and over would fill any memory.
  if (const auto& sheet = scope.piece.form.faces) {
    constexpr std::size_t bytes_for_each_point = 1024;
    std::size_t points = 0;
    for (const Face& face : sheet->faces)
      for (const std::vector<Vec3>& ring : face.rings) points += ring.size();
    scope.worker.context.budget().check_room(points, bytes_for_each_point, "the faces of this shape");
  }
  return scope.piece.form;
}

const Form& flat_form(EditedScope scope, std::string_view operation) {
  const Form& form = unless_solid(scope, operation);
  if (!form.faces && !rectangle_axis(form))
    throw Error(
        fmt::format("`{}` needs a flat shape, but this is {}", operation, form.size == Vec3(0) ? "a point" : "an edge"),
        "`size` makes a rectangle of it");
  return form;
}

void extrude(EditedScope scope, double height, bool is_upright) {
  check_finite("extrude", "height", height);
  const Form& form = unless_solid(scope, "extrude");
  set_form(scope, extruded(form, height, is_upright ? std::optional(Vec3(0, 1, 0) * form.frame.axes) : std::nullopt));
}

void keep_band(EditedScope scope, std::string_view operation, const Band& band, Kept kept) {
  check_not_negative(operation, "depth", band.depth);
  set_form(scope, banded_form(flat_form(scope, operation), {&band, 1}, scope.piece.site->streets, kept));
}

void keep_wings(EditedScope scope, const std::array<Band, 4>& bands, bool remainder) {
  for (const Band& band : bands)
    check_not_negative("wings", selector_names[static_cast<std::size_t>(band.side)], band.depth);
  set_form(scope, banded_form(flat_form(scope, "wings"), bands, scope.piece.site->streets,
                              remainder ? Kept::Remainder : Kept::Bands));
}

/// Nothing if the shape has vanished.
std::optional<int> flat_axis(const Form& form, std::string_view operation) {
  if (form.faces && form.faces->faces.empty()) return std::nullopt;
  if (std::ranges::count(std::array{form.size.x, form.size.y, form.size.z}, 0.0) != 1)
    fail("`{}` needs a shape that is flat along one axis of its scope", operation);
  return form.size.x == 0 ? 0 : form.size.y == 0 ? 1 : 2;
}

Bounds inner_bounds(SeenScope scope) {
  Piece piece = scope.piece;
  dissolve_insert(piece);
  const std::optional<int> axis = flat_axis(piece.form, "inner_bounds");
  return axis ? inner_rectangle(piece.form, *axis, scope.worker.context.budget()) : Bounds{Vec3(0), Vec3(0)};
}

void keep_inner_rectangle(EditedScope scope) {
  const Form& form = flat_form(scope, "inner_rectangle");
  const std::optional<int> axis = flat_axis(form, "inner_rectangle");
  if (!axis || !form.faces) return;
  const Bounds box = inner_rectangle(form, *axis, scope.worker.context.budget());
  set_form(scope, {.frame = {form.frame.place(box.min), form.frame.axes},
                   .size = box.size(),
                   .faces = box.min == box.max ? std::make_shared<const Polyhedron>() : nullptr,
                   .faces_backwards = form.faces->faces[0].normal[*axis] < 0});
}

void add_inner_rectangles(Registry& registry) {
  registry.add({"inner_rectangle(scope)", "The largest rectangle within a flat shape, along the axes of its scope.",
                "grammar G() { A -> plan_l(4, 1) inner_rectangle() Prop; } "
                "print(round(scene.spawn(G(), on = rect(10, 6)).area));",
                "40"},
               [](EditedScope scope) { keep_inner_rectangle(scope); });
  registry.add({".inner_bounds(scope)", "Where that lies, in the scope's axes and from its origin.",
                "fn show(s: Scope) { print(round(s.inner_bounds.max)); } grammar G() { A -> plan_l(4, 1) show(); } "
                "scene.spawn(G(), on = rect(10, 6));",
                "vec3(10, 0, 4)"},
               [](SeenScope scope) { return inner_bounds(scope); });
}

void add_raising(Registry& registry) {
  registry.add({"extrude(scope, height, upright = false)",
                "Raises a flat shape to a solid, along its normal or straight up. A negative height goes the other "
                "way. An edge rises to a rectangle, and a point to an edge.",
                "grammar G() { A -> extrude(2) Prop; } print(scene.spawn(G(), on = rect(1, 3)).volume);", "6"},
               [](EditedScope scope, double height, bool upright) { extrude(scope, height, upright); });
  registry.add({"taper(scope, height, top_scale = 0)",
                "Raises a flat shape to a pyramid over its centroid, or to a stump whose top is a scaled copy.",
                "grammar G() { A -> taper(2) Prop; } print(round(scene.spawn(G(), on = rect(3, 3)).volume));", "6"},
               [](EditedScope scope, double height, double top_scale) {
                 check_finite("taper", "height", height);
                 check_not_negative("taper", "top_scale", top_scale);
                 set_form(scope, extruded(flat_form(scope, "taper"), height, std::nullopt, top_scale));
               });
}

void add_offsets(Registry& registry) {
  registry.add({"offset(scope, distance)",
                "Moves each edge of a flat shape outwards, or inwards if negative. It may fall apart or vanish.",
                "grammar G() { A -> offset(-1) Prop; } print(scene.spawn(G(), on = rect(10, 6)).area);", "32"},
               [](EditedScope scope, double distance) {
                 check_finite("offset", "distance", distance);
                 set_form(scope, offset_form(flat_form(scope, "offset"), distance));
               });
  registry.add({"border(scope, distance)", "The band between the shape and that offset.",
                "grammar G() { A -> border(-1) Prop; } print(scene.spawn(G(), on = rect(10, 6)).area);", "28"},
               [](EditedScope scope, double distance) {
                 check_finite("border", "distance", distance);
                 set_form(scope, border_form(flat_form(scope, "border"), distance));
               });
}

void add_bands(Registry& registry) {
  registry.add(
      {"setback(scope, depth, side)", "Takes a band off the edges that a selector fits, or off all.",
       "grammar G() { A -> setback(2, front) Prop; } print(scene.spawn(G(), on = rect(10, 6)).bounds.min.z);", "2"},
      [](EditedScope scope, double depth, Selector side) {
        keep_band(scope, "setback", {side, depth}, Kept::Remainder);
      });
  registry.add({"setback(scope, depth)"}, [](EditedScope scope, double depth) {
    keep_band(scope, "setback", {Selector::All, depth}, Kept::Remainder);
  });
  registry.add(
      {"strip(scope, depth, side)", "The band that `setback` takes off.",
       "grammar G() { A -> strip(2, front) Prop; } print(scene.spawn(G(), on = rect(10, 6)).area);", "20"},
      [](EditedScope scope, double depth, Selector side) { keep_band(scope, "strip", {side, depth}, Kept::Bands); });
  registry.add({"strip(scope, depth)"},
               [](EditedScope scope, double depth) { keep_band(scope, "strip", {Selector::All, depth}, Kept::Bands); });
  registry.add(
      {"wings(scope, front = 0, left = 0, right = 0, back = 0, remainder = false)",
       "Keeps a band of its own depth along each side, or with `remainder` the court between them.",
       "grammar G() { A -> wings(front = 2, back = 1) Prop; } print(scene.spawn(G(), on = rect(10, 6)).area);", "30"},
      [](EditedScope scope, double front, double left, double right, double back, bool remainder) {
        using enum Selector;
        keep_wings(scope, {Band{Front, front}, {Left, left}, {Right, right}, {Back, back}}, remainder);
      });
}

}  // namespace

void add_plan_operations(Registry& registry) {
  add_raising(registry);
  add_offsets(registry);
  add_bands(registry);
  add_inner_rectangles(registry);
}

}  // namespace pfl
