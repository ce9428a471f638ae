// Makes meshes of faces again, with all that their triangles had.
#pragma once

#include <set>

#include "runtime/fracture/solid.h"

namespace pfl::fracture {

/// A model of its own for faces of any objects, with the world's axes and its origin at a point. An object without a
/// makeup has no faces but its skin.
Model model_of(const Scene& scene, const Faces& faces, const Vec3& origin, const Makeups& makeups);

/// What becomes of an object's own mesh.
struct Revision {
  /// Surfaces and their triangles.
  std::set<std::pair<std::uint32_t, std::uint32_t>> removed;
  Faces added;
};

/// One that takes every triangle.
Revision clearance_of(const Scene& scene, ObjectId id);

/// The surfaces that it does not concern stay as they are.
void revise(Scene& scene, ObjectId id, const Revision& revision, const Makeups& makeups);

}  // namespace pfl::fracture
