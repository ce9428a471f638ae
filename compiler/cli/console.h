// All that the program writes: a script's output, and messages, as text or as JSON.
#pragma once

#include <optional>

#include "compiler/cli/progress_line.h"
#include "runtime/base/datum.h"
#include "runtime/base/diagnostic.h"

namespace pfl::cli {

constexpr int exit_success = 0, exit_failure = 1, exit_wrong_usage = 2;

/// The `messages` of `--json`.
Datum messages_as_data(const Diagnostics& diagnostics);

class Console {
 public:
  explicit Console(bool as_json, bool shows_progress = true) : as_json_(as_json) {
    if (!as_json && shows_progress) progress_.emplace();
  }

  /// Both throw an Error if standard output cannot be written.
  void print(std::string_view text);
  static void flush();

  bool is_json() const { return as_json_; }
  /// Adds a member to the JSON object. `json` is its value, as text.
  void report(std::string_view key, std::string_view json);

  /// For standard error, after the messages. JSON leaves it out.
  void add_epilogue(std::string_view text) { epilogue_ += text; }

  /// For a failure that has been reported already.
  void set_failed() { has_failed_ = true; }
  /// Writes the messages, and gives the exit status.
  int finish(const Diagnostics& diagnostics);

 private:
  bool as_json_, has_failed_ = false;
  std::string output_, members_, epilogue_;
  std::optional<ProgressLine> progress_;
};

}  // namespace pfl::cli
