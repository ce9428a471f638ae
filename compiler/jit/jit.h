// Runs the IR as machine code. No LLVM type leaves this layer.
#pragma once

#include <memory>

#include "compiler/ir/ir.h"
#include "runtime/value/context.h"

namespace pfl {

/// Compiles `entries` and all that they reach, or finds that in the cache. The engine can call those and
/// any closure that they make. An empty `cache_folder` turns the cache off; one that cannot be used is ignored.
std::unique_ptr<Engine> make_jit(const ir::Module& module, const std::vector<ir::FunctionId>& entries,
                                 const Path& cache_folder);

/// The LLVM IR that `make_jit` would compile, after optimisation.
std::string dump_llvm(const ir::Module& module, const std::vector<ir::FunctionId>& entries);

}  // namespace pfl
