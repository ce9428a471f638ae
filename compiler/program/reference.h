// The library's reference, from the docs that stand at each definition.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/diagnostic.h"

namespace pfl {

class Registry;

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
/// Only the builtins that a host has added.
std::vector<ReferenceEntry> host_reference(const Registry& registry);
/// A heading and a table for each topic.
std::string as_tables(const std::vector<ReferenceEntry>& entries);
std::string as_markdown(const std::vector<ReferenceEntry>& entries);

}  // namespace pfl
