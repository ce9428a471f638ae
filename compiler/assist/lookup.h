// What stands at a place in a draft, and where it is declared.
#pragma once

#include "compiler/assist/analysis.h"

namespace pfl::assist {

struct Subject {
  Span span;
  /// Empty if nothing is known of the place.
  std::vector<Description> descriptions;
  /// For a symbol, each of its productions. For a module, the start of its file. A builtin has none.
  std::vector<Span> definitions;
};

Subject look_up(Analysis& analysis, std::uint32_t offset);

}  // namespace pfl::assist
