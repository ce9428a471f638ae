// What the code of each generator can do.
#pragma once

#include "compiler/ir/ir.h"
#include "runtime/base/diagnostic.h"

namespace pfl {

/// Fills in the effects of the generators and their symbols, and reports a production that changes the scene.
void find_production_effects(const ir::Module& module, Tables& tables, Diagnostics& diagnostics);

}  // namespace pfl
