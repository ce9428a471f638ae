// From the words of the command line to a command that is ready to perform.
#pragma once

#include <variant>

#include "compiler/cli/command.h"

namespace pfl::cli {

/// One of each.
std::vector<std::unique_ptr<Command>> make_commands();

/// Or the exit status, after writing help or a complaint.
std::variant<std::unique_ptr<Command>, int> parse_arguments(int count, const char* const* words);

/// For options that are typed at a prompt. Throws an Error if the words do not fit them.
void parse_options(const Options& options, std::vector<std::string> words);

}  // namespace pfl::cli
