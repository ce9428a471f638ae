// What a production can ask about its `scope`.
#include "runtime/builtins/operations.h"
#include "runtime/derive/appearance.h"
#include "runtime/derive/neighbours.h"
#include "runtime/geometry/form_measures.h"
#include "runtime/geometry/form_scopes.h"
#include "runtime/geometry/form_walls.h"
#include "runtime/math/portable.h"
#include "runtime/math/transform.h"

namespace pfl {
namespace {

/// Measures what is inserted, if anything is.
template <typename Measure>
auto measured(SeenScope scope, const Measure& measure) {
  if (!scope.piece.insert) return measure(scope.piece.form);
  Piece piece = scope.piece;
  dissolve_insert(piece);
  return measure(piece.form);
}

Mat4 to_world(SeenScope scope, const Form& form) { return scope.piece.site->to_world * form.frame.matrix(); }

Vec3 world_axis(SeenScope scope, int axis) {
  return glm::normalize(Vec3(to_world(scope, scope.piece.form)[axis])) + 0.0;
}

Vec3 world_normal(SeenScope scope) {
  const Mat3 linear(to_world(scope, scope.piece.form));
  return glm::normalize(measured(scope, form_normal) * glm::inverse(linear)) + 0.0;
}

double elevation(SeenScope scope) {
  const Vec4 height = Vec4(0, 1, 0, 0) * to_world(scope, scope.piece.form);
  return height.w + least_along(scope.piece.form, Vec3(height));
}

bool contains(SeenScope scope, const Vec3& point) {
  const Vec3 in_site = transform_point(glm::inverse(scope.piece.site->to_world), point);
  return is_finite(in_site) &&
         measured(scope, [&](const Form& form) { return form_contains(form, form.frame.local(in_site)); });
}

void add_places(Registry& registry) {
  registry.add({".size(scope)", "Along the scope's own axes.",
                "grammar G() { A : scope.size.z == 3 -> Prop; } print(len(select p: Prop in scene.spawn(G(), on = "
                "rect(2, 3))));",
                "1"},
               [](SeenScope scope) { return scope.piece.form.size; });
  registry.add({".position(scope)", "Its pivot, in the world.",
                "fn show(s: Scope) { print(s.position); } grammar G() { A -> center(x) show(); } "
                "scene.spawn(G(), on = rect(2, 3), at = vec3(0, 5, 0));",
                "vec3(1, 5, 0)"},
               [](SeenScope scope) {
                 return transform_point(scope.piece.site->to_world, pivot_frame(scope.piece.form).origin);
               });
  registry.add(
      {".center(scope)", "The middle of the shape, in the world.",
       "fn show(s: Scope) { print(s.center); } grammar G() { A -> show(); } scene.spawn(G(), on = rect(2, 4));",
       "vec3(1, 0, 2)"},
      [](SeenScope scope) {
        return transform_point(to_world(scope, scope.piece.form), form_bounds(scope.piece.form).center());
      });
  registry.add({".elevation(scope)", "The height of the shape's lowest point, in the world.",
                "fn show(s: Scope) { print(s.elevation); } grammar G() { A -> translate(y = 4) show(); } "
                "scene.spawn(G(), on = box(1, 1, 1));",
                "4"},
               [](SeenScope scope) { return elevation(scope); });
  registry.add(
      {"contains(scope, point)",
       "Whether a point of the world is inside a solid shape, or straight over or under a flat one.",
       "fn show(s: Scope) { print(s.contains(vec3(1, 9, 1))); } grammar G() { A -> show() extrude(2) show(); } "
       "scene.spawn(G(), on = rect(2, 2));",
       "true\nfalse"},
      [](SeenScope scope, const Vec3& point) { return contains(scope, point); });
}

void add_directions(Registry& registry) {
  registry.add({".x_axis(scope)", "The scope's axes, as directions in the world.",
                "fn show(s: Scope) { print(s.x_axis); } grammar G() { A -> rotate(z = 90) show(); } "
                "scene.spawn(G(), on = rect(1, 1));",
                "vec3(0, 1, 0)"},
               [](SeenScope scope) { return world_axis(scope, 0); });
  registry.add({".y_axis(scope)"}, [](SeenScope scope) { return world_axis(scope, 1); });
  registry.add({".z_axis(scope)"}, [](SeenScope scope) { return world_axis(scope, 2); });
  registry.add({".normal(scope)", "The way a flat shape faces, in the world. For any other, the scope's y.",
                "fn show(s: Scope) { print(s.normal); } grammar G() { A -> comp(faces) { front: show() }; } "
                "scene.spawn(G(), on = box(1, 1, 1));",
                "vec3(0, 0, -1)"},
               [](SeenScope scope) { return world_normal(scope); });
  registry.add({".slope(scope)", "The angle between that and up: 0 for a floor, 90 for a wall.",
                "fn show(s: Scope) { print(round(s.slope)); } grammar G() { A -> rotate(x = 30) show(); } "
                "scene.spawn(G(), on = rect(1, 1));",
                "30"},
               [](SeenScope scope) {
                 const Vec3 normal = world_normal(scope);
                 return portable::atan2(glm::length(Vec2(normal.x, normal.z)), normal.y);
               });
}

void add_geometry(Registry& registry) {
  registry.add(
      {".area(scope)", "Of the shape's faces.",
       "fn show(s: Scope) { print(s.area); } grammar G() { A -> show(); } scene.spawn(G(), on = rect(2, 3));", "6"},
      [](SeenScope scope) { return measured(scope, form_area); });
  registry.add({".volume(scope)", "0 unless the shape is solid.",
                "fn show(s: Scope) { print(s.volume); } grammar G() { A -> extrude(2) show(); } "
                "scene.spawn(G(), on = rect(2, 3));",
                "12"},
               [](SeenScope scope) { return measured(scope, form_volume); });
  registry.add(
      {".is_solid(scope)", "Whether the shape's faces enclose a volume.",
       "fn show(s: Scope) { print(s.is_solid); } grammar G() { A -> show(); } scene.spawn(G(), on = rect(2, 3));",
       "false"},
      [](SeenScope scope) { return measured(scope, [](const Form& form) { return is_solid(form); }); });
  registry.add({".is_rectangular(scope)", "Whether the shape fills its scope, as a rectangle or a box.",
                "fn show(s: Scope) { print(s.is_rectangular); } grammar G() { A -> show() taper(1) show(); } "
                "scene.spawn(G(), on = rect(2, 3));",
                "true\nfalse"},
               [](SeenScope scope) { return measured(scope, [](const Form& form) { return !form.faces; }); });
  registry.add({".shape(scope)", "A mesh of the shape, in the scope's axes and from its origin.",
                "fn show(s: Scope) { print(len(s.shape.faces)); } grammar G() { A -> extrude(1) show(); } "
                "scene.spawn(G(), on = rect(2, 3));",
                "12"},
               [](SeenScope scope) { return shape_of(mesh_of(scope.piece)); });
}

void add_walls(Registry& registry) {
  registry.add(
      {".corners(scope)",
       "On a wall of a solid, the degrees by which that turns away at the shape's left and right end: negative "
       "in a nook, and 0 where the wall runs on.",
       "fn show(s: Scope) { print(round(s.corners)); } "
       "grammar G() { A -> comp(faces) { front: split(x) { 1: show() } }; } "
       "scene.spawn(G(), on = box(3, 1, 1));",
       "vec2(90, 0)"},
      [](SeenScope scope) {
        const MassLink* mass = scope.piece.masses;
        return mass ? corner_turns(scope.piece.form, mass->form) : Vec2(0);
      });
  registry.add({".is_main_front(scope)",
                "Whether the shape lies on the one wall of its solid that best suits an entrance: towards the street, "
                "wide and well forward.",
                "grammar G() { A -> comp(faces) { side: B }; B : scope.is_main_front -> Door; B -> nil; } "
                "print(scene.spawn(G(), on = box(3, 2, 1)).area);",
                "6"},
               [](SeenScope scope) {
                 const MassLink* mass = scope.piece.masses;
                 return mass != nullptr && is_on_main_front(scope.piece.form, mass->form, scope.piece.site->streets);
               });
  // A derivation keeps its masses only if something asks about them.
  registry.having(Effects::AsksNeighbours, {".corners", ".is_main_front"});
}

}  // namespace

void add_scope_properties(Registry& registry) {
  add_places(registry);
  add_directions(registry);
  add_geometry(registry);
  add_walls(registry);
}

}  // namespace pfl
