// What is broken: triangles in world space that know where they come from.
#pragma once

#include <limits>
#include <map>
#include <vector>

#include "runtime/geometry/box_index.h"
#include "runtime/geometry/proximity.h"
#include "runtime/scene/scene.h"

namespace pfl::fracture {

/// What an object is like within.
struct Makeup {
  /// Of the faces of a break, and of the backs that sheets are given.
  MaterialId inner = 0, lining = 0;
  /// What a sheet is given.
  double thickness = 0;
  /// What is thicker than this is a hollow shell.
  double solid_up_to = std::numeric_limits<double>::infinity();
  /// It breaks where the damage is above this.
  double toughness = 0;
};

/// Of the objects whose own meshes may be cut.
using Makeups = std::map<ObjectId, Makeup>;

enum class FaceKind : std::uint8_t {
  /// A triangle of an object's mesh.
  Whole,
  /// Some of such a triangle.
  Trimmed,
  /// Made by a break.
  Inner,
  /// The back or an edge of a sheet.
  Lining,
  /// The same where other faces cover it, so that it shows only on a loose piece.
  Covered,
};

struct Face {
  /// Anticlockwise from outside.
  Corners corners{};
  ObjectId object = no_id;
  /// The triangle that it is, or that it was made for.
  std::uint32_t surface = 0, triangle = 0;
  FaceKind kind = FaceKind::Whole;

  Face with(const Corners& other_corners, FaceKind other_kind) const {
    return {other_corners, object, surface, triangle, other_kind};
  }
  bool is_skin() const { return kind == FaceKind::Whole || kind == FaceKind::Trimmed; }
};

using Faces = std::vector<Face>;

inline Bounds bounds_of(const Faces& faces) {
  Bounds box;
  for (const Face& face : faces)
    for (const Vec3& corner : face.corners) box.include(corner);
  return box;
}

/// Faces that hang together. Only if they are closed does a cut give them inner faces.
struct Solid {
  Faces faces;
  bool is_closed = false;
};

}  // namespace pfl::fracture
