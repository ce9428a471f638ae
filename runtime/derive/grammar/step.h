// What a successor leaves to be done.
#pragma once

#include "runtime/derive/piece.h"
#include "runtime/value/productions.h"

namespace pfl {

/// What the named arguments of a class's symbol say of its object.
struct Labels {
  std::optional<std::string> name;
  Attributes attributes;
};

struct Step {
  enum class Kind : std::uint8_t {
    /// Rewrites `symbol`.
    Symbol,
    /// Hands the piece over to `generator`.
    Start,
    /// Keeps the piece as geometry.
    Keep,
  };

  Piece piece;
  Generator generator;
  std::uint64_t key = 0;
  /// How many productions led here, and how many objects they made on the way.
  std::uint32_t depth = 0, level = 0;
  Kind kind = Kind::Start;
  SymbolId symbol = 0;
  /// The `place` of the production that made it.
  std::uint32_t rule = no_id;
  /// Empty, or a slot for the closure and then the symbol's parameters.
  std::vector<Slot> arguments;
  const Labels* labels = nullptr;
  /// What the ledger was charged for it.
  std::size_t bytes = 0;

  const SymbolInfo& info() const { return generator.table->symbols[symbol]; }
  /// Null if it makes no object.
  const ClassInfo* made_class() const {
    return kind == Kind::Symbol ? info().made_class : kind == Kind::Start ? generator.table->made_class : nullptr;
  }
};

}  // namespace pfl
