// What becomes of the paint that a script has noted.
#pragma once

#include "runtime/builtins/run_context.h"
#include "runtime/surface/bake_options.h"

namespace pfl {

/// Call when the script has ended well. Returns false after recording a failure, which may be a painter's.
bool bake_paint(RunContext& run, const BakeOptions& options);

}  // namespace pfl
