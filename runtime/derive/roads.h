// The roads of a scene, around a place. All is in the world's space.
#pragma once

#include "runtime/spatial/queries.h"

namespace pfl {

/// The object, or else the nearest that it belongs to, that has a class. `no_id` if there is none.
ObjectId classed_holder(const Scene& scene, ObjectId id);

/// The nearest road, and those that may be about as near to a side of the box. Without patches if there is none.
Body roads_around(const SceneIndex& index, const Bounds& box, ObjectId host);
/// How far it is in a level direction until one is over the roads. Unlimited if that is never so.
double way_to_road(const Body& roads, const Vec3& start, const Vec3& direction);

}  // namespace pfl
