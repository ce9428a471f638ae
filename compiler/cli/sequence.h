// `--frames`: one scene for each of many moments, all baked and drawn alike.
#pragma once

#include "compiler/cli/command.h"
#include "compiler/program/program.h"
#include "runtime/scene/moment.h"

namespace pfl::cli {

/// The last run of `#` in the name gives way to the frame's number. A name with none gets `_####` before its extension.
Path numbered(const Path& path, std::int64_t frame);

/// Runs the program on the scene with those options, and writes to those files. False after an error.
using FrameMaker = std::function<bool(Scene&, const RunOptions&, Files&)>;

/// Makes each frame from a copy of `start`. Writes all of them or none, and then prints what they printed, in order.
void make_sequence(std::int64_t frames, const Scene& start, const RunOptions& options, const Session& session,
                   const FrameMaker& make);

}  // namespace pfl::cli
