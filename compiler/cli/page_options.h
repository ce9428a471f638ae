// What `pfl view` and the REPL's `:view` share.
#pragma once

#include "compiler/cli/command.h"
#include "compiler/viewer/viewer.h"

namespace pfl::cli {

struct PageOptions {
  void declare(Options& options);
  /// Prints the address, and opens it in the user's browser.
  void announce(const viewer::Viewer& viewer, Console& console) const;

  int port = 0;
  bool keeps_browser_closed = false;
};

}  // namespace pfl::cli
