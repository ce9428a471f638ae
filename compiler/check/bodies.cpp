// Whole bodies, their scopes, and the small trees that other forms are spelt in.
#include <algorithm>
#include <ranges>

#include "compiler/check/body_checker.h"
#include "compiler/check/check.h"
#include "compiler/check/generators/generator_checker.h"

namespace pfl::checker {

using enum TypeKind;

void check_function(Session& session, tree::Function& function) {
  BodyChecker(session, *function.module).function_body(function);
}

void check_entry(Session& session, tree::Module& module) {
  if (session.prompt) {
    for (const ast::Script* earlier : session.prompt->earlier_entries) BodyChecker(session, module).top_level(*earlier);
    for (const ast::Type* asked : session.prompt->asked_types)
      session.program.asked_types[asked] = resolve_type(session, module, *asked);
  }
  const ast::Script& script = module.parsed->script;
  BodyChecker(session, module).top_level(script);
  if (!script.includes_tests) return;
  for (std::map<std::string_view, Span> seen; const auto& test : script.tests) {
    if (const auto [first, is_new] = seen.emplace(test->name.text, test->name.span); !is_new)
      session.diagnostics.error(test->name.span, "two tests have this name", "rename one of them")
          .add_note("the first is", first->second);
    BodyChecker(session, module).test_body(*test);
  }
}

void check_global(Session& session, tree::Global& global) {
  if (global.initializer) return;
  if (session.in_progress.insert(&global).second) {
    BodyChecker(session, *global.module).global_value(global);
    session.in_progress.erase(&global);
  } else if (!global.type) {
    session.diagnostics.error(global.span, fmt::format("the value of `{}` depends on itself", global.name));
    global.type = session.types.basic(Invalid);
  }
}

void BodyChecker::function_body(tree::Function& function) {
  const ast::Function& syntax = *function.syntax;
  type_parameters_ = function.type_parameters;
  Frame& frame = frames_.emplace_back(Frame{&function});
  std::vector<ExprPtr> statements;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const ast::Parameter& written = syntax.parameters[i];
    tree::Local* local = function.parameters[i].local;
    if (written.default_value) {
      frame.function = &new_function(function.name, written.default_value->span, local->type);
      frame.function->parameters.assign(function.parameters.begin(),
                                        function.parameters.begin() + static_cast<std::ptrdiff_t>(i));
      frame.function->body = check_as(*written.default_value, local->type);
      function.parameters[i].default_value = std::exchange(frame.function, &function);
    }
    if (written.bounds)
      statements.push_back(bounds_check(*written.bounds, read(local, local->span),
                                        fmt::format("`{}` of `{}`", local->name, function.name), true));
    // A strength may carry the amount that one filter passes to another beyond its bounds.
    if (written.bounds && local == amount_of(function))
      statements.back() = tree::make(
          basic(Void), local->span,
          tree::If{call_builtin("$is_amount_as_written", basic(Bool), local->span, {}), std::move(statements.back())});
    frame.locals.push_back(local);
  }

  if (syntax.generator) {
    function.body = sequence(function.span, std::move(statements), check_generator(*this, function));
    return;
  }
  ExprPtr body = with_directed_amount([&] { return check_statement(*syntax.body); });
  if (!function.result->is(Void) && !function.result->is(Invalid) && !body->type->is(Never)) {
    const auto& block = *syntax.body->as<ast::Block>();
    const bool ends_in_value = block.is_open_ended && !block.statements.back()->as<ast::For>();
    const bool is_plain_value = ends_in_value && !block.statements.back()->span.text().ends_with('}');
    error(is_plain_value ? block.statements.back()->span : function.span,
          fmt::format("`{}` must return `{}`, but can reach its end without a `return`", function.name,
                      function.result->spelling()),
          is_plain_value ? "write `return` before this value, and `;` after it" : "add a `return` at the end");
  }
  statements.push_back(std::move(body));
  function.body = sequence(syntax.body->span, std::move(statements));
}

void BodyChecker::global_value(tree::Global& global) {
  tree::Function& initializer = new_function(global.name, global.span, global.type);
  frames_.push_back({&initializer});
  if (!global.value_syntax) {
    initializer.body = tree::make(global.type, global.span, tree::Literal{});
  } else if (global.type) {
    initializer.body = check_as(*global.value_syntax, global.type);
  } else {
    initializer.body = check_value(*global.value_syntax);
    global.type = initializer.result = type_for_variable({global.name, global.span}, initializer.body->type);
  }
  global.initializer = &initializer;
  if (!global.bounds_syntax) return;
  global.validator = &new_function(global.name, global.span, basic(Void));
  frames_.back().function = global.validator;
  global.validator->body =
      bounds_check(*global.bounds_syntax, tree::make(global.type, global.span, tree::GlobalRead{&global}),
                   fmt::format("`{}`", global.name), false);
}

void BodyChecker::top_level(const ast::Script& script) {
  tree::Function& entry = new_function("", {&module_.file()}, basic(Void));
  session_.program.entry = &entry;
  frames_.push_back({&entry});
  std::vector<ExprPtr> statements;
  statements.reserve(script.statements.size());
  for (const auto& statement : script.statements) {
    const bool is_shown = session_.prompt && session_.prompt->shown.contains(statement.get());
    statements.push_back(is_shown ? check_shown(*statement) : check_statement(*statement));
  }
  entry.body = sequence(entry.span, std::move(statements));
}

void BodyChecker::test_body(const ast::Test& test) {
  // Like the top level, it has no name for a trace to show.
  tree::Function& function = new_function("", test.name.span, basic(Void));
  session_.program.tests.push_back(&function);
  frames_.push_back({&function});
  function.body = sequence(test.span, tree::expressions(check_statement(*test.body)));
}

ExprPtr BodyChecker::check_shown(const ast::Node& node) {
  ExprPtr value = check(node);
  if (value->type->is(Void) || value->type->is(Never) || value->type->is(Invalid)) return value;
  if (session_.prompt->shown.at(&node) && value->type->mentions(Object)) return value;
  return call_builtin("$show", basic(Void), node.span, tree::expressions(std::move(value)));
}

ExprPtr BodyChecker::bounds_check(const ast::Node& bounds, ExprPtr value, const std::string& subject,
                                  bool blames_caller) {
  const auto* range = bounds.as<ast::Binary>();
  if (!range || !ast::is_range(range->op)) return error(bounds.span, "expected bounds, such as `0..=1`");
  const Span& span = bounds.span;
  const bool is_optional = value->type->is(Optional);
  const Type* type = value->type->without_optional();
  if (type->is(Invalid)) return value;
  if (!type->is_number())
    return error(span, fmt::format("only a number can have bounds, and this is `{}`", type->spelling()));

  const bool includes_high = range->op == ast::Operator::InclusiveRange;
  const tree::Local* number = temporary(type);
  const tree::Local* low = temporary(type);
  const tree::Local* high = temporary(type);
  const auto unless = [&](ast::Operator op, const tree::Local* left, const tree::Local* right) {
    ExprPtr failure = call_builtin("$out_of_bounds", basic(Never), span,
                                   tree::expressions(text(subject, span), read(number, span), read(low, span),
                                                     read(high, span), boolean(includes_high, span)));
    failure->as<tree::Call>()->blames_caller = blames_caller;
    ExprPtr holds = tree::make(basic(Bool), span, tree::Binary{op, read(left, span), read(right, span)});
    return tree::make(basic(Void), span, tree::If{std::move(holds), sequence(span, {}), std::move(failure)});
  };
  ExprPtr checks = sequence(
      span, tree::expressions(let(low, check_as(*range->left, type)), let(high, check_as(*range->right, type)),
                              unless(ast::Operator::LessOrEqual, low, number),
                              unless(includes_high ? ast::Operator::LessOrEqual : ast::Operator::Less, number, high)));
  if (is_optional) return tree::make(basic(Void), span, tree::If{std::move(value), std::move(checks), nullptr, number});
  return sequence(span, tree::expressions(let(number, std::move(value)), std::move(checks)));
}

ExprPtr BodyChecker::error(const Span& span, std::string message, std::string hint) {
  session_.diagnostics.error(span, std::move(message), std::move(hint));
  return invalid(span);
}

const Type* BodyChecker::resolve(const ast::Type& syntax) {
  return resolve_type(session_, module_, syntax, type_parameters_);
}

tree::Function& BodyChecker::new_function(std::string name, const Span& span, const Type* result) {
  tree::Function& function =
      session_.program.functions.emplace_back(tree::Function{{std::move(name), span, {}, &module_}});
  function.type_parameters = type_parameters_;
  function.result = result;
  function.owner = frames_.empty() ? nullptr : frames_.front().function;
  return function;
}

tree::Local* BodyChecker::temporary(const Type* type) {
  return &session_.program.locals.emplace_back(tree::Local{.type = type});
}

tree::Local* BodyChecker::declare(const ast::Name& name, const Type* type, Role role) {
  tree::Local& local = session_.program.locals.emplace_back(tree::Local{name.text, name.span, type, role});
  frames_.back().locals.push_back(&local);
  return &local;
}

tree::Local* BodyChecker::use_local(std::string_view name, bool must_be_function) {
  for (std::size_t owner = frames_.size(); owner-- > 0;) {
    for (tree::Local* local : frames_[owner].locals | std::views::reverse) {
      if (local->name != name || (must_be_function && !local->type->is(Function) && !local->type->is(Invalid)))
        continue;
      local->is_used = true;
      for (std::size_t inner = owner + 1; inner < frames_.size() && !local->constant && !local->spelling; ++inner) {
        auto& captures = frames_[inner].function->captures;
        if (std::ranges::count(captures, local) == 0) captures.push_back(local);
      }
      return local;
    }
  }
  return nullptr;
}

tree::Local* BodyChecker::find_local(std::string_view name) const {
  for (const Frame& frame : frames_ | std::views::reverse)
    for (tree::Local* local : frame.locals | std::views::reverse)
      if (local->name == name) return local;
  return outside_ ? outside_->find_local(name) : nullptr;
}

ExprPtr BodyChecker::in_scope(const std::function<ExprPtr()>& work) {
  const std::size_t before = frames_.back().locals.size();
  ExprPtr result = work();
  frames_.back().locals.resize(before);
  return result;
}

ExprPtr BodyChecker::with_directed_amount(const std::function<ExprPtr()>& work) {
  tree::Local* given = frames_.size() == 1 ? amount_of(*frames_[0].function) : nullptr;
  if (!given || find_local(given->name)->span.begin != given->span.begin) return work();
  return in_scope([&] {
    tree::Local* directed = declare({given->name, given->span}, given->type, given->role);
    ExprPtr checked = work();
    if (!std::exchange(directed->is_used, true)) return checked;
    given->is_used = true;
    ExprPtr value = call_builtin("$amount", given->type, given->span, tree::expressions(read(given, given->span)));
    const Span span = checked->span;
    return sequence(span, tree::expressions(let(directed, std::move(value))), std::move(checked));
  });
}

ExprPtr BodyChecker::read(const tree::Local* local, const Span& span) {
  if (local->constant) return tree::make(local->type, span, tree::GlobalRead{local->constant});
  if (local->spelling) return local->spelling(span);
  return tree::make(local->type, span, tree::LocalRead{local});
}

ExprPtr BodyChecker::let(const tree::Local* local, ExprPtr value) const {
  const Span span = value->span;
  const Type* type = basic(value->type->is(Never) ? Never : Void);
  return tree::make(type, span, tree::Let{local, std::move(value)});
}

ExprPtr BodyChecker::sequence(const Span& span, std::vector<ExprPtr> statements, ExprPtr value) const {
  const bool jumps = std::ranges::any_of(statements, [](const ExprPtr& one) { return one->type->is(Never); });
  const Type* type = value ? value->type : basic(jumps ? Never : Void);
  return tree::make(type, span, tree::Block{std::move(statements), std::move(value)});
}

ExprPtr BodyChecker::boolean(bool value, const Span& span) const {
  return tree::make(basic(Bool), span, tree::Literal{std::int64_t{value}});
}

ExprPtr BodyChecker::text(std::string value, const Span& span) const {
  return tree::make(basic(String), span, tree::Literal{std::move(value)});
}

ExprPtr BodyChecker::call_builtin(std::string_view name, const Type* result, const Span& span,
                                  std::vector<ExprPtr> arguments) {
  tree::Call call{session_.symbols.builtins(name).at(0)};
  for (ExprPtr& argument : arguments) call.arguments.push_back({call.arguments.size(), std::move(argument)});
  return tree::make(result, span, std::move(call));
}

}  // namespace pfl::checker
