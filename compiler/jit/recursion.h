// Finds the functions that can call themselves, directly or through others.
#pragma once

#include <set>

#include "compiler/jit/links.h"

namespace pfl::jit {

/// Each callee must have a table too.
std::set<ir::FunctionId> find_recursive(const std::map<ir::FunctionId, LinkTable>& tables);

}  // namespace pfl::jit
