// Makes solids of meshes, however open they are.
#pragma once

#include "runtime/fracture/solid.h"
#include "runtime/spatial/scene_index.h"

namespace pfl::fracture {

/// Whether its own mesh is rigid, is shown once, and can be given back what is made of it in world space.
bool can_be_cut(const Scene& scene, ObjectId id);
/// Those of one surface that are finite and have an area. For an overlay, those that it shows.
Faces faces_of(const Scene& scene, ObjectId id, std::uint32_t surface);
/// Of all its own surfaces but the overlays.
Faces faces_of(const Scene& scene, ObjectId id);

/// What is closed stays as it is. Of the rest, each flat stretch becomes a slab that reaches to what lies behind it, or
/// else has the thickness of its makeup and a lining. Only what has no thickness stays open.
std::vector<Solid> solids_of(const SceneIndex& index, const Makeups& makeups);

}  // namespace pfl::fracture
