// The operations of grammars that move, turn and resize a shape and its scope.
#include "runtime/builtins/operations.h"

#include <cmath>

#include "runtime/base/text.h"
#include "runtime/builtins/topics.h"
#include "runtime/derive/wardrobe.h"
#include "runtime/geometry/form_measures.h"
#include "runtime/geometry/form_scopes.h"
#include "runtime/math/transform.h"

namespace pfl {
namespace {

/// Within this, an area still fits the 32-bit floats of a saved file.
constexpr double largest_length = 1e18;
constexpr std::array<std::string_view, 3> axis_names = {"x", "y", "z"};

using Check = void (*)(std::string_view, std::string_view, double);

Vec3 checked(Check check, std::string_view operation, const Vec3& values) {
  for (int axis = 0; axis < 3; ++axis) check(operation, axis_names[static_cast<std::size_t>(axis)], values[axis]);
  return values;
}

void translate(EditedScope scope, const Vec3& offset) {
  Frame& frame = scope.piece.form.frame;
  frame.origin = frame.place(checked(check_finite, "translate", offset));
  set_form(scope, std::move(scope.piece.form));
}

void rotate(EditedScope scope, const Vec3& degrees) {
  set_form(scope, rotated(scope.piece.form, euler_rotation(checked(check_finite, "rotate", degrees))));
}

void resize(EditedScope scope, const Vec3& size) {
  // No transform that a file can hold presses a mesh flat.
  for (int axis = 0; axis < 3; ++axis)
    if (size[axis] == 0 && scope.piece.form.size[axis] > 0) dissolve_insert(scope.piece);
  set_form(scope, resized(scope.piece.form, size));
}

void scale(EditedScope scope, const Vec3& factors) {
  resize(scope, scope.piece.form.size * checked(check_not_negative, "scale", factors));
}

void mirror(EditedScope scope, Axes axes) {
  Piece& piece = scope.piece;
  for (int axis = 0; axis < 3; ++axis) {
    if (!has_axis(axes, axis)) continue;
    piece.form = mirrored(piece.form, axis);
    if (piece.insert) piece.insert = wardrobe_of(scope.worker).mirrored(piece.insert, axis);
  }
}

template <typename AxesOf>
void align(EditedScope scope, const AxesOf& local_axes_of) {
  dissolve_insert(scope.piece);
  set_form(scope, with_axes(scope.piece.form, local_axes_of(scope.piece.form)));
}

/// The world's axes in the site's space, squared up where the site is stretched or mirrored.
Mat3 world_axes(const Site& site) {
  const Mat3 from_world = glm::inverse(Mat3(site.to_world));
  const Vec3 y = glm::normalize(from_world[1]);
  const Vec3 z = glm::normalize(glm::cross(from_world[0], y));
  return {glm::cross(y, z), y, z};
}

void add_movement(Registry& registry) {
  registry.add(
      {"translate(scope, x = 0, y = 0, z = 0)", "Moves the shape along the axes of its scope.",
       "grammar G() { A -> translate(y = 2) Prop; } print(scene.spawn(G(), on = box(1, 1, 1)).bounds.max.y);", "3"},
      [](EditedScope scope, double x, double y, double z) { translate(scope, {x, y, z}); });
  registry.add({"translate(scope, offset)"}, [](EditedScope scope, const Vec3& offset) { translate(scope, offset); });
  registry.add({"rotate(scope, x = 0, y = 0, z = 0)",
                "Turns shape and scope about the pivot, in degrees: about the scope's x, then y, then z.",
                "grammar G() { A -> rotate(z = 90) Prop; } print(scene.spawn(G(), on = box(3, 1, 1)).size.y);", "3"},
               [](EditedScope scope, double x, double y, double z) { rotate(scope, {x, y, z}); });
  registry.add({"rotate(scope, degrees)"}, [](EditedScope scope, const Vec3& degrees) { rotate(scope, degrees); });
  registry.add({"center(scope, axes)",
                "Moves the pivot to the middle of the shape in those axes, and to the scope's origin in the others. "
                "An L-system starts there, and `size`, `scale` and `rotate` work about it.",
                "grammar G() { A -> center(xz) size(2, 1, 2) Prop; } "
                "print(scene.spawn(G(), on = rect(10, 6)).bounds.min);",
                "vec3(4, 0, 2)"},
               [](EditedScope scope, Axes axes) {
                 scope.piece.form.is_centered = {has_axis(axes, 0), has_axis(axes, 1), has_axis(axes, 2)};
               });
  registry.add(
      {"mirror(scope, axes)", "Mirrors the shape within its scope.",
       "grammar G() { A -> mirror(y) extrude(2) Prop; } print(scene.spawn(G(), on = rect(1, 1)).bounds.min.y);", "-2"},
      [](EditedScope scope, Axes axes) { mirror(scope, axes); });
  registry.add({"flip(scope)", "Turns each face over, as for the inside of a room.",
                "grammar G() { A -> flip() Prop; } print(scene.spawn(G(), on = box(1, 2, 3)).volume);", "-6"},
               [](EditedScope scope) {
                 dissolve_insert(scope.piece);
                 set_form(scope, flipped(scope.piece.form));
               });
}

void add_sizes(Registry& registry) {
  using Length = std::optional<double>;
  registry.add({"size(scope, x = none, y = none, z = none)",
                "Stretches scope and shape to a size, about the pivot. What had no size in an axis grows solid there.",
                "grammar G() { A -> size(y = 2) Prop; } print(scene.spawn(G(), on = rect(3, 1)).volume);", "6"},
               [](EditedScope scope, Length x, Length y, Length z) {
                 const Vec3& old = scope.piece.form.size;
                 resize(scope,
                        checked(check_not_negative, "size", {x.value_or(old.x), y.value_or(old.y), z.value_or(old.z)}));
               });
  registry.add({"size(scope, size)"},
               [](EditedScope scope, const Vec3& size) { resize(scope, checked(check_not_negative, "size", size)); });
  registry.add({"scale(scope, factor)", "Multiplies that size.",
                "grammar G() { A -> scale(2) Prop; } print(scene.spawn(G(), on = box(1, 1, 1)).volume);", "8"},
               [](EditedScope scope, double factor) {
                 check_not_negative("scale", "factor", factor);
                 scale(scope, Vec3(factor));
               });
  registry.add({"scale(scope, x = 1, y = 1, z = 1)"},
               [](EditedScope scope, double x, double y, double z) { scale(scope, {x, y, z}); });
  registry.add({"scale(scope, factors)"}, [](EditedScope scope, const Vec3& factors) { scale(scope, factors); });
}

void add_alignment(Registry& registry) {
  registry.add({"rotate_scope(scope, x = 0, y = 0, z = 0)",
                "Turns the scope alone, and fits it around the shape, which stays as it is.",
                "grammar G() { A -> rotate_scope(y = 90) size(x = 5) Prop; } "
                "print(scene.spawn(G(), on = rect(1, 1)).size.z);",
                "5"},
               [](EditedScope scope, double x, double y, double z) {
                 const Mat3 rotation = euler_rotation(checked(check_finite, "rotate_scope", {x, y, z}));
                 align(scope, [&](const Form&) { return rotation; });
               });
  registry.add({"align_to_world(scope)", "Gives the scope the axes of the world.",
                "grammar G() { A -> rotate(z = 90) align_to_world() size(y = 5) Prop; } "
                "print(scene.spawn(G(), on = box(1, 1, 1)).size.y);",
                "5"},
               [](EditedScope scope) {
                 const Mat3 axes = world_axes(*scope.piece.site);
                 align(scope, [&](const Form& form) { return glm::transpose(form.frame.axes) * axes; });
               });
  registry.add({"align_to_geometry(scope)", "Turns the scope so that its x runs along the shape's longest edge.",
                "grammar G() { A -> align_to_geometry() size(x = 9) Prop; } "
                "print(scene.spawn(G(), on = rect(1, 2)).size.z);",
                "9"},
               [](EditedScope scope) { align(scope, axes_along_longest_edge); });
  registry.add({"align_to_street(scope)",
                "Turns the scope about its y so that its -z is square to the longest edge at the `front`.",
                "grammar G() { A -> align_to_street() size(z = 1) Prop; } "
                "let lot = polygon([vec2(0, 0), vec2(8, 6), vec2(5, 10), vec2(-3, 4)]); "
                "print(round(scene.spawn(G(), on = lot).area));",
                "10"},
               [](EditedScope scope) {
                 align(scope, [&](const Form& form) { return axes_facing_street(form, scope.piece.site->streets); });
               });
}

}  // namespace

void check_finite(std::string_view operation, std::string_view parameter, double value) {
  if (!(std::abs(value) <= largest_length))
    fail("the `{}` of `{}` must be {}, but is {}", parameter, operation,
         std::isfinite(value) ? "within 1e18 of 0" : "finite", format_float(value));
}

void check_not_negative(std::string_view operation, std::string_view parameter, double value) {
  check_finite(operation, parameter, value);
  if (value < 0) fail("the `{}` of `{}` must not be negative, but is {}", parameter, operation, format_float(value));
}

void set_form(EditedScope scope, Form form) {
  const Vec3 reach = glm::abs(form.frame.origin) + form.size;
  if (!(reach.x + reach.y + reach.z <= 4 * largest_length)) fail("this would take the shape further than 1e18 m");
  scope.piece.form = std::move(form);
}

void add_operations(Registry& registry) {
  registry.start_topic("Operations", Effects::None);
  registry.add_type<Axes>("Axes");
  registry.add_type<Selector>("Selector");
  add_movement(registry);
  add_sizes(registry);
  add_alignment(registry);
  add_plan_operations(registry);
  add_look_operations(registry);
  add_scope_properties(registry);
}

}  // namespace pfl
