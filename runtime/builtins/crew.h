// The workers of one derivation.
#pragma once

#include <span>

#include "runtime/builtins/run_context.h"
#include "runtime/derive/worker.h"

namespace pfl {

/// Calls `work` with this thread's worker, which can share work with the others. The generators are frozen meanwhile.
/// Afterwards all that the workers made or kept is gone, and a failure of theirs is the run's.
void with_crew(RunContext& run, std::span<const Generator> generators, const std::function<void(Worker&)>& work);

}  // namespace pfl
