// What the checker notes for an editor: what each name refers to, and what could stand at the cursor.
#pragma once

#include "compiler/check/symbols.h"

namespace pfl::checker {

/// A field of a struct or a vector, or a case of an enum.
struct MemberOf {
  const Type* owner;
};

/// A symbol that the generator has productions for.
struct SymbolOf {
  const tree::Function* generator;
};

using Meaning = std::variant<const tree::Local*, const tree::Global*, const tree::Function*, const Type*, MemberOf,
                             const AttributeInfo*, const tree::Module*, SymbolOf>;

/// A name may have several: `Wall` in a grammar is a symbol and a class.
struct Mention {
  Span span;
  Meaning meaning;
};

struct CallSite {
  Span name;
  /// Those that the first argument allows, or a function value's type.
  std::vector<const tree::Function*> overloads;
  const Type* value_type = nullptr;
  /// Whether the first argument stands outside the parentheses, or is not written at all.
  bool has_receiver = false;
  bool is_operation = false;
};

/// What the checker had in sight when it met the empty name at the cursor.
struct Sight {
  enum class Wanted : std::uint8_t { Value, Type, Member, Case, Step, Symbol, ClassField, Word, ShapeAttribute };

  Wanted wanted = Wanted::Value;
  /// After `alias.`.
  tree::Module* inside = nullptr;
  /// What stands before the dot, the class being declared, or the type that a value should have.
  const Type* type = nullptr;
  /// The innermost last.
  std::vector<const tree::Local*> locals;
  std::vector<const Type*> type_parameters;
  /// Predecessors, or the only words that are allowed here.
  std::vector<std::string> words;
};

/// While there is one, the checker leaves out the bodies and constants of other library files.
struct Mentions {
  /// The only file whose names are noted.
  const SourceFile* file = nullptr;
  std::optional<std::uint32_t> cursor;

  std::vector<Mention> all;
  std::vector<CallSite> calls;
  std::map<const ast::Node*, const Type*> types;
  std::optional<Sight> sight;
};

}  // namespace pfl::checker
