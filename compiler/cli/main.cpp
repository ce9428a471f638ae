#include <cstdio>

#include "compiler/cli/arguments.h"
#include "compiler/cli/signals.h"
#include "runtime/base/deadline.h"
#include "runtime/value/context.h"

namespace pfl::cli {
namespace {

int run(int count, const char* const* words) {
  const auto parsed = parse_arguments(count, words);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  Command& command = *std::get<std::unique_ptr<Command>>(parsed);

  // Static, as a signal can come at any time.
  static Budget budget(command.limits);
  if (!command.stays()) handle_signals(budget);
  Console console(command.as_json && !command.stays(), !command.stays());
  Diagnostics diagnostics;
  try {
    std::optional<Deadline> deadline;
    if (!command.stays()) deadline.emplace(budget);
    command.perform({budget, console, diagnostics});
  } catch (const std::exception&) {
    diagnostics.error({}, as_error(std::current_exception()));
  }
  return console.finish(diagnostics);
}

}  // namespace
}  // namespace pfl::cli

int main(int count, char** words) {
  try {
    return pfl::cli::run(count, words);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "pfl: error: %s\n", error.what());
    return pfl::cli::exit_failure;
  }
}
