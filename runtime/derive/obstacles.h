// What was in the scene before a derivation, as far as it hides shapes. It is made of loose triangles, not of solids.
#pragma once

#include "runtime/derive/pane.h"
#include "runtime/derive/piece.h"
#include "runtime/derive/worker.h"

namespace pfl {

struct Patch;

/// All but the site's host, the land, and what grows or moves on it.
bool is_obstacle(const Scene& scene, const Site& site, const Patch& patch);

/// False if nothing can hide a box of the site's space. For the pieces of one mass, the scene is asked only once.
bool may_meet_scene(Worker& worker, const Piece& piece, const Bounds& box);
/// Adds the obstacles to the pane's cover, and measures it.
Occlusion measure_with_scene(Worker& worker, const Piece& piece, const Pane& pane, Cover& cover);

}  // namespace pfl
