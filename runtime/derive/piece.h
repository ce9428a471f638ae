// A shape in a derivation, with all that it passes on to the shapes made from it.
#pragma once

#include "runtime/geometry/form.h"
#include "runtime/scene/scene.h"

namespace pfl {

struct AttributeLink;
struct ControlGrid;
struct Insert;
struct Look;
struct MassLink;

/// What one `spawn` derives on. Frames are in its space, which is that of the group that it adds.
struct Site {
  Mat4 to_world{1};
  Streets streets;
  /// The object whose surface is the first shape, if it is one.
  ObjectId host = no_id;
};

/// Among the pieces of a split or the components of a shape.
struct Turn {
  std::uint32_t index = 0, count = 1;
};

/// Cheap to copy: what it points to never changes, and lives as long as the derivation. See `Worker::keep`.
struct Piece {
  Form form;
  const Site* site = nullptr;
  /// Null for the default material, with UVs in metres.
  const Look* look = nullptr;
  /// If set, this is shown in place of the form.
  const Insert* insert = nullptr;
  /// The one that was set last.
  const AttributeLink* attributes = nullptr;
  const ControlGrid* control = nullptr;
  /// The solid that it was last taken from.
  const MassLink* masses = nullptr;
  Turn split, comp;
};

}  // namespace pfl
