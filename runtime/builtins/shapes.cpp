// Shapes are immutable meshes. Objects that are given the same one share it.
#include <array>

#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/geometry/outline_polygon.h"
#include "runtime/geometry/primitives.h"
#include "runtime/math/transform.h"
#include "runtime/scene/line_geometry.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/parts.h"

namespace pfl {
namespace {

/// A script's `fn(vec2) -> vec3`.
struct SurfaceFunction {
  Callable callable;

  Vec3 operator()(const Vec2& uv) const {
    std::array<Slot, 3> arguments = {Slot{}, Slot{.real = uv.x}, Slot{.real = uv.y}};
    std::array<Slot, 3> point{};
    callable(arguments.data(), point.data());
    return {point[0].real, point[1].real, point[2].real};
  }
};

}  // namespace

template <>
struct Marshal<SurfaceFunction> {
  static const Type* type(TypeTable& types) { return types.function({types.vector(2)}, types.vector(3)); }
  static SurfaceFunction read(Context& context, const Type*, const Slot* slots) {
    return {{context, cell_in<Closure>(*slots)}};
  }
};

namespace {

template <typename T>
using OptionalList = std::optional<std::vector<T>>;

void append_checked(const Budget& budget, Mesh& whole, const Mesh& part, const Mat4& transform) {
  budget.check_room(whole.byte_size() + part.byte_size(), 2, "this shape");
  append_mesh(whole, part, transform);
}

Shape parametric_surface(Context& context, Int columns, Int rows, const SurfaceFunction& point_at) {
  if (columns < 1 || rows < 1) fail("a surface needs at least 1 column and 1 row, not {} and {}", columns, rows);
  constexpr std::size_t bytes_for_each_point = 256;
  context.budget().check_room(static_cast<std::size_t>(columns), bytes_for_each_point, "this surface");
  context.budget().check_room(static_cast<std::size_t>(rows), static_cast<std::size_t>(columns) * bytes_for_each_point,
                              "this surface");
  MeshLists lists{.smooth = true};
  for (Int row = 0; row <= rows; ++row) {
    for (Int column = 0; column <= columns; ++column) {
      const Vec2 uv = Vec2(column, row) / Vec2(columns, rows);
      lists.uvs.push_back(uv);
      lists.points.push_back(point_at(uv));
      const Int corner = row * (columns + 1) + column;
      if (row < rows && column < columns)
        lists.faces.push_back({corner, corner + columns + 1, corner + columns + 2, corner + 1});
    }
  }
  return shape_of(mesh_from_lists(lists, context.budget()));
}

Shape polygon(Context& context, const Ring& points, std::span<const Ring> holes) {
  MadePolygon made = polygon_mesh(points, holes, context.budget());
  if (!made.warning.empty()) context.warn_once(made.warning);
  return shape_of(std::move(made.mesh));
}

/// Undivided, as long as its parts have not changed shape.
const Model* model_of(Target object) {
  const Division* division = object.scene.division(object.id);
  const ModelId model = division && is_intact(object.scene, object.id) ? division->whole : object->model;
  return model == no_id ? nullptr : &object.scene.model(model);
}

std::optional<Shape> own_shape(Target object) {
  const Scene& scene = object.scene;
  const Model* model = model_of(object);
  if (!model) return std::nullopt;
  const bool has_changed_parts = !is_intact(scene, object.id);
  if (model->surfaces.size() == 1 && !has_changed_parts && !scene.placements.contains(object.id))
    return model->surfaces[0].geometry;
  Mesh whole;
  const auto append = [&](const Mesh& mesh, const Mat4& place) { append_checked(scene.budget(), whole, mesh, place); };
  if (scene.division(object.id) && !has_changed_parts) {
    for (const Surface& surface : model->surfaces) append(surface.geometry->mesh(), Mat4(1));
  } else {
    visit_own_meshes(scene, object.id, Mat4(1), append);
    for (const ObjectId part : parts_of(scene, object.id))
      visit_own_meshes(scene, part, scene[part].transform.matrix(), append);
  }
  return shape_of(std::move(whole));
}

void set_own_shape(RunContext& run, Target object, const std::optional<Shape>& shape) {
  if (object.id == Scene::root)
    throw Error("the scene as a whole cannot have a shape", "`scene.add` adds an object that has one");
  if (!run.director.allows(Change::Reshape, object.id)) return;
  Scene& scene = object.scene;
  const Model* model = model_of(object);
  const std::size_t surface_count = model ? model->surfaces.size() : 0;
  if (surface_count > 0 && shape == model->surfaces[0].geometry && !scene.placements.contains(object.id)) return;
  if (shape && surface_count > 1 && !run.merged) run.merged = object.id;
  const MaterialId material =
      surface_count > 0 ? scene.model(object->model).surfaces[0].material : Scene::default_material;
  scene.placements.erase(object.id);
  scene.replace_model(object.id, shape ? scene.intern(Model{.surfaces = {{*shape, material}}}) : no_id);
}

void add_primitives(Registry& registry) {
  registry.add({"box(width, height, depth)", "From the origin to that corner.", "box(2, 1, 4).volume", "8"},
               [](Context& c, double width, double height, double depth) {
                 return shape_of(box_mesh({width, height, depth}, c.budget()));
               });
  registry.add({"rect(width, depth)", "On the ground from the origin, facing up.", "rect(2, 3).area", "6"},
               [](Context& c, double width, double depth) { return shape_of(rect_mesh(width, depth, c.budget())); });
  registry.add({"polygon(points, holes = none)",
                "On the ground, facing up. Points are (x, z), in either winding. Edges that cross are repaired.",
                "polygon([vec2(0, 0), vec2(4, 0), vec2(0, 3)]).area", "6"},
               [](Context& c, const Ring& points, const OptionalList<Ring>& holes) {
                 return polygon(c, points, holes.value_or(std::vector<Ring>()));
               });
  registry.add(
      {"sphere(radius, segments = 32)", "Around the origin.", "sphere(2).bounds.max.y", "2"},
      [](Context& c, double radius, Int segments) { return shape_of(sphere_mesh(radius, segments, c.budget())); });
  registry.add({"cylinder(radius, height, segments = 32)", "Standing on the origin.", "cylinder(1, 3).bounds.max",
                "vec3(1, 3, 1)"},
               [](Context& c, double radius, double height, Int segments) {
                 return shape_of(cylinder_mesh(radius, height, segments, c.budget()));
               });
  registry.add({"cone(radius, height, top_radius = 0, segments = 32)", "Standing on the origin.",
                "cone(1, 3).bounds.max.y", "3"},
               [](Context& c, double radius, double height, double top_radius, Int segments) {
                 return shape_of(cone_mesh(radius, height, top_radius, segments, c.budget()));
               });
  registry.add({"lathe(profile, segments = 32)",
                "Turns points of (radius, y) about the y axis. An end on the axis closes the shape.",
                "lathe([vec2(0, 0), vec2(1, 1), vec2(0, 2)]).bounds.max", "vec3(1, 2, 1)"},
               [](Context& c, const std::vector<Vec2>& profile, Int segments) {
                 return shape_of(lathe_mesh(profile, segments, c.budget()));
               });
  registry.add({"sweep(outline, path, scales = none)",
                "Draws a closed outline along a path, with a scale for each point. A path that ends where it starts "
                "makes a ring.",
                "sweep([vec2(0, 0), vec2(2, 0), vec2(0, 1)], [vec3(0), vec3(0, 0, 3)]).volume", "3"},
               [](Context& c, const std::vector<Vec2>& outline, const std::vector<Vec3>& path,
                  const OptionalList<double>& scales) {
                 return shape_of(sweep_mesh(outline, path, scales.value_or(std::vector<double>()), c.budget()));
               });
  registry.add({"lines(paths, width, sides = none)",
                "A mitred tube along each path, which SVG shows as a stroke. The width is its diameter.",
                "lines([[vec3(0), vec3(2, 0, 0)], [vec3(0), vec3(0, 0, 3)]], 0.5).bounds.max", "vec3(2, 0.25, 3)"},
               [](Context& c, const std::vector<std::vector<Vec3>>& paths, double width, std::optional<Int> sides) {
                 CenterLines lines = lines_along(paths, width, sides);
                 Mesh mesh = tube_mesh(lines, c.budget());
                 return Shape(std::make_shared<const LineGeometry>(std::move(lines), std::move(mesh)));
               });
  registry.add(
      {"mesh(points, faces, normals = none, uvs = none, colors = none, smooth = false)",
       "Each face lists indices of points, anticlockwise from outside. The other lists have an item for each point.",
       "mesh([vec3(0), vec3(2, 0, 0), vec3(0, 3, 0)], [[0, 1, 2]]).area", "3"},
      [](Context& c, const std::vector<Vec3>& points, const std::vector<std::vector<Int>>& faces,
         const OptionalList<Vec3>& normals, const OptionalList<Vec2>& uvs, const OptionalList<Color>& colors,
         bool smooth) {
        const MeshLists lists{points,
                              faces,
                              normals.value_or(std::vector<Vec3>()),
                              uvs.value_or(std::vector<Vec2>()),
                              colors.value_or(std::vector<Color>()),
                              smooth};
        return shape_of(mesh_from_lists(lists, c.budget()));
      });
  registry.add({"surface(columns, rows, point_at)",
                "A smooth sheet through the points of a function of (u, v), each from 0 to 1.",
                "surface(4, 4, |uv| vec3(uv.x, uv.x * uv.y, uv.y)).bounds.max", "vec3(1, 1, 1)"},
               [](Context& c, Int columns, Int rows, const SurfaceFunction& point_at) {
                 return parametric_surface(c, columns, rows, point_at);
               });
}

void add_reading(Registry& registry) {
  registry.add({".points(shape)", "Its vertices.", "len(rect(1, 1).points)", "4"},
               [](const Shape& shape) { return shape->mesh().positions; });
  registry.add({".faces(shape)", "Its triangles, as indices of points.", "len(box(1, 1, 1).faces)", "12"},
               [](const Shape& shape) {
                 std::vector<std::vector<Int>> faces;
                 for (const Triangle& triangle : shape->mesh().triangles)
                   faces.emplace_back(triangle.begin(), triangle.end());
                 return faces;
               });
  registry.add({".normals(shape)", "One for each point.", "rect(1, 1).normals[0].y", "1"}, [](const Shape& shape) {
    const std::vector<glm::vec3> normals =
        shape->mesh().normals.empty() ? vertex_normals(shape->mesh()) : shape->mesh().normals;
    return std::vector<Vec3>(normals.begin(), normals.end());
  });
  registry.add(
      {".uvs(shape)", "One for each point, or none at all.", "len(rect(1, 1).uvs)", "4"},
      [](const Shape& shape) { return std::vector<Vec2>(shape->mesh().uvs.begin(), shape->mesh().uvs.end()); });
  registry.add({".bounds(shape)", "Its `min` and `max` corners.", "sphere(1).bounds.min.y", "-1"},
               [](const Shape& shape) {
                 return shape->mesh().positions.empty() ? Bounds{Vec3(0), Vec3(0)} : mesh_bounds(shape->mesh());
               });
  registry.add({".area(shape)", "Of its faces.", "box(1, 1, 1).area", "6"},
               [](const Shape& shape) { return mesh_area(shape->mesh()); });
  registry.add({".volume(shape)", "Negative if the faces point inwards.", "box(1, 2, 3).volume", "6"},
               [](const Shape& shape) { return mesh_volume(shape->mesh()); });
}

}  // namespace

Shape shape_of(Mesh mesh) {
  // glTF stores positions in 32 bits.
  for (const Vec3& position : mesh.positions)
    if (!is_finite(Vec3(glm::vec3(position))))
      fail("this shape would have a point that is not finite, or too far out for glTF");
  return std::make_shared<const MadeGeometry>(std::move(mesh));
}

void add_shapes(Registry& registry) {
  registry.start_topic("Shapes");
  registry.add_type<Shape>("Shape");
  add_primitives(registry);
  registry.add({"*(transform, shape)", "A transformed copy.", "(scaling(2) * box(1, 1, 1)).volume", "8"},
               [](Context& context, const Mat4& transform, const Shape& shape) {
                 Mesh copy;
                 append_checked(context.budget(), copy, shape->mesh(), transform);
                 return shape_of(std::move(copy));
               });
  registry.add({"merge(shapes)", "All of them as one.", "merge([rect(1, 1), rect(2, 2)]).area", "5"},
               [](Context& context, const std::vector<Shape>& shapes) {
                 Mesh whole;
                 for (const Shape& shape : shapes) append_checked(context.budget(), whole, shape->mesh(), Mat4(1));
                 return shape_of(std::move(whole));
               });
  add_reading(registry);
  registry.add({".shape(object)", "Its own mesh with its parts, in its own frame. A new one takes its first material.",
                "let a = scene.add(Prop); a.shape = box(1, 2, 1); print(a.volume);", "2"},
               [](Target object) { return own_shape(object); });
  registry.add({".shape=(object, shape)"}, [](RunContext& run, Target object, const std::optional<Shape>& shape) {
    set_own_shape(run, object, shape);
  });
  registry.add({".has_mesh(object)", "Whether it has a mesh of its own.", "scene.has_mesh", "false"},
               [](Target object) { return object->model != no_id; });
  registry.needing(Insight::Scale, {".shape", ".shape="});
}

}  // namespace pfl
