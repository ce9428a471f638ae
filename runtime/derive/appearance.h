// What a piece shows: its material, the projection of its textures, and what is inserted in its place.
#pragma once

#include "runtime/derive/piece.h"

namespace pfl {

/// From a point of the site's space, with a 1 as its fourth part, to a UV.
struct Projection {
  Vec4 u{0}, v{0};
};

struct Look {
  Material material;
  std::optional<Projection> projection;
};

/// A mesh or an asset. All pieces that insert it share it.
struct Insert {
  std::shared_ptr<const Geometry> geometry;
  std::shared_ptr<const Scene> asset;
  /// The part of it, in its own space, that is stretched to fill the piece's scope. Swapped corners mirror it.
  Bounds bounds;
};

/// Makes the faces of what is inserted the piece's own form. Whatever cuts a piece or takes it apart calls this first.
void dissolve_insert(Piece& piece);
/// From the space of the piece's insert to that of its frame.
Mat4 insert_transform(const Piece& piece);
/// In the piece's frame, with its projection. The meshes of an asset are merged.
Mesh mesh_of(const Piece& piece);

}  // namespace pfl
