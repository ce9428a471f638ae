#include <cstdio>
#include <future>

#include "compiler/cli/arguments.h"
#include "compiler/cli/console.h"
#include "compiler/cli/signals.h"
#include "compiler/program/reference.h"
#include "runtime/base/deadline.h"
#include "runtime/value/context.h"

namespace pfl::cli {
namespace {

void run_on_scene(const Arguments& arguments, Budget& budget, Console& console, Diagnostics& diagnostics) {
  Warnings warnings;
  const bool loads_meanwhile = arguments.input && arguments.threads > 1;
  std::future<Scene> loading = std::async(loads_meanwhile ? std::launch::async : std::launch::deferred, [&] {
    return arguments.input ? load_scene(disk_files(), *arguments.input, budget, arguments.load, warnings)
                           : Scene(budget);
  });
  const auto program = Program::compile(arguments.sources[0], arguments.compile, budget, diagnostics);
  if (!program) return;
  Scene scene = loading.get();

  RunOptions options = arguments.run;
  options.print = [&](std::string_view text) { console.print(text); };
  if (program->run(scene, options, diagnostics)) {
    // Whatever can still fail the run must do so before a file is replaced.
    Console::flush();
    protect_saving();
    budget.poll();
    if (arguments.output) save_scene(scene, disk_files(), *arguments.output, arguments.save, warnings);
  }
  for (const std::string& warning : warnings) diagnostics.warning({}, warning);
}

void perform(const Arguments& arguments, Budget& budget, Console& console, Diagnostics& diagnostics) {
  if (arguments.command == Arguments::Command::Doc) {
    console.print(as_markdown(library_reference(diagnostics)));
  } else if (arguments.dump) {
    for (const Source& source : arguments.sources)
      console.print(Program::dump(*arguments.dump, source, arguments.compile, budget, diagnostics).value_or(""));
  } else if (arguments.command == Arguments::Command::Check) {
    for (const Source& source : arguments.sources) Program::compile(source, arguments.compile, budget, diagnostics);
  } else {
    run_on_scene(arguments, budget, console, diagnostics);
  }
}

int run(int count, const char* const* words) {
  const auto parsed = parse_arguments(count, words);
  const auto* arguments = std::get_if<Arguments>(&parsed);
  if (!arguments) return std::get<int>(parsed);

  // Static, as a signal can come at any time.
  static Budget budget(arguments->limits);
  handle_signals(budget);
  Console console(arguments->as_json);
  Diagnostics diagnostics;
  try {
    const Deadline deadline(budget);
    perform(*arguments, budget, console, diagnostics);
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
