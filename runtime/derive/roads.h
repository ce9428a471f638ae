// The roads of a scene, around a place. All is in the world's space.
#pragma once

#include "runtime/geometry/form.h"
#include "runtime/spatial/queries.h"

namespace pfl {

/// Quick, and needs no index.
bool may_have_roads(const Scene& scene);
/// The nearest road, and those that may be about as near to a side of the box. Without patches if there is none.
Body roads_around(const SceneIndex& index, const Bounds& box, ObjectId host);
/// How far it is in a level direction until one is over the roads. Unlimited if that is never so.
double way_to_road(const Body& roads, const Vec3& start, const Vec3& direction);

/// Those that a form faces, in the space that `to_world` maps from. They are the nearest roads but for `host`.
Streets find_streets(const SceneIndex& index, const Form& form, const Mat4& to_world, ObjectId host);

}  // namespace pfl
