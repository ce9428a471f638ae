// Files that a script saves, which the host writes with the run's other outputs.
#pragma once

#include "runtime/builtins/run_context.h"

namespace pfl {

/// `what` is such as "a picture". The name must end in one of the extensions, which are in lower case with their dot.
void save_later(RunContext& run, const NativeCall& call, std::string_view name, std::string_view what,
                const std::vector<std::string>& extensions, std::string bytes);

}  // namespace pfl
