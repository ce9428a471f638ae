// Decides where optimising is worth its time. LLVM takes minutes over a script of a few thousand statements that run
// once each, so such code is only translated, and the loops in it are moved to functions of their own and optimised.
//
// Each decision follows from a function and its caller alone, and none about imported code from how often the script
// calls it. So another script that calls the same asks for no more than is in the cache.
#pragma once

#include "compiler/ir/ir.h"

namespace pfl::jit {

/// In both, the highest comes first.
enum class Effort : std::uint8_t { Optimise, OptimiseLoops, Translate };
enum class Demand : std::uint8_t {
  /// A loop, a closure or a recursion leads to it.
  Frequent,
  Rare,
  /// Not even its loops matter: it serves a recipe of the library, or only reports the failure of a vector form.
  Idle,
};

/// In instructions: the largest function that is optimised as a whole even if it is rare, and the largest function or
/// loop that is optimised at all.
constexpr std::size_t largest_small_function = 100;
constexpr std::size_t largest_optimised = 1500;

std::size_t size_of(const ir::Function& function);

Effort effort_for(const ir::Function& function, Demand demand);
/// The functions that it calls within a loop, in order of id.
std::vector<ir::FunctionId> called_in_loops(const ir::Function& function);
/// `repeats` is whether the call is within a loop, or the callee is recursive.
Demand demand_of_call(const ir::Function& caller, Demand of_caller, const ir::Function& callee, bool repeats);

}  // namespace pfl::jit
