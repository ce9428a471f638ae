// The space that is kept free before doors, drawers and seats.
#pragma once

#include "runtime/layout/fit.h"

namespace pfl::layout {

/// Before, behind and beside a thing that stands so, as far as its class asks for that.
std::vector<Block> clearances_of(const Traits& traits, const Stance& stance);

/// Whether a thing of that class would be in the clearance of another, or have anything in its own. A seat and what it
/// stands around do not hinder each other, and neither does what `is_partner`.
Verdict check_clearances(const Obstacles& obstacles, ClassId kind, const Bulk& bulk, const Mat4& frame,
                         const ClassTest& is_partner);
/// The first door that has the block in its clearance, or `no_id`.
ObjectId door_obstructed_by(const Obstacles& obstacles, const Block& block);

}  // namespace pfl::layout
