// Gives a flat sheet a back and edges.
#pragma once

#include "runtime/fracture/topology.h"
#include "runtime/spatial/scene_index.h"

namespace pfl::fracture {

/// The `flat` faces are of one object and lie in one plane. `triangles` are what `weld` gave.
Solid slab_of(const Faces& faces, std::span<const Triangle> triangles, const Indices& flat, const SceneIndex& index,
              const Makeups& makeups);

}  // namespace pfl::fracture
