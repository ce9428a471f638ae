// Making vectors, and matrices. Products and lengths are in stdlib/prelude/vectors.pfl, where the JIT inlines them.
#include <cmath>

#include "runtime/builtins/binding.h"
#include "runtime/builtins/topics.h"
#include "runtime/math/transform.h"

namespace pfl {
namespace {

template <typename... Vectors>
void add_for_each_width(Registry& registry) {
  using enum Intrinsic;
  const auto add = [&]<typename... Functions>(Entry entry, Intrinsic intrinsic) {
    (registry.add_intrinsic<Functions>(std::exchange(entry, {entry.signature}), intrinsic), ...);
  };
  add.template operator()<Vectors(Vectors)...>({"abs(v)", "Part by part.", "abs(vec2(-1, 2))", "vec2(1, 2)"}, Abs);
  add.template operator()<Vectors(Vectors)...>({"floor(v)", "Part by part.", "floor(vec2(-0.5, 2.5))", "vec2(-1, 2)"},
                                               Floor);
  add.template operator()<Vectors(Vectors)...>({"ceil(v)", "Part by part.", "ceil(vec2(0.5, 2.5))", "vec2(1, 3)"},
                                               Ceil);
  add.template operator()<Vectors(Vectors)...>({"round(v)", "Part by part.", "round(vec2(0.4, 2.5))", "vec2(0, 3)"},
                                               Round);
  add.template operator()<Vectors(Vectors, Vectors)...>(
      {"min(a, b)", "Part by part.", "min(vec2(1, 5), vec2(3))", "vec2(1, 3)"}, Min);
  add.template operator()<Vectors(Vectors, Vectors)...>(
      {"max(a, b)", "Part by part.", "max(vec2(1, 5), vec2(3))", "vec2(3, 5)"}, Max);
}

void add_matrices(Registry& registry) {
  registry.start_topic("Matrices");
  registry.add_type<Mat4>("mat4");
  registry.add({"mat4()", "The identity, or the matrix with these columns.", "mat4().w", "vec4(0, 0, 0, 1)"},
               [] { return Mat4(1); });
  registry.add_intrinsic<Mat4(Vec4, Vec4, Vec4, Vec4)>({"mat4(x, y, z, w)"}, Intrinsic::Assemble);
  registry.add({"translation(offset)", "Moves points.", "translation(vec3(1, 2, 3)) * vec3(1)", "vec3(2, 3, 4)"},
               [](const Vec3& offset) { return translation_matrix(offset); });
  registry.add({"rotation(degrees)", "Turns about x, then y, then z; or about one axis.",
                "rotation(vec3(0, 90, 0)) * vec3(1, 0, 0)", "vec3(0, 0, -1)"},
               [](const Vec3& degrees) { return Mat4(euler_rotation(degrees)); });
  registry.add({"rotation(axis, degrees)"},
               [](const Vec3& axis, double degrees) { return Mat4(axis_rotation(axis, degrees)); });
  registry.add({"scaling(factors)", "Scales about the origin.", "scaling(2) * vec3(1, 2, 3)", "vec3(2, 4, 6)"},
               [](const Vec3& factors) { return scaling_matrix(factors); });
  registry.add({"scaling(factor)"}, [](double factor) { return scaling_matrix(Vec3(factor)); });
  registry.add({"*(a, b)", "With a matrix: does b, then a. With a `vec3`: transforms it as a point.",
                "scaling(2) * translation(vec3(1)) * vec3(0)", "vec3(2, 2, 2)"},
               [](const Mat4& a, const Mat4& b) { return a * b; });
  registry.add({"*(m, point)"}, [](const Mat4& m, const Vec3& point) { return transform_point(m, point); });
  registry.add({"*(m, v)"}, [](const Mat4& m, const Vec4& v) { return m * v; });
  registry.add(
      {"inverse(m)", "What undoes it. Fails if nothing does.", "inverse(scaling(2)) * vec3(4)", "vec3(2, 2, 2)"},
      [](const Mat4& m) {
        const Mat4 inverse = glm::inverse(m);
        if (!is_finite(inverse)) fail("this matrix has no inverse");
        return inverse;
      });
  registry.add({"transpose(m)", "Swaps rows and columns.", "transpose(translation(vec3(5))).x", "vec4(1, 0, 0, 5)"},
               [](const Mat4& m) { return glm::transpose(m); });
  registry.add(
      {"determinant(m)", "By how much it scales volumes; negative if it mirrors.", "determinant(scaling(2))", "8"},
      [](const Mat4& m) { return glm::determinant(m); });
}

}  // namespace

void add_vectors(Registry& registry) {
  using enum Intrinsic;
  registry.start_topic("Vectors");
  registry.add_type<Vec2>("vec2");
  registry.add_type<Vec3>("vec3");
  registry.add_type<Vec4>("vec4");
  registry.add_intrinsic<Vec2(double, double)>(
      {"vec2(x, y)", "From its parts, or one number for all.", "vec2(1, 2).yx", "vec2(2, 1)"}, Assemble);
  registry.add_intrinsic<Vec2(double)>({"vec2(all)"}, Assemble);
  registry.add_intrinsic<Vec3(double, double, double)>({"vec3(x, y, z)", "Likewise.", "vec3(2) * 1.5", "vec3(3, 3, 3)"},
                                                       Assemble);
  registry.add_intrinsic<Vec3(Vec2, double)>({"vec3(xy, z)"}, Assemble);
  registry.add_intrinsic<Vec3(double)>({"vec3(all)"}, Assemble);
  registry.add_intrinsic<Vec4(double, double, double, double)>(
      {"vec4(x, y, z, w)", "Likewise.", "vec4(vec3(0), 1).w", "1"}, Assemble);
  registry.add_intrinsic<Vec4(Vec3, double)>({"vec4(xyz, w)"}, Assemble);
  registry.add_intrinsic<Vec4(Color)>({"vec4(color)"}, Assemble);
  registry.add_intrinsic<Vec4(double)>({"vec4(all)"}, Assemble);
  add_for_each_width<Vec2, Vec3, Vec4>(registry);
  add_matrices(registry);
}

}  // namespace pfl
