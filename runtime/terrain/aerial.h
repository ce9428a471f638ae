// What meshes show from straight above.
#pragma once

#include <span>

#include "runtime/image/pictures.h"
#include "runtime/scene/scene.h"

namespace pfl {

/// Points in the world's x and z, the first at `origin` and the last `extent` from there.
struct Plan {
  Vec2 origin{0}, extent{0};
  ImageSize size;
};

struct GroundPlan {
  Plan plan;
  double cell = 0;
  /// Whether the meshes are wide and finely divided, and hardly overhang.
  bool is_terrain = false;
};

/// Around the objects' own meshes. Without a `cell`, a mesh that is a grid of squares gets its own samples back.
GroundPlan plan_of(const Scene& scene, std::span<const ObjectId> objects, std::optional<double> cell);

/// The height of a point that no triangle is over or under.
constexpr float no_height = -1e30F;

Grid heights_from_above(const Scene& scene, std::span<const ObjectId> objects, const Plan& plan);
/// Each point that has `no_height` gets that of the nearest with one.
void fill_gaps(Grid& heights);
/// Transparent where there is nothing.
Picture colors_from_above(const Scene& scene, std::span<const ObjectId> objects, const Plan& plan);

/// With UVs that are the world's x and z from `origin`, and without vertex colours. Geometry that is so is kept.
std::shared_ptr<const Geometry> draped(const std::shared_ptr<const Geometry>& geometry, const Mat4& world,
                                       const Vec2& origin, Budget& budget);

}  // namespace pfl
