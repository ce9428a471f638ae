// Where a derivation starts: on an object's surface, and facing which street.
#pragma once

#include "runtime/derive/piece.h"

namespace pfl {

class SceneIndex;

/// The object's main surface as a shape, in the space that `to_world` maps from: the plane of a wall or facade with x
/// along the ground, y up and z out; the outline of a lot or floor; and else its solid. Throws if it has no faces.
Form form_of_object(const SceneIndex& index, ObjectId id, const Mat4& to_world);

/// Quick, and needs no index.
bool may_have_roads(const Scene& scene);
/// From the nearest objects of the class `Road`, but for `host`.
Streets find_streets(const SceneIndex& index, const Form& form, const Mat4& to_world, ObjectId host);

}  // namespace pfl
