// Loads the packs of a program into the process, and fills in their tables.
#pragma once

#include <memory>

#include "compiler/jit/pack.h"
#include "compiler/jit/units.h"
#include "runtime/value/context.h"

namespace pfl::jit {

/// Together the packs must have each unit of the plan. The engine needs neither afterwards.
std::unique_ptr<Engine> link(const UnitPlan& plan, const std::vector<std::shared_ptr<const Pack>>& packs);

}  // namespace pfl::jit
