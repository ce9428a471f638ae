// The command line, as data.
#pragma once

#include <variant>

#include "compiler/program/program.h"
#include "runtime/io/scene_file.h"

namespace pfl::cli {

constexpr int exit_success = 0, exit_failure = 1, exit_wrong_usage = 2;

struct Arguments {
  /// `run` and `apply` differ only in their source.
  enum class Command : std::uint8_t { Run, Check, Doc };

  Command command = Command::Run;
  /// One, but for `check`.
  std::vector<Source> sources;
  std::optional<Path> input, output;
  std::optional<Stage> dump;
  CompileOptions compile;
  RunOptions run;
  LoadOptions load;
  SaveOptions save;
  Limits limits;
  unsigned threads = 1;
  bool as_json = false;
};

/// Or the exit status, after writing help or a complaint.
std::variant<Arguments, int> parse_arguments(int count, const char* const* words);

}  // namespace pfl::cli
