// Does the work of one public call under a Job, and turns whatever goes wrong into a Failure.
#pragma once

#include "compiler/embed/access.h"
#include "runtime/io/scene_file.h"

namespace pfl::api {

[[noreturn]] void throw_failure(const Error& error);

/// For short work that has no Job.
template <typename Work>
auto or_failure(const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw_failure(error);
  }
}

/// Gives the budget the job's limits, and has it stopped by the job's monitor and clock. `work` reports an error or
/// throws one. Afterwards the budget is not stopped, and if the work has failed, its account is as before.
void perform(const Job& job, Budget& budget, const std::function<void(Diagnostics&)>& work);

}  // namespace pfl::api
