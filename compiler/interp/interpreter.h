// Runs the IR directly. It evaluates constants, and is the oracle for the JIT.
#pragma once

#include <memory>

#include "compiler/ir/ir.h"
#include "runtime/value/context.h"

namespace pfl {

/// It can call any function of the module, and keeps no reference to that.
std::unique_ptr<Engine> make_interpreter(const ir::Module& module);

}  // namespace pfl
