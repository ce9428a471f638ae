// Completion and documentation at the prompt.
#pragma once

#include "compiler/repl/workspace.h"

namespace pfl::repl {

/// How many bytes at the end of the text start a name, and the names that may stand there, sorted.
std::pair<std::size_t, std::vector<std::string>> complete(const Workspace& workspace, std::string_view text);
/// Throws if the name is unknown.
std::string explain(const Workspace& workspace, std::string_view name);

}  // namespace pfl::repl
