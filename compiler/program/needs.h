// What a compiled program asks of the scene that it runs on.
#pragma once

#include "compiler/lower/lower.h"
#include "runtime/direction/directions.h"
#include "runtime/scene/insight.h"

namespace pfl {

struct ProgramNeeds {
  ProgramNeeds(const tree::Program& checked, const LoweredProgram& lowered, const Registry& registry);

  /// The most that a builtin which it can call needs.
  Insight insight = Insight::None;
  /// Each of its filters, with no strength or seed yet.
  Directions directions;
};

}  // namespace pfl
