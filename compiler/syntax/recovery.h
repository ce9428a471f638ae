// What to say about a place where the parser stopped, and how to edit the tokens so that it gets further.
// Parsing again after each edit means that the AST is only ever built from a whole parse tree.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "compiler/syntax/lexemes.h"

namespace pfl::syntax {

/// An item is a setting or a production.
enum class GeneratorPart : std::uint8_t { None, Header, Item, Split, Comp };

struct Stop {
  /// Indices of lexemes: the one that does not fit, and the first of the innermost statement.
  std::size_t at = 0, statement = 0;
  /// The spellings of what could have come next.
  std::set<std::string> expected;
  bool expects_value = false, expects_name = false, expects_type = false, expects_statement = false;
  bool is_in_expression = false, is_in_parameter = false, is_in_fields = false, is_in_grammar = false;
  /// The innermost, and the index of the first lexeme of the item.
  GeneratorPart generator_part = GeneratorPart::None;
  std::size_t generator_item = 0;

  bool is_in_generator() const { return generator_part != GeneratorPart::None; }
};

/// Returns whether `lexemes` were changed so that it is worth parsing them again.
bool report_and_repair(const Stop& stop, std::vector<Lexeme>& lexemes, Diagnostics& diagnostics);

}  // namespace pfl::syntax
