// Runs the IR as machine code. No LLVM type leaves this layer.
#pragma once

#include <memory>

#include "compiler/ir/ir.h"
#include "runtime/value/context.h"

namespace pfl {

/// Of functions, closures and the parts of productions. One that is inlined into new code counts as compiled.
struct CodeCounts {
  std::size_t compiled_own = 0, compiled_imported = 0, cached = 0;
};

/// Compiles `entries` and all that they reach, as far as that is not in a cache. The engine can call those and any
/// closure that they make. An empty `cache_folder` leaves only the cache in memory; one that cannot be used is ignored.
std::unique_ptr<Engine> make_jit(const ir::Module& module, const std::vector<ir::FunctionId>& entries,
                                 const Path& cache_folder, const Budget& budget, CodeCounts& counts);

/// The LLVM IR that `make_jit` would compile with empty caches, after optimisation.
std::string dump_llvm(const ir::Module& module, const std::vector<ir::FunctionId>& entries);

}  // namespace pfl
