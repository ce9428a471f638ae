// Objects as a plan shows them. Points are (x, z) in the world.
#pragma once

#include "runtime/geometry/box_index.h"
#include "runtime/geometry/outline_algebra.h"
#include "runtime/scene/scene.h"

namespace pfl {

/// What its own mesh covers or, if it has none, all that it holds. Land counts without what stands on it.
Outlines footprint_of(const Scene& scene, ObjectId id);
/// The lowest and the highest point of those meshes.
Vec2 heights_of_footprint(const Scene& scene, ObjectId id);

/// For each of `objects`, the indices of the `others` that it overlaps, the largest overlap first, and then of those
/// within `reach`, the nearest first. One without a footprint counts as its position.
std::vector<std::vector<std::size_t>> join_by_place(const Scene& scene, std::span<const ObjectId> objects,
                                                    std::span<const ObjectId> others, double reach);

/// Level rays against the footprints of many objects.
class PlanIndex {
 public:
  PlanIndex(const Scene& scene, std::span<const ObjectId> objects);

  /// How far it is until one is over an object: infinite if that is more than `reach`. The direction has length 1.
  double way(const Vec2& start, const Vec2& direction, double reach) const;

 private:
  std::vector<std::array<Vec2, 3>> triangles_;
  BoxIndex boxes_;
};

}  // namespace pfl
