// What happens to the IR between lowering and running. Real optimisation is LLVM's; these make the meaning complete,
// and take out the copies that keep lowering simple.
#pragma once

#include <map>

#include "compiler/ir/ir.h"

namespace pfl::ir {

/// Runs the passes below on freshly lowered code.
void finish(Module& module);

void remove_unreachable_blocks(Function& function);
void propagate_copies(Function& function);
/// Also lets an instruction write straight to the register that its result is moved to.
void remove_dead_code(Function& function);
/// Lowering ignores reference counts. This makes each live register own one reference, so that the last use of a value
/// moves it, and what nothing else holds is changed in place.
void count_references(Function& function);
/// Spares calls the checks of depth and time where the callee is sure to return soon, so that they inline to nothing.
void mark_guarded_calls(Module& module);

/// Puts the bits of constants, by slot, for the loads of them.
void inline_globals(Module& module, const std::map<std::uint32_t, std::int64_t>& known);

}  // namespace pfl::ir
