// What the engines and the builtins must know of closures that are called in batches.
#pragma once

#include "compiler/ir/ir.h"

namespace pfl::lowering {

/// Sets `Function::is_repeatable`, and `Tables::read_arguments` for the functions that have a `batching`.
void analyse_batches(ir::Module& module, Tables& tables);

}  // namespace pfl::lowering
