// The operations of grammars that choose what a shape shows: its material, its UVs, or a mesh in its place.
#include <cmath>

#include "runtime/base/text.h"
#include "runtime/builtins/operations.h"
#include "runtime/derive/wardrobe.h"
#include "runtime/geometry/form_scopes.h"
#include "runtime/math/color.h"

namespace pfl {

namespace {

enum class Fit : std::uint8_t { Stretch, Within, Natural };

}  // namespace

template <>
struct Enumeration<Fit> {
  static constexpr const char* name = "Fit";
  static constexpr auto cases = std::to_array<std::string_view>({"stretch", "within", "natural"});
};

namespace {

template <typename Change>
void change_look(EditedScope scope, const Change& change) {
  Look look = scope.piece.look ? *scope.piece.look : Look{scope.worker.scene.material(Scene::default_material)};
  change(look);
  scope.piece.look = wardrobe_of(scope.worker).look(look);
}

void paint(EditedScope scope, Color color) {
  for (const auto channel : {&Color::r, &Color::g, &Color::b, &Color::a}) {
    if (std::isnan(color.*channel)) fail("the color of a material cannot be nan");
    color.*channel = std::clamp(color.*channel, 0.0, 1.0);
  }
  change_look(scope, [&](Look& look) { look.material.color = color; });
}

/// Seen from +z, from +x or from above, the texture is upright and not mirrored.
std::pair<Vec3, Vec3> right_and_down(Axes axes) {
  if (axes == Axes::Xy) return {{1, 0, 0}, {0, -1, 0}};
  if (axes == Axes::Yz) return {{0, 0, -1}, {0, -1, 0}};
  if (axes == Axes::Xz) return {{1, 0, 0}, {0, 0, 1}};
  fail("`project` needs two axes: `xy`, `xz` or `yz`");
}

void project(EditedScope scope, Axes axes, const Vec2& tile, bool is_in_world) {
  for (const auto& [name, length] : {std::pair("width", tile.x), std::pair("height", tile.y)}) {
    check_finite("project", name, length);
    if (length < 1e-18) fail("the `{}` of `project` must be more than 0, but is {}", name, format_float(length));
  }
  const Mat4 to_plane = is_in_world ? scope.piece.site->to_world : glm::inverse(scope.piece.form.frame.matrix());
  const auto [right, down] = right_and_down(axes);
  const Projection projection{Vec4(right / tile.x, 0) * to_plane, Vec4(down / tile.y, 0) * to_plane};
  change_look(scope, [&](Look& look) { look.projection = projection; });
}

/// The largest by which it fits the axes in which both have a size, and 1 if there are none.
double common_factor(const Vec3& room, const Vec3& own) {
  std::optional<double> least;
  for (int axis = 0; axis < 3; ++axis)
    if (room[axis] > 0 && own[axis] > 0)
      least = std::min(least.value_or(room[axis] / own[axis]), room[axis] / own[axis]);
  return least.value_or(1);
}

void insert(EditedScope scope, const Insert* inserted, Fit fit) {
  Form box = scope.piece.form;
  if (box.faces && box.faces->faces.empty()) return;
  const Vec3 pivot = box.frame.local(pivot_frame(box).origin);
  const Vec3 own = inserted->bounds.size();
  Vec3 size = own * (fit == Fit::Natural ? 1 : common_factor(box.size, own));
  Vec3 corner(0);
  for (int axis = 0; axis < 3; ++axis) {
    const bool has_room = fit != Fit::Natural && box.size[axis] > 0;
    if (has_room && fit == Fit::Stretch && own[axis] > 0) {
      size[axis] = box.size[axis];
    } else if (has_room && fit == Fit::Within && axis != 1) {
      corner[axis] = (box.size[axis] - size[axis]) / 2;
    } else if (box.is_centered[static_cast<std::size_t>(axis)]) {
      corner[axis] = pivot[axis] - size[axis] / 2;
    }
  }
  set_form(scope, {.frame = {box.frame.place(corner), box.frame.axes}, .size = size, .is_centered = box.is_centered});
  scope.piece.insert = inserted;
}

template <typename Content>
void insert(EditedScope scope, const Content& content, Fit fit) {
  insert(scope, wardrobe_of(scope.worker).insert(content), fit);
}

void add_inserts(Registry& registry) {
  registry.add(
      {"insert(scope, shape, fit)",
       "Shows a `Shape` or an `Asset` in place of the shape. `stretch`, the default, fills the scope, and "
       "keeps the proportions where that has no size. `within` fits it undistorted, and `natural` keeps its "
       "size.",
       "grammar G() { A -> insert(sphere(1)) Prop; } print(scene.spawn(G(), on = rect(3, 3)).size);", "vec3(3, 3, 3)"},
      [](EditedScope scope, const Shape& shape, Fit fit) { insert(scope, shape, fit); });
  registry.add({"insert(scope, shape)"},
               [](EditedScope scope, const Shape& shape) { insert(scope, shape, Fit::Stretch); });
  registry.add({"insert(scope, asset, fit)"},
               [](EditedScope scope, const Asset& asset, Fit fit) { insert(scope, asset, fit); });
  registry.add({"insert(scope, asset)"},
               [](EditedScope scope, const Asset& asset) { insert(scope, asset, Fit::Stretch); });
}

}  // namespace

void add_look_operations(Registry& registry) {
  registry.add_type<Fit>("Fit");
  add_inserts(registry);
  registry.add({"material(scope, material)", "For this shape and all that are made from it.",
                "grammar G() { A -> material(Material(metallic = 1)) Prop; } "
                "for p: Prop in scene.spawn(G(), on = rect(1, 1)) { print(p.material.metallic); }",
                "1"},
               [](EditedScope scope, const MaterialValue& value) {
                 change_look(scope, [&](Look& look) { look.material = material_of(scope.worker.scene, value); });
               });
  registry.add({"color(scope, color)", "Changes only the colour of the material.",
                R"(grammar G() { A -> color("#b5651d") Prop; } )"
                "for p: Prop in scene.spawn(G(), on = rect(1, 1)) { print(p.material.color.hex()); }",
                "#b5651d"},
               [](EditedScope scope, const Color& color) { paint(scope, color); });
  registry.add({"color(scope, hex)"}, [](EditedScope scope, std::string_view hex) {
    const std::optional<Color> color = parse_hex_color(hex);
    if (!color) throw Error(fmt::format("\"{}\" is not a colour", hex), R"(write "#rgb", "#rrggbb" or "#rrggbbaa")");
    paint(scope, *color);
  });
  registry.add({"project(scope, axes, width = 1, height = 1, world = false)",
                "Lays textures out in tiles of that size along two axes of the scope, or of the world. The shapes that "
                "are made from this one keep the layout.",
                "grammar G() { A -> project(xz, 2, 2) Prop; } for p: Prop in scene.spawn(G(), on = rect(8, 2)) { "
                "print((p.shape ?? rect(1, 1)).uvs.map(|uv| uv.x).sum()); }",
                "8"},
               [](EditedScope scope, Axes axes, double width, double height, bool world) {
                 project(scope, axes, {width, height}, world);
               });
}

}  // namespace pfl
