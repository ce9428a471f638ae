// Decides where optimising is worth its time. LLVM takes minutes over a script of a few thousand statements that run
// once each, so such code is only translated, and the loops in it are moved to functions of their own and optimised.
#pragma once

#include "compiler/ir/lanes.h"

namespace pfl::jit {

enum class Effort : std::uint8_t { Optimise, Translate };

struct EffortPlan {
  ir::Module module;
  /// By function.
  std::vector<Effort> efforts;
  /// The functions from here on were loops. A call of one is no call of the script's, and adds nothing to a trace.
  ir::FunctionId first_loop = 0;
  std::vector<ir::FunctionId> entries;
};

EffortPlan plan_effort(const ir::Module& module, const std::vector<ir::FunctionId>& entries,
                       const ir::LanePlanner& lanes);

}  // namespace pfl::jit
