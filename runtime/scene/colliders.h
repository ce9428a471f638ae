// Makes shapes for a game's physics.
#pragma once

#include "runtime/scene/scene.h"

namespace pfl {

/// Adds a child with a simple convex shape around all that is drawn of the object, in the place of one that this has
/// added before. Equal shapes are one model. Gives `no_id` if nothing is drawn.
ObjectId add_convex_collider(Scene& scene, ObjectId owner);

/// The same with the very triangles that are drawn, so that one can walk through its holes.
ObjectId add_mesh_collider(Scene& scene, ObjectId owner);

}  // namespace pfl
