// Closed shapes from functions of a point. stdlib/volumes gives these their names and defaults.
#include <algorithm>
#include <cmath>

#include "runtime/builtins/batches.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/geometry/geosphere.h"
#include "runtime/geometry/isosurface.h"

namespace pfl {
namespace {

/// A script's function of a point, or of a point and its normal.
template <typename Result, std::size_t Vectors = 1>
struct FunctionOfPoint {
  Closure* closure;
};

}  // namespace

template <typename Result, std::size_t Vectors>
struct Marshal<FunctionOfPoint<Result, Vectors>> {
  static const Type* type(TypeTable& types) {
    return types.function(std::vector<const Type*>(Vectors, types.vector(3)), Marshal<Result>::type(types));
  }
  static FunctionOfPoint<Result, Vectors> read(Context&, const Type*, const Slot* slots) {
    return {cell_in<Closure>(*slots)};
  }
};

namespace {

void write_vector(const Vec3& vector, Slot* item) {
  for (int axis = 0; axis < 3; ++axis) item[axis * batch_size].real = vector[axis];
}

[[noreturn]] void fail_at(const Vec3& point, std::string_view result) {
  fail("the function gives {} at vec3({:g}, {:g}, {:g})", result, point.x, point.y, point.z);
}

Shape isosurface(Context& context, const Bounds& bounds, double cell, FunctionOfPoint<double> field) {
  const VolumeLattice lattice(bounds, cell, context.budget());
  const auto point_at = [&](const Vec3& place) { return lattice.first + place * lattice.step; };
  std::vector<float> samples(lattice.size());
  const auto write = [&](std::size_t first, std::size_t count, Slot* arguments) {
    auto place = lattice.place(first);
    for (std::size_t i = 0; i < count; ++i) {
      write_vector(point_at(place), arguments + i);
      if (++place.x == lattice.counts.x) place = lattice.place(first + i + 1);
    }
  };
  const auto keep = [&](std::size_t first, std::size_t count, const Slot* results) {
    constexpr double largest = std::numeric_limits<float>::max();
    for (std::size_t i = 0; i < count; ++i) {
      if (std::isnan(results[i].real)) fail_at(point_at(lattice.place(first + i)), "nan");
      samples[first + i] = static_cast<float>(std::clamp(results[i].real, -largest, largest));
    }
  };
  run_in_batches(context, field.closure, {"isosurface", "sampling", samples.size(), {3, 1}, write, keep});
  return shape_of(isosurface_mesh(lattice, samples, context.budget()));
}

/// What the function gives for each vertex and its normal.
template <int Width>
std::vector<glm::vec<Width, double>> at_vertices(Context& context, const Mesh& mesh, Closure* closure) {
  context.budget().check_room(mesh.byte_size(), 4, "this shape");
  const std::vector<glm::vec3> normals = mesh.normals.empty() ? vertex_normals(mesh) : mesh.normals;
  std::vector<glm::vec<Width, double>> values(mesh.positions.size());
  const auto write = [&](std::size_t first, std::size_t count, Slot* arguments) {
    for (std::size_t i = 0; i < count; ++i) {
      write_vector(mesh.positions[first + i], arguments + i);
      write_vector(normals[first + i], arguments + 3 * batch_size + i);
    }
  };
  const auto keep = [&](std::size_t first, std::size_t count, const Slot* results) {
    for (std::size_t i = 0; i < count; ++i) {
      for (int part = 0; part < Width; ++part) {
        const double value = results[part * batch_size + i].real;
        if (!std::isfinite(value)) fail_at(mesh.positions[first + i], std::isnan(value) ? "nan" : "infinity");
        values[first + i][part] = value;
      }
    }
  };
  run_in_batches(context, closure, {"vertices", "shaping", values.size(), {6, Width}, write, keep});
  return values;
}

Shape with_points(Context& context, const Shape& shape, FunctionOfPoint<Vec3, 2> point_at) {
  std::vector<Vec3> points = at_vertices<3>(context, shape->mesh(), point_at.closure);
  Mesh mesh = shape->mesh();
  mesh.positions = std::move(points);
  if (!mesh.normals.empty()) mesh.normals = vertex_normals(mesh);
  return shape_of(std::move(mesh));
}

Shape with_normals(Context& context, const Shape& shape, FunctionOfPoint<Vec3, 2> normal_at) {
  const std::vector<Vec3> normals = at_vertices<3>(context, shape->mesh(), normal_at.closure);
  Mesh mesh = shape->mesh();
  mesh.normals.resize(normals.size());
  for (std::size_t i = 0; i < normals.size(); ++i) {
    const double length = glm::length(normals[i]);
    if (!std::isnormal(length)) fail_at(mesh.positions[i], "a normal with no direction");
    mesh.normals[i] = normals[i] / length;
  }
  return shape_of(std::move(mesh));
}

Shape with_colors(Context& context, const Shape& shape, FunctionOfPoint<Color, 2> color_at) {
  const std::vector<Vec4> colors = at_vertices<4>(context, shape->mesh(), color_at.closure);
  Mesh mesh = shape->mesh();
  mesh.colors.resize(colors.size());
  std::ranges::transform(colors, mesh.colors.begin(), [](const Vec4& color) { return glm::clamp(color, 0.0, 1.0); });
  return shape_of(std::move(mesh));
}

}  // namespace

void add_volumes(Registry& registry) {
  registry.start_topic("Shapes");
  registry.add({"_geosphere(radius, divisions)"}, [](Context& context, double radius, Int divisions) {
    return shape_of(geosphere_mesh(radius, divisions, context.budget()));
  });
  const auto add_batched = [&](std::string_view signature, auto body) {
    registry.add({signature}, body).takes_batches = true;
  };
  add_batched("_isosurface(bounds, cell, field)",
              [](Context& c, const Bounds& bounds, double cell, FunctionOfPoint<double> f) {
                return isosurface(c, bounds, cell, f);
              });
  add_batched("_with_points(shape, point_at)",
              [](Context& c, const Shape& shape, FunctionOfPoint<Vec3, 2> f) { return with_points(c, shape, f); });
  add_batched("_with_normals(shape, normal_at)",
              [](Context& c, const Shape& shape, FunctionOfPoint<Vec3, 2> f) { return with_normals(c, shape, f); });
  add_batched("_with_colors(shape, color_at)",
              [](Context& c, const Shape& shape, FunctionOfPoint<Color, 2> f) { return with_colors(c, shape, f); });
}

}  // namespace pfl
