// The language server.
#pragma once

#include "runtime/base/diagnostic.h"

namespace pfl::lsp {

/// Talks to an editor over the two file descriptors until that leaves. Returns whether it sent `shutdown` first.
bool serve(int input, int output, const Path& cache_folder, Diagnostics& diagnostics);

}  // namespace pfl::lsp
