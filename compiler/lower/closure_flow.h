// Follows a closure from where it is made to where it is called.
#pragma once

#include <map>
#include <set>

#include "compiler/ir/ir.h"

namespace pfl::lowering {

/// By the closure's function, for those that are only ever passed on as arguments: one that is stored or returned is
/// left out. Unlike a guess from its type, this does not depend on what else the program has. `batch_calls` are the
/// indices of the builtins that take batches.
std::map<ir::FunctionId, ir::Batching> follow_closures(const ir::Module& module,
                                                       const std::set<std::uint32_t>& batch_calls);

}  // namespace pfl::lowering
