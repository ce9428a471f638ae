// Boxes and rectangles.
#include <utility>

#include "runtime/geometry/mesh_builder.h"
#include "runtime/geometry/primitives.h"

namespace pfl {
namespace {

/// `corner` is the lower left one, seen from outside.
void add_face(MeshBuilder& builder, const Vec3& corner, const Vec3& right, const Vec3& up) {
  const std::uint32_t first = builder.vertex_count();
  for (const double y : {0, 1})
    for (const double x : {0, 1}) builder.add_vertex(corner + x * right + y * up, glm::cross(right, up), {x, 1 - y});
  builder.add_strip(first, first + 2, 1);
}

}  // namespace

Mesh box_mesh(const Vec3& size, const Budget& budget) {
  const ArgumentChecks check("a box");
  check.positive("width", size.x);
  check.positive("height", size.y);
  check.positive("depth", size.z);
  check.room(6, 4, budget);
  const Vec3 x(size.x, 0, 0);
  const Vec3 y(0, size.y, 0);
  const Vec3 z(0, 0, size.z);
  MeshBuilder builder;
  add_face(builder, z, x, y);
  add_face(builder, x + z, -z, y);
  add_face(builder, x, -x, y);
  add_face(builder, Vec3(0), z, y);
  add_face(builder, y + z, x, -z);
  add_face(builder, Vec3(0), x, z);
  return std::move(builder).finish();
}

Mesh rect_mesh(double width, double depth, const Budget& budget) {
  const ArgumentChecks check("a rectangle");
  check.positive("width", width);
  check.positive("depth", depth);
  check.room(1, 4, budget);
  MeshBuilder builder;
  add_face(builder, {0, 0, depth}, {width, 0, 0}, {0, 0, -depth});
  return std::move(builder).finish();
}

}  // namespace pfl
