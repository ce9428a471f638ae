// LLVM's optimiser and code generator, set up for this CPU.
#pragma once

#include <string>

#include "compiler/ir/ir.h"

namespace pfl::jit {

/// All that the machine code depends on.
std::string describe_host();

enum class Output : std::uint8_t { ObjectFile, LlvmIr };

/// One part for the optimised code, and one for the rest if there is any: see effort.h.
std::vector<std::string> compile(const ir::Module& module, const std::vector<ir::FunctionId>& entries, Output output);

}  // namespace pfl::jit
