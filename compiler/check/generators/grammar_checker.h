// The checking of a `grammar`. A successor is spelt as calls of the builtins that take its steps.
#pragma once

#include "compiler/check/generators/generator_checker.h"

namespace pfl::checker {

class GrammarChecker : GeneratorChecker {
 public:
  using GeneratorChecker::GeneratorChecker;

  ExprPtr run();

 private:
  using Statements = std::vector<ExprPtr>;
  struct Attribute {
    const Type* type;
    std::int64_t id;
  };

  template <typename... Values>
  ExprPtr perform(std::string_view builtin, const Span& span, Values... values) {
    return call(builtin, basic(TypeKind::Void), span, std::move(values)...);
  }

  // grammar.cpp
  void declare_predecessors();
  ExprPtr check_start();
  ExprPtr check_attribute(const ast::Field& field);
  void check_production(const ast::Production& syntax);
  ExprPtr check_successor(std::span<const ast::Step> steps);
  ExprPtr check_split(const ast::Step& step);
  void check_split_parts(std::span<const ast::Part> parts, Statements& statements,
                         std::vector<const ast::Part*>& leaves);
  ExprPtr check_comp(const ast::Step& step);
  /// The index of the bare name among `words`. Reports any other.
  std::int64_t check_keyword(const ast::Name& name, std::span<const std::string_view> words, std::string_view what);
  std::int64_t check_first_argument(const ast::Step& step, std::span<const std::string_view> words,
                                    std::string_view what);
  /// Runs the successor of each piece's part.
  ExprPtr check_pieces(const Span& span, std::span<const ast::Part* const> parts);
  ExprPtr choose_part(const tree::Local* number, std::span<const ast::Part* const> parts, std::int64_t first);

  // named_steps.cpp
  /// Returns whether it is an operation.
  bool check_named(const ast::Step& step, Statements& statements);
  const ClassInfo* find_class(const Lookup& lookup, const ast::Name& name);
  bool is_hand_over(const ast::Step& step, const Lookup& lookup);
  void check_symbol(const ast::Step& step, const ClassInfo* made_class, Statements& statements);
  std::optional<SymbolId> find_symbol(const ast::Step& step, const ClassInfo* made_class, std::size_t arity);
  ExprPtr check_object_attribute(std::string_view symbol, const ClassInfo* made_class, const ast::Argument& argument,
                                 Statements& statements);
  void check_class_arguments(Statements& statements);
  void check_set(const ast::Step& step, Statements& statements);
  std::vector<Candidate> find_operations(const Lookup& lookup, std::string_view name);
  ExprPtr check_operation(const ast::Step& step, const std::vector<Candidate>& candidates);
  void report_unknown(const ast::Step& step, const Lookup& lookup);

  std::map<std::string, Attribute, std::less<>> attributes_;
  /// With the numbers of parameters that each has.
  std::map<std::string, std::set<std::size_t>, std::less<>> predecessors_;
  /// Those that the successor being checked has named so far.
  std::vector<SymbolId> named_symbols_;
};

}  // namespace pfl::checker
