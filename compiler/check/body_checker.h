// Checks the code of one top-level declaration. Types flow both ways: `expected` is a hint from the context, which
// gives closures their parameter types, and only `check_as` insists on one.
#pragma once

#include <functional>
#include <map>

#include "compiler/check/session.h"
#include "compiler/check/type_rules.h"

namespace pfl::checker {

using tree::ExprPtr;

/// An argument of a call. A closure or a function's name is checked last, when its parameter is known.
struct Argument {
  const ast::Name* name = nullptr;
  Span span;
  const ast::Node* syntax = nullptr;
  ExprPtr value;
};

/// What is known of a function that is expected. Null stands for a type that is not.
struct ExpectedFunction {
  std::vector<const Type*> parameters;
  const Type* result = nullptr;
};

/// The tokens of the code, with nothing between them. A string keeps its spaces.
std::string without_spaces(const Span& code);

class BodyChecker {
 public:
  BodyChecker(Session& session, tree::Module& module) : session_(session), types_(session.types), module_(module) {}

  // bodies.cpp
  void function_body(tree::Function& function);
  void global_value(tree::Global& global);
  void top_level(const ast::Script& script);
  void test_body(const ast::Test& test);

 private:
  friend class CallResolver;
  friend class GeneratorChecker;
  using Role = tree::Local::Role;

  /// A function or closure whose body is being checked.
  struct Frame {
    tree::Function* function;
    /// Those in scope, the innermost last.
    std::vector<tree::Local*> locals;
    /// For each loop around the present statement, whether it has a `break`.
    std::vector<bool> loops;
    /// Of a closure whose result is still to be found: what its `return`s give.
    std::vector<const Type*> returned;
  };

  /// A name, or `alias.name`.
  struct Path {
    Lookup lookup;
    ast::Name name;
  };

  // bodies.cpp: scopes, and the small trees that other forms are spelt in.
  const Type* basic(TypeKind kind) const { return types_.basic(kind); }
  ExprPtr invalid(const Span& span) const { return tree::make(basic(TypeKind::Invalid), span, tree::Literal{}); }
  ExprPtr error(const Span& span, std::string message, std::string hint = {});
  const Type* resolve(const ast::Type& syntax);
  tree::Function& new_function(std::string name, const Span& span, const Type* result);
  tree::Local* temporary(const Type* type);
  tree::Local* declare(const ast::Name& name, const Type* type, Role role);
  /// Null if there is none. A local of an enclosing function is captured.
  tree::Local* use_local(std::string_view name, bool must_be_function = false);
  /// Without using it. It may be one that a `const` in a block cannot use.
  tree::Local* find_local(std::string_view name) const;
  bool has_local(std::string_view name) const { return find_local(name) != nullptr; }
  /// Runs `work`, and then forgets the locals that it declared.
  ExprPtr in_scope(const std::function<ExprPtr()>& work);
  /// Within what `work` checks, a filter's `amount` is multiplied by the strength for the object whose turn it is.
  ExprPtr with_directed_amount(const std::function<ExprPtr()>& work);
  static ExprPtr read(const tree::Local* local, const Span& span);
  ExprPtr let(const tree::Local* local, ExprPtr value) const;
  ExprPtr sequence(const Span& span, std::vector<ExprPtr> statements, ExprPtr value = nullptr) const;
  ExprPtr boolean(bool value, const Span& span) const;
  ExprPtr text(std::string value, const Span& span) const;
  ExprPtr call_builtin(std::string_view name, const Type* result, const Span& span, std::vector<ExprPtr> arguments);
  ExprPtr check_shown(const ast::Node& node);
  ExprPtr bounds_check(const ast::Node& bounds, ExprPtr value, const std::string& subject, bool blames_caller);

  // expressions.cpp
  /// With an expected type of Void, the node is a statement, and its value is dropped.
  ExprPtr check(const ast::Node& node, const Type* expected = nullptr);
  /// Reports a node that gives no value.
  ExprPtr check_value(const ast::Node& node, const Type* expected = nullptr);
  ExprPtr check_as(const ast::Node& node, const Type* type);
  ExprPtr coerce(ExprPtr expr, const Type* type, const std::string& context = {});
  /// Converts all to their common type, or to `expected` if all fit that.
  const Type* unify(std::span<ExprPtr> values, const Type* expected, std::string_view what);
  /// Reports a type that is not fully known, as that of `[]`.
  const Type* type_for_variable(const ast::Name& name, const Type* type);
  ExprPtr check(const ast::Node& node, const ast::Literal& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::Interpolation& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::ListLiteral& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::MapLiteral& form, const Type* expected);

  // names.cpp
  std::optional<Path> as_path(const ast::Node& node);
  /// Null unless the name is the cursor. Notes the locals.
  Sight* sight_at(const Span& name, Sight::Wanted wanted, tree::Module* inside = nullptr, const Type* type = nullptr);
  ExprPtr check_path(const Path& path, const Type* expected);
  void report_unknown(const Path& path, Symbols::Wanted wanted);
  /// Whether the node reads a local that was declared after `mark`.
  bool reads_later_local(const ast::Node& node, const tree::Local* mark);
  ExprPtr check_field(ExprPtr base, const ast::Name& name, const Span& span);
  ExprPtr check_attribute(ExprPtr& base, const ast::Name& name, const Span& span) const;
  ExprPtr check_property(ExprPtr& base, const ast::Name& name, const Span& span);
  ExprPtr report_no_member(const Type* type, const ast::Name& name);
  ExprPtr check(const ast::Node& node, const ast::Reference& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::Member& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::Index& form, const Type* expected);

  // operators.cpp
  ExprPtr operate(ast::Operator op, const Span& op_span, ExprPtr left, ExprPtr right);
  ExprPtr arithmetic(ast::Operator op, const Span& span, ExprPtr& left, ExprPtr& right);
  ExprPtr compare(ast::Operator op, const Span& span, ExprPtr& left, ExprPtr& right);
  ExprPtr check_fallback(const ast::Node& node, const ast::Binary& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::Unary& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::Binary& form, const Type* expected);

  // calls.cpp
  bool is_checked_last(const ast::Node& node);
  /// Of a closure or a function's name. Null for one that is left out, and none if overloads or generics leave it open.
  std::vector<const Type*> written_parameters(const ast::Node& function);
  /// For an editor, checks an argument that an error has kept from being checked, without a message.
  void look_into(const ast::Node& argument, const std::function<void()>& check_it);
  ExprPtr call_value(ExprPtr callee, std::vector<Argument> arguments, const Span& span);
  ExprPtr call_named(const Path& path, std::vector<Argument> arguments, const Span& span, const Type* expected);
  ExprPtr check_function_value(const ast::Node& node, const ExpectedFunction* expected);
  ExprPtr wrap_function(const Path& path, const ExpectedFunction* expected);
  ExprPtr check_closure(const ast::Node& node, const ast::Closure& form, const ExpectedFunction* expected);
  /// If `result` is null and the `return`s differ, it becomes their common type, and the body is checked again.
  ExprPtr make_closure(const Span& span, const Type*& result,
                       const std::function<ExprPtr(tree::Function&)>& check_body);
  /// That type, if an earlier check with the same types in scope found it. Without it, each closure around this one
  /// could double the checks.
  const Type*& widened_result(const ast::Node& closure, const ExpectedFunction* expected);
  ExprPtr check(const ast::Node& node, const ast::Call& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::Closure& form, const Type* expected);

  // branches.cpp
  ExprPtr choose(const Span& span, tree::If choice, const Type* expected);
  ExprPtr check_pattern(const ast::Node& pattern, const tree::Local* subject, std::set<std::int64_t>& covered);
  ExprPtr check(const ast::Node& node, const ast::Block& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::If& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::Match& form, const Type* expected);

  // statements.cpp
  ExprPtr check_statement(const ast::Node& node);
  /// Reports what cannot be changed. `action` is such as "assign to".
  void check_place(const tree::Expr& place, std::string_view action);
  ExprPtr check_local_constant(const ast::Node& node, const ast::Let& form);
  ExprPtr check_return(const ast::Node& node, const ast::Jump& form);
  ExprPtr check(const ast::Node& node, const ast::Let& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::Assign& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::Jump& form, const Type* expected);

  // loops.cpp
  ExprPtr check_loop_body(const ast::Node& body, bool* has_break = nullptr);
  ExprPtr check_range_loop(const ast::Binary& range, const Span& span, const std::function<tree::Local*()>& counter,
                           const std::function<ExprPtr()>& body);
  ExprPtr check_range_as_list(const ast::Node& node, const ast::Binary& range);
  ExprPtr check_map_loop(const ast::Node& node, const ast::For& form, ExprPtr map);
  /// A list that `fill(push)` builds, where `push(item)` gives the statement that appends to it.
  ExprPtr build_list(const Type* item, const Span& span,
                     const std::function<ExprPtr(const std::function<ExprPtr(ExprPtr)>&)>& fill);
  ExprPtr check(const ast::Node& node, const ast::While& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::For& form, const Type* expected);
  ExprPtr check(const ast::Node& node, const ast::Query& form, const Type* expected);

  Session& session_;
  TypeTable& types_;
  tree::Module& module_;
  std::vector<const Type*> type_parameters_;
  std::deque<Frame> frames_;
  /// Within one outermost closure.
  std::map<std::pair<const ast::Node*, std::vector<const Type*>>, const Type*> widened_results_;
  /// While the value of a `const` in a block is checked: the checker of that block.
  const BodyChecker* outside_ = nullptr;
};

}  // namespace pfl::checker
