// Decides where optimising is worth its time. LLVM takes minutes over a script of a few thousand statements that run
// once each, so such code is only translated, and the loops in it are moved to functions of their own and optimised.
//
// What imported code gets depends on which of its functions the script calls, but not on how often. So another script
// that calls the same ones asks for no more than is in the cache.
#pragma once

#include "compiler/ir/lanes.h"

namespace pfl::jit {

/// The best comes first.
enum class Effort : std::uint8_t { Optimise, OptimiseLoops, Translate };

/// In instructions: the largest function that is optimised as a whole even if it runs just a few times, and the largest
/// function or loop that is optimised at all.
constexpr std::size_t largest_small_function = 100;
constexpr std::size_t largest_optimised = 1500;

std::size_t size_of(const ir::Function& function);

/// By function, the least that it needs.
std::vector<Effort> plan_effort(const ir::Module& module, const std::vector<ir::FunctionId>& entries,
                                const ir::LanePlanner& lanes);

}  // namespace pfl::jit
