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
  /// As `std.noise`, if it needs an import.
  std::string module;
};

/// Builtins and stdlib/ together, by topic. Checks all of stdlib/ on the way.
std::vector<ReferenceEntry> library_reference(Diagnostics& diagnostics);
/// Only the builtins that a host has added.
std::vector<ReferenceEntry> host_reference(const Registry& registry);
/// A heading and a table for each topic.
std::string as_tables(const std::vector<ReferenceEntry>& entries);
/// The entries that declare a name, or the facts of a class of that name. Throws an Error if there is none.
std::vector<ReferenceEntry> look_up(std::string_view name, Diagnostics& diagnostics);
std::string as_markdown(const std::vector<ReferenceEntry>& entries);

}  // namespace pfl
