// What a script declares, from its syntax alone.
#pragma once

#include "compiler/assist/assist.h"
#include "compiler/syntax/ast.h"

namespace pfl::assist {

struct OutlineEntry {
  ast::Name name;
  Kind kind;
  Span whole;
  /// Such as the parameters.
  std::string detail;
  std::vector<OutlineEntry> members;
};

/// By place.
std::vector<OutlineEntry> outline_of(const ast::Script& script);

}  // namespace pfl::assist
