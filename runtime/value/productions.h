// An `lsystem` or `grammar` as the runtime sees it: a table of symbols and productions, whose code is plain functions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/value/cells.h"
#include "runtime/value/effects.h"

namespace pfl {

using SymbolId = std::uint16_t;

/// The brackets are the first two symbols of every L-system.
constexpr SymbolId branch_start = 0, branch_end = 1;

/// A name with the types of its parameters: `F` and `F(2)` are different symbols.
struct SymbolInfo {
  std::string name;
  std::vector<const Type*> parameters;
  /// Of a grammar's symbol that names a class.
  const ClassInfo* made_class = nullptr;
  /// Of an L-system's symbol that names a generator. Its one parameter is that `Generator`.
  bool is_generator = false;
  /// Whether an L-system's contexts pass over it.
  bool is_ignored = false;
  /// Of a grammar's symbol. The lowest are derived first.
  std::int64_t priority = 0;
  /// Indices of the productions that rewrite it, in their order: the plain ones, and those of the two sections.
  std::vector<std::uint32_t> productions, decompositions, interpretations;

  /// The slots of all its parameters, and those among them that hold cells.
  std::uint32_t width = 0;
  std::vector<std::uint32_t> ref_offsets;
  /// Of all the code of its productions.
  Effects effects = Effects::None;
};

/// A function that takes the generator's closure, and then the parameters of the left context, the predecessor and the
/// right context.
using RuleCode = std::optional<std::uint32_t>;

struct Production {
  std::vector<SymbolId> left, right;
  SymbolId predecessor = 0;
  bool is_weighted = false;
  /// Gives a `float?`: none if the condition fails, and else the weight. Missing without either.
  RuleCode guard;
  /// In an L-system it gives the parameters of `successor`, and is missing if there are none. In a grammar it performs
  /// the steps, through builtins.
  RuleCode body;
  std::vector<SymbolId> successor;
  /// Of its predecessor, in `Tables::places`.
  std::uint32_t place = 0;
};

struct GeneratorTable {
  enum class Kind : std::uint8_t { LSystem, Grammar };

  Kind kind = Kind::LSystem;
  std::string name;
  /// Of the object that holds what it makes. Null for a grammar that states none.
  const ClassInfo* made_class = nullptr;
  std::vector<SymbolInfo> symbols;
  std::vector<Production> productions;
  /// In a grammar, its predecessor is a symbol that nothing names, and that has its effects.
  Production axiom;
  /// Of an L-system: gives the fields of `GrowthSettings`, each as an optional.
  RuleCode settings;
  /// Of all its code.
  Effects effects = Effects::None;
};

/// The value of `Shrub(3)`.
struct Generator {
  const GeneratorTable* table = nullptr;
  /// Its captures are the arguments.
  Closure* closure = nullptr;
};

}  // namespace pfl
