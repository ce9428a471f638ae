// Whether a thing can physically be in a place: held up, and in nothing else. It goes by triangles, so open and
// overlapping meshes are as good as any.
#pragma once

#include "runtime/layout/bulk.h"
#include "runtime/layout/hindrance.h"
#include "runtime/layout/venue.h"

namespace pfl::layout {

/// A box in a frame that does not scale.
struct Block {
  Mat4 frame{1};
  Bounds box;

  Bounds in_world() const { return transformed_bounds(box, frame); }
};

/// May be true of two that only come close, unless both are upright.
bool blocks_meet(const Block& a, const Block& b);

/// The scene without the thing that is being moved, and without what that carries.
class Obstacles {
 public:
  explicit Obstacles(Venue& venue, std::vector<ObjectId> absent = {}) : venue_(venue), absent_(std::move(absent)) {}

  Venue& venue() const { return venue_; }
  bool is_absent(ObjectId id) const;
  bool counts(const Patch& patch) const { return !patch.is_point && !is_absent(patch.object); }
  std::optional<PatchHit> cast(const Ray& ray, const FirstHit::Filter& accepts = {}) const;
  /// The first floor, ground or other part of a building below the point.
  std::optional<PatchHit> floor_below(const Vec3& point) const;
  /// In the order of the scene.
  std::vector<const Patch*> near(const Bounds& box, double reach = 0) const;

  /// Lowers or lifts the frame onto what its feet stand on.
  Verdict stand(const Bulk& bulk, Mat4& frame) const;
  Verdict collide(const Bulk& bulk, const Mat4& frame) const;

 private:
  Venue& venue_;
  std::vector<ObjectId> absent_;
};

/// Whether a triangle of the patch is in the block and, if there are `parts` of that, in one of those.
bool reaches_into(const Patch& patch, const Block& block, std::span<const Bounds> parts = {});
/// The normal of a surface that things can stand on, or nothing. A sheet may have been modelled upside down.
std::optional<Vec3> bearing_normal(const Patch& patch, const Vec3& normal);

}  // namespace pfl::layout
