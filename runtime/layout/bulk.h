// What the solver knows of a thing's shape. All of it errs on the large side, so what fits by it fits for real.
#pragma once

#include <span>
#include <vector>

#include "runtime/geometry/proximity.h"

namespace pfl::layout {

/// Its frame has the middle of its base at the origin, y up and its front along +z.
struct Bulk {
  /// `triangles` are finite, and there is at least one.
  explicit Bulk(std::span<const Corners> triangles, bool is_toppled = false);

  Vec3 size() const { return box.size(); }
  /// Seen from above.
  double radius() const { return glm::length(Vec2(box.max.x, box.max.z)); }

  /// From the frame of the triangles to its own.
  Mat4 rest{1};
  Bounds box;
  /// One above the other, so that the seat of a chair fits under a table although its back does not.
  std::vector<Bounds> slabs;
  /// On its base: around where it touches the ground, and around all of it.
  std::vector<Vec3> feet, outline;
  /// Some of its corners, from all sides.
  std::vector<Vec3> extremes;
};

/// The separating-axis test of Akenine-Möller (2001).
bool meets_box(const Corners& triangle, const Bounds& box);
/// The part of a triangle between two heights, as a convex polygon.
std::vector<Vec3> between_heights(const Corners& triangle, double low, double high);

}  // namespace pfl::layout
