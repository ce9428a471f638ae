// What can come next on a command line, from the commands' own options.
#pragma once

#include <span>

#include "compiler/cli/command.h"

namespace pfl::cli {

struct Completion {
  struct Choice {
    std::string text, help;
  };
  /// Paths are left to the shell, which knows how to expand and quote them.
  enum class Paths : std::uint8_t { None, Files, Folders };

  /// Each starts with what has been typed, after the `--option=` if there is one.
  std::vector<Choice> choices;
  Paths paths = Paths::None;
  /// Of the files, without dots. Empty for any.
  std::vector<std::string> extensions;
};

/// `words` are those after the program's name, without quotes. The last is being typed, and may be empty.
Completion complete(std::span<const std::string> words);

}  // namespace pfl::cli
