// The tokens of a text, as plain values that error recovery can edit.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/base/diagnostic.h"

namespace pfl::syntax {

struct Lexeme {
  /// A token type of the grammar.
  std::size_t type;
  Span span;
  /// The `##` lines before it.
  Span doc;

  bool is(std::string_view text) const { return span.end - span.begin == text.size() && span.text() == text; }
  bool opens() const { return is("(") || is("[") || is("{"); }
  bool closes() const { return is(")") || is("]") || is("}"); }
};

/// Ends with a lexeme for the end of the text. Empty after an error that makes parsing unsafe.
std::vector<Lexeme> lex(const Span& text, Diagnostics& diagnostics);

/// For a lexeme that starts a statement. See `LEADING_IF` in the grammar.
void mark_as_leading(Lexeme& lexeme);

}  // namespace pfl::syntax
