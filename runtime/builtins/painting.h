// What becomes of the paint that a script has noted.
#pragma once

#include "runtime/builtins/run_context.h"
#include "runtime/surface/bake_options.h"

namespace pfl {

/// Call when the script has ended well. Returns false after recording a failure, which may be a painter's.
bool bake_paint(RunContext& run, const BakeOptions& options);

/// What the scene would be if the script ended now. The run goes on as if nobody had asked. Throws Unwinding if a
/// painter fails.
Scene finished_copy(RunContext& run, const BakeOptions& options);

/// Gives new objects the paint that has been noted for those they were made from, by which they are listed.
void pass_on_paint(RunContext& run, const std::multimap<ObjectId, ObjectId>& heirs);

/// How many layers have been noted for each object that has any.
std::map<ObjectId, std::size_t> count_coats(const RunContext& run);

}  // namespace pfl
