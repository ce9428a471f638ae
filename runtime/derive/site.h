// Where a derivation starts: on an object's surface.
#pragma once

#include "runtime/derive/piece.h"

namespace pfl {

class SceneIndex;

/// The object's main surface as a shape, in the space that `to_world` maps from: the plane of a wall or facade with x
/// along the ground, y up and z out; the outline of a lot or floor; and else its solid. Throws if it has no faces.
Form form_of_object(const SceneIndex& index, ObjectId id, const Mat4& to_world);

}  // namespace pfl
