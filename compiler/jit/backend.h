// LLVM's optimiser and code generator, set up for this CPU.
#pragma once

#include <string>

#include "compiler/jit/pack.h"
#include "compiler/jit/units.h"

namespace pfl::jit {

/// All that the machine code depends on.
std::string describe_host();

using UnitGroup = std::vector<const Unit*>;

/// Sorts units into groups that are compiled together, the slowest first.
std::vector<UnitGroup> group_units(const UnitPlan& plan, const UnitGroup& units);

/// Several threads may each work on a group of one plan.
Pack compile(const UnitPlan& plan, const UnitGroup& group);
std::string optimised_llvm_ir(const UnitPlan& plan, const UnitGroup& group);

}  // namespace pfl::jit
