// What `pfl inspect` writes, for people and for programs.
#pragma once

#include "compiler/cli/console.h"
#include "compiler/program/understanding.h"
#include "runtime/direction/census.h"

namespace pfl::cli {

struct Inspection {
  const Scene& scene;
  const Understanding& understanding;
  Census census{scene};
};

struct TreeOptions {
  /// Whether a long tree is shown whole, rather than folded.
  bool shows_all = false;
  std::optional<std::size_t> depth;
};

void print_inspection(const Inspection& inspection, const TreeOptions& options, Console& console);
/// Adds `scale`, `unknown` and `objects` to the console's JSON. docs/command-line.md describes them.
void report_inspection(const Inspection& inspection, Console& console);

}  // namespace pfl::cli
