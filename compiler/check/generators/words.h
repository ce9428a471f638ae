// Splits the tokens of a word into its symbols.
#pragma once

#include <functional>
#include <set>

#include "compiler/syntax/ast.h"
#include "runtime/base/diagnostic.h"

namespace pfl::checker {

struct WrittenSymbol {
  ast::Name name;
  /// Of `town.Shrub`.
  std::string module;
  bool is_generator = false;
  /// Null unless parentheses follow.
  const ast::WordItem* item = nullptr;

  bool is_bracket() const { return name.text == "[" || name.text == "]"; }
  std::span<const ast::Argument> arguments() const { return item ? item->arguments : std::span<const ast::Argument>(); }
  std::span<const ast::Parameter> parameters() const {
    return item ? item->parameters : std::span<const ast::Parameter>();
  }
};

struct Alphabet {
  std::set<std::string, std::less<>> predecessors;
  /// Is given a module's alias, or nothing, and a name.
  std::function<bool(std::string_view, std::string_view)> names_generator;
  /// See `Symbols::hint_at_import`. It may be null.
  std::function<std::string(std::string_view)> hint_at_import;
};

/// Warns of a run of letters that looks like a name but falls apart.
std::vector<WrittenSymbol> split_word(const ast::Word& word, const Alphabet& alphabet, Diagnostics& diagnostics);

/// Reports a `]` that closes nothing, and unless they may stay open, a `[` that is never closed.
void match_brackets(std::span<const WrittenSymbol> symbols, bool may_stay_open, Diagnostics& diagnostics);

}  // namespace pfl::checker
