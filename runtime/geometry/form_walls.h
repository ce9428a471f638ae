// How a wall, or a piece of one, stands in the solid that it was taken from.
#pragma once

#include "runtime/geometry/form.h"

namespace pfl {

/// By how many degrees the solid's surface turns away at the piece's left and right end, at half its height: 90 at the
/// corner of a box, -90 in a nook, and 0 where the piece ends before its wall does.
Vec2 corner_turns(const Form& piece, const Form& solid);

/// Whether the piece lies on the wall that best suits an entrance: one that looks towards the street, and is wide and
/// well forward. A solid with upright faces has exactly one such wall.
bool is_on_main_front(const Form& piece, const Form& solid, const Streets& streets);

}  // namespace pfl
