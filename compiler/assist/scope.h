// Lists what a name could mean in a module, where the checker only looks up the names that are written.
#pragma once

#include "compiler/assist/analysis.h"

namespace pfl::assist {

struct Named {
  std::string name;
  Meaning meaning;
  /// From the module itself to the library.
  enum class Origin : std::uint8_t { Own, Imported, Library } origin = Origin::Own;
  /// See `Description`.
  std::string needed_import;
};

/// Each overload, constant, type and alias at the top level, or after `alias.` if `inside` is given.
std::vector<Named> top_level_names(Analysis& analysis, tree::Module* inside = nullptr);
/// Fields, attributes and properties.
std::vector<Named> members_of(Analysis& analysis, const Type* type);
/// Whether `x.f(…)` could call it for an `x` of that type.
bool takes_first(Analysis& analysis, const tree::Function& function, const Type* receiver);

}  // namespace pfl::assist
