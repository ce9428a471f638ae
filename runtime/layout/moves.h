// Moving what is in the scene already, with what stands on it.
#pragma once

#include "runtime/layout/fit.h"

namespace pfl::layout {

/// The things that stand on the object or on each other, and that do not belong to it anyway.
std::vector<ObjectId> load_of(Venue& venue, ObjectId id);

/// Whether the first of `things`, with the others on it, can be moved so in world space. It must keep its footing, and
/// must not come to cut into anything, bar a door or block a way. What is wrong with it already may stay so.
bool can_move(Venue& venue, const std::vector<ObjectId>& things, const Mat4& motion);

/// The triangles of the body in a frame.
std::vector<Corners> triangles_of(const Body& body, const Mat4& to_frame);

}  // namespace pfl::layout
