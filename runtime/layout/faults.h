// Checks a layout, whoever made it.
#pragma once

#include "runtime/layout/venue.h"

namespace pfl::layout {

struct Fault {
  enum class Kind : std::uint8_t { Floats, Intersects, Unreachable };

  Kind kind = Kind::Floats;
  ObjectId object = no_id;
  /// What it intersects.
  ObjectId other = no_id;
};

/// Of the doors in the target, and of the loose things in it that scripts have added, in this run or an earlier one.
/// With `checks_all`, also of those that an artist has placed.
std::vector<Fault> faults_of(Venue& venue, ObjectId target, bool checks_all);

}  // namespace pfl::layout
