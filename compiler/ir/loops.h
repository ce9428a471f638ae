// Finding loops, and moving them out of their function.
#pragma once

#include "compiler/ir/ir.h"

namespace pfl::ir {

struct Loop {
  /// The only way in.
  BlockId header;
  /// Those from which the loop can go round again, in order.
  std::vector<BlockId> blocks;
};

/// Each comes before those inside it.
std::vector<Loop> find_loops(const Function& function);

/// Replaces each outermost loop of at most `largest` instructions by a call of a new function at the module's end.
/// References are passed as they are, so their counting must be in place.
void outline_loops(Module& module, FunctionId id, std::size_t largest);

}  // namespace pfl::ir
