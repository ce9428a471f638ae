// What `--profile` writes.
#pragma once

#include "compiler/cli/console.h"
#include "compiler/program/profile.h"

namespace pfl::cli {

/// As tables on standard error, or as the member `profile` of the JSON object.
void report_profile(const Profile& profile, Console& console);

}  // namespace pfl::cli
