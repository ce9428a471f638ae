// The geometry of a grammar's shape: a box-shaped scope, and the faces within it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/geometry/mesh.h"
#include "runtime/geometry/polyhedron.h"

namespace pfl {

/// The axes are of length 1, at right angles and right-handed.
struct Frame {
  Vec3 origin{0};
  Mat3 axes{1};

  Vec3 place(const Vec3& local) const { return origin + axes * local; }
  Vec3 local(const Vec3& point) const { return (point - origin) * axes; }
  Mat4 matrix() const { return {Vec4(axes[0], 0), Vec4(axes[1], 0), Vec4(axes[2], 0), Vec4(origin, 1)}; }
};

struct Form {
  /// The scope reaches from the frame's origin to `size`, no part of which is negative.
  Frame frame;
  Vec3 size{0};
  /// In the frame, and within the scope. Null if the form just fills its scope, which costs no allocation: it is then
  /// a box, or with one, two or three sizes of 0 a rectangle, an edge or a point.
  std::shared_ptr<const Polyhedron> faces;
  /// A rectangle faces along the axis in which it has no size, or with this against it.
  bool faces_backwards = false;
  /// In which axes the pivot is in the middle of the shape, and not at the scope's origin.
  std::array<bool, 3> is_centered{};
};

enum class Component : std::uint8_t { Faces, Edges, Vertices };
inline constexpr auto component_names = std::to_array<std::string_view>({"faces", "edges", "vertices"});

// clang-format off
enum class Selector : std::uint8_t {
  Top, Bottom, Side, Front, Back, Left, Right, Vertical, Horizontal, Sloped, All,
  /// Whatever borders on a street, of which `Front` is the main one.
  Street,
  /// The edges of a roof.
  Eave, Ridge, Hip, Valley, Rake,
  /// The faces with that `Trim`, which no other selector but `All` fits.
  Soffit, Fascia,
  /// Towards the scope's +z and -z, wherever the street is: on a wall, away from it and into it.
  Outer, Inner,
};
inline constexpr auto selector_names = std::to_array<std::string_view>({
    "top", "bottom", "side", "front", "back", "left", "right", "vertical", "horizontal", "sloped", "all", "street",
    "eave", "ridge", "hip", "valley", "rake", "soffit", "fascia", "outer", "inner"});
// clang-format on

/// Where the streets are, in the space that frames are in.
struct Streets {
  /// Level and of length 1: the way that the front faces. Without it, that is the scope's -z.
  std::optional<Vec3> front;
  /// The same for each further street, as at a corner.
  std::vector<Vec3> others;
};

// ---- form.cpp

/// With the world's axes. Triangles that lie in one plane and share edges become one face.
Form form_of_mesh(const Mesh& mesh, const Mat4& transform = Mat4(1));
/// Spells out the faces of a form that has none.
Polyhedron faces_of(const Form& form);
bool is_solid(const Form& form);
/// In the form's frame, with flat normals, and UVs in metres. Empty for an edge or a point.
Mesh mesh_of(const Form& form);

// ---- form_scopes.cpp

/// The form's frame, moved to its pivot. A turtle that is handed the form starts here.
Frame pivot_frame(const Form& form);

// ---- form_cuts.cpp

/// What lies between two planes across an axis of the scope, with the cuts of a solid closed. Its scope is that part of
/// the form's. Nothing if no face is there.
std::optional<Form> slice(const Form& form, int axis, double from, double to);

// ---- form_components.cpp

struct SelectedForm {
  Form form;
  /// The index of the first selector that fits.
  std::size_t selector;
};

/// Appends the components that a selector fits, in an order that does not depend on where an outline starts.
void take_apart(const Form& form, Component kind, std::span<const Selector> selectors, const Streets& streets,
                std::vector<SelectedForm>& components);

}  // namespace pfl
