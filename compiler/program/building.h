// From a library's source to a module.
#pragma once

#include "compiler/module/container.h"
#include "compiler/program/program.h"

namespace pfl {

/// Checks the library, packs it, and checks that the result compiles by itself. `output` only names the module: nothing
/// is written. Null after an error. The budget must outlive the result.
SharedModule build_module(const Path& library, const Path& output, const CompileOptions& options, Budget& budget,
                          Diagnostics& diagnostics);

}  // namespace pfl
