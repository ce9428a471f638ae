// What the checking of an `lsystem` and of a `grammar` share. Each guard and each successor becomes a closure, and the
// rest a table, so that no later stage knows the two notations.
#pragma once

#include "compiler/check/body_checker.h"

namespace pfl::checker {

/// The value of the generator's function, whose parameters are in scope.
ExprPtr check_generator(BodyChecker& checker, tree::Function& function);

class GeneratorChecker {
 public:
  GeneratorChecker(BodyChecker& checker, tree::Function& function);

 protected:
  /// A symbol of a pattern, with the names that it gives to its parameters.
  struct Bound {
    SymbolId symbol;
    std::span<const ast::Parameter> parameters;
  };
  /// For the warnings: where a production's symbols come from.
  struct Yield {
    const ast::Production* syntax;
    std::vector<SymbolId> symbols;
  };
  using Arguments = std::span<const ast::Argument>;

  // ---- Symbols

  /// Notes a symbol of a pattern, and the types that it states. Call `close_patterns` after the last.
  void declare_pattern(const ast::Name& name, std::span<const ast::Parameter> parameters);
  void close_patterns();
  /// The symbol that patterns of that name and arity stand for.
  std::optional<SymbolId> find_declared(std::string_view name, std::size_t arity) const;
  /// Adds it if it is new.
  SymbolId symbol_id(const ast::Name& name, std::vector<const Type*> parameters, bool is_generator = false);
  /// Checked against the types of a declared symbol; and else as they are, but for ints, which become floats.
  std::vector<ExprPtr> check_parameters(const ast::Name& name, std::optional<SymbolId> declared,
                                        std::span<const ast::Node* const> values);

  // ---- Code

  /// A closure of the parameters of those symbols.
  std::uint32_t add_rule(const std::string& name, std::span<const Bound> symbols,
                         const std::function<ExprPtr()>& check_body);
  /// With its guard and its place, but no successor.
  Production start_production(const ast::Production& syntax, const ast::Name& predecessor,
                              std::span<const Bound> symbols);
  void add_production(Production production, Yield yield);
  std::uint32_t add_place(const Span& span);
  /// A name that the generator's code can read. Its parameters shadow it, unless it has a span.
  void declare_reading(const ast::Name& name, const Type* type, std::function<ExprPtr(const Span&)> spelling);
  void declare_token(const std::string& name, std::string_view type, std::int64_t value);
  /// The values, one after the other.
  ExprPtr bundle(const Span& span, std::vector<ExprPtr> values);

  /// Whether a generator is declared under that name, or a variable of that name holds one.
  bool names_generator(const Lookup& lookup, std::string_view name);
  ExprPtr check_hand_over(const Lookup& lookup, const ast::Name& name, Arguments arguments, const Span& span);
  /// Null if there is none. Reports a second one.
  const ast::Setting* find_setting(std::string_view name);

  /// `start` are the symbols of the axiom.
  ExprPtr finish(std::span<const SymbolId> start);

  // ---- What is private to BodyChecker

  const Type* basic(TypeKind kind) const { return types_.basic(kind); }
  ExprPtr error(const Span& span, std::string message, std::string hint = {}) {
    return checker_.error(span, std::move(message), std::move(hint));
  }
  ExprPtr check_as(const ast::Node& node, const Type* type) { return checker_.check_as(node, type); }
  ExprPtr check_value(const ast::Node& node) { return checker_.check_value(node); }
  void look_into(const ast::Node& node) {
    checker_.look_into(node, [&] { checker_.check(node); });
  }
  const Type* resolve(const ast::Type& syntax) { return checker_.resolve(syntax); }
  ExprPtr sequence(const Span& span, std::vector<ExprPtr> statements) const {
    return checker_.sequence(span, std::move(statements));
  }
  ExprPtr integer(std::int64_t value, const Span& span) const {
    return tree::make(basic(TypeKind::Int), span, tree::Literal{value});
  }
  template <typename... Values>
  ExprPtr call(std::string_view builtin, const Type* result, const Span& span, Values... values) {
    return checker_.call_builtin(builtin, result, span, tree::expressions(std::move(values)...));
  }
  /// Appends the statement that binds the value to a temporary, and gives what reads that.
  const tree::Local* hold(ExprPtr value, std::vector<ExprPtr>& statements);
  static ExprPtr read(const tree::Local* local, const Span& span) { return BodyChecker::read(local, span); }
  /// If the name is the cursor, notes the words that can stand there.
  template <typename Words>
  void offer(const Span& name, Sight::Wanted wanted, const Words& words, tree::Module* inside = nullptr) {
    if (Sight* sight = checker_.sight_at(name, wanted, inside))
      for (const auto& word : words) sight->words.emplace_back(word);
  }
  tree::Local* find_local(std::string_view name) const { return checker_.find_local(name); }
  const Type* type_for_variable(const ast::Name& name, const Type* type) {
    return checker_.type_for_variable(name, type);
  }

  BodyChecker& checker_;
  Session& session_;
  TypeTable& types_;
  tree::Module& module_;
  tree::Function& function_;
  const ast::Generator& syntax_;
  std::unique_ptr<tree::MakeGenerator> made_;
  GeneratorTable& table_;

 private:
  struct Declared {
    ast::Name name;
    /// Null where no pattern states one.
    std::vector<const Type*> types;
    SymbolId id = 0;
  };

  std::map<std::pair<std::string, std::size_t>, Declared> declared_;
  std::map<std::tuple<std::string, std::vector<const Type*>, bool>, SymbolId> ids_;
  /// In step with the table's productions.
  std::vector<Yield> yields_;
  const std::size_t errors_before_;

  // dead_productions.cpp
  void warn_of_dead_productions(std::span<const SymbolId> start);
  std::optional<std::string> why_never_chosen(std::uint32_t index) const;
  std::optional<std::string> why_never_met(std::uint32_t index, const std::vector<bool>& occurs) const;
};

ExprPtr check_lsystem(BodyChecker& checker, tree::Function& function);
ExprPtr check_shape_grammar(BodyChecker& checker, tree::Function& function);

}  // namespace pfl::checker
