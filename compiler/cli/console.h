// All that the program writes: a script's output, and messages, as text or as JSON.
#pragma once

#include "runtime/base/diagnostic.h"

namespace pfl::cli {

class Console {
 public:
  explicit Console(bool as_json) : as_json_(as_json) {}

  /// Both throw an Error if standard output cannot be written.
  void print(std::string_view text);
  static void flush();

  /// Writes the messages, and gives the exit status.
  int finish(const Diagnostics& diagnostics);

 private:
  bool as_json_;
  std::string output_;
};

}  // namespace pfl::cli
