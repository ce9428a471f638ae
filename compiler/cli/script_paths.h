// The scripts that the files and folders of a command line stand for.
#pragma once

#include "runtime/base/diagnostic.h"

namespace pfl::cli {

/// A folder gives each .pfl file in it or below, in order, but for what is hidden and folders that are links. No file
/// comes twice.
std::vector<Path> find_scripts(std::span<const std::string> paths, Diagnostics& diagnostics);

}  // namespace pfl::cli
