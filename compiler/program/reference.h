// The library's reference, from the docs that stand at each definition.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/diagnostic.h"

namespace pfl {

struct ReferenceEntry {
  std::string topic;
  /// One for each overload.
  std::vector<std::string> signatures;
  std::string doc;
  /// An expression, or statements, and what that prints.
  std::string example, example_output;
};

/// Builtins and stdlib/ together, by topic. Checks all of stdlib/ on the way.
std::vector<ReferenceEntry> library_reference(Diagnostics& diagnostics);
std::string as_markdown(const std::vector<ReferenceEntry>& entries);

}  // namespace pfl
