// `--watch`: a job is done again whenever a file that it has read changes.
#pragma once

#include "compiler/cli/command.h"

namespace pfl::cli {

/// It must do all its reading and writing through those files.
using WatchedJob = std::function<void(const Session&, Files&)>;

/// Returns at Ctrl-C. Each run is a process of its own, so it can be cancelled at once and leaves nothing behind. No
/// other thread may be running.
void watch(const Command& command, const WatchedJob& job);

}  // namespace pfl::cli
