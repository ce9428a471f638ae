// Which ends of an outline get a gable.
#pragma once

#include "runtime/geometry/roof/footing.h"

namespace pfl::roof {

/// Marks the ends whose slope in the hip roof `hipped` is a triangle. An end is a nearly straight stretch between two
/// convex corners. No two gables meet: the shorter wins, and then the one that faces more along x.
void mark_gables_at_hips(Footing& footing, const Surface& hipped);
/// Marks the ends that face along an axis, one way or the other.
void mark_gables_along(Footing& footing, const Vec2& axis);
/// Takes the mark from gables whose overhang runs into another part of the roof, and tells if there were any. `eaves`
/// is the footing with its overhangs, and has the facets of its sweep.
bool unmark_buried_gables(Footing& footing, const Footing& eaves);

}  // namespace pfl::roof
