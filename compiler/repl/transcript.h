// The entries that have worked, as a script.
#pragma once

#include "compiler/repl/definitions.h"

namespace pfl::repl {

/// The statements of one entry.
struct Step {
  /// As a script has them: a value that was shown is printed.
  std::string text;
  /// What they reached, as it was then.
  std::vector<WordingPtr> wordings;
};

/// A script has one declaration of a name, so one that was used and then replaced stays under another name.
/// The paths of imports start from `folder`.
std::string as_script(const Definitions& definitions, std::span<const Step* const> steps, const Path& folder);

}  // namespace pfl::repl
