// Gives triangles new UVs and materials, while they stay what they are: the parts, skins and morphs of their mesh.
#pragma once

#include <span>
#include <vector>

#include "runtime/scene/scene.h"

namespace pfl {

struct Finish {
  /// Of the object's own model.
  std::uint32_t surface = 0;
  /// Ascending. Each is in at most one finish that is no overlay.
  std::vector<std::uint32_t> triangles;
  /// Three for each triangle. A corner's tangent is the way that u grows on its triangle, at right angles to its
  /// normal. Corners with the same vertex and UV share the mean of theirs.
  std::vector<glm::vec2> uvs;
  /// Its maps are an atlas. Unless it is an overlay, they hold the vertex colours too, which then no longer apply.
  MaterialId material = 0;
  /// An overlay leaves the triangles as they are, and adds copies so many metres above them.
  std::optional<double> overlay_lift;
  /// Empty, or three for each triangle: the corners of the piece of it that is copied, as weights of its second and
  /// third vertex. `triangles` may then repeat. Only for overlays, on geometry that cannot bend.
  std::vector<glm::vec2> corners;
};

/// Changes this object alone. The triangles that no finish lists stay as they are.
void refinish(Scene& scene, ObjectId id, std::span<const Finish> finishes);
/// Whether `refinish` has made one of its surfaces.
bool is_refinished(const Model& model);

}  // namespace pfl
