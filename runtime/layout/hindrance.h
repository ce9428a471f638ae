// Why a thing cannot be somewhere.
#pragma once

#include <optional>

#include "runtime/scene/scene.h"

namespace pfl::layout {

struct Hindrance {
  enum class Kind : std::uint8_t {
    /// `other` is the index of the rule.
    Rule,
    Locked,
    TooSteep,
    Overhangs,
    CutsInto,
    ShutIn,
    /// It is in the clearance of `other`, or `other` is in its own.
    InClearance,
    Crowded,
    BlocksTheWay,
  };

  Kind kind = Kind::Rule;
  ObjectId other = no_id;
};

/// Nothing if all is well.
using Verdict = std::optional<Hindrance>;

}  // namespace pfl::layout
