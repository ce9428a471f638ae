// Bindings, assignments and jumps.
#include <algorithm>

#include "compiler/check/body_checker.h"
#include "runtime/base/text.h"

namespace pfl::checker {
namespace {

using enum TypeKind;

/// Whether a statement that is just this expression is surely a slip, as `xs.sorted();` and `x == 1;` are.
bool only_gives_value(const ast::Node& node, const tree::Expr& expr) {
  if (expr.type->is(Void) || expr.type->is(Never) || expr.type->is(Invalid)) return false;
  if (const auto* binary = node.as<ast::Binary>()) return !expr.as<tree::If>() || ast::is_comparison(binary->op);
  if (!node.as<ast::Call>()) return true;
  const auto* call = expr.as<tree::Call>();
  if (!call || call->function->changes_first) return false;
  if (call->function->builtin) return !call->function->builtin->needs_run;
  const auto may_act = [](const tree::Call::Argument& one) {
    return one.value->type->mentions(Object) || one.value->type->is(Function);
  };
  return call->function->module->is_library() && std::ranges::none_of(call->arguments, may_act);
}

/// The property that a place is a field of, if that stands for each of several items.
const tree::Expr* enclosing_each(const tree::Expr& place) {
  const auto* fields = place.as<tree::Fields>();
  if (!fields) return nullptr;
  const auto* property = fields->base->as<tree::Property>();
  return property && property->each_getter ? fields->base.get() : enclosing_each(*fields->base);
}

std::string reason_it_is_fixed(const tree::Local& local) {
  switch (local.role) {
    case tree::Local::Role::Let:
      return fmt::format("it was bound with `let`; write `var {}` to let it change", local.name);
    case tree::Local::Role::Parameter:
      return fmt::format("it is a parameter; `var {0} = {0};` makes a copy that can change", local.name);
    default: return fmt::format("the loop sets it; `var {0} = {0};` makes a copy that can change", local.name);
  }
}

}  // namespace

ExprPtr BodyChecker::check_statement(const ast::Node& node) {
  ExprPtr expr = check(node, basic(Void));
  if (expr->type == session_.symbols.builtin_type("Generator")) {
    session_.idle_statements.emplace_back(node.span, "`scene.spawn(…)` derives a generator");
  } else if (only_gives_value(node, *expr)) {
    const auto* binary = node.as<ast::Binary>();
    const bool compares = binary && binary->op == ast::Operator::Equal;
    session_.idle_statements.emplace_back(node.span, compares                   ? "to assign, write `=`"
                                                     : expr->type->is(Function) ? "call it, with `(…)`"
                                                                                : "computing it changes nothing");
  }
  return expr;
}

ExprPtr BodyChecker::check_local_constant(const ast::Node& node, const ast::Let& form) {
  tree::Global& global = session_.program.add_global({form.name.text, form.name.span, {}, &module_, false, true});
  global.type = form.type ? resolve_type(session_, module_, *form.type) : nullptr;
  global.value_syntax = form.value.get();
  BodyChecker apart(session_, module_);
  apart.outside_ = this;
  apart.global_value(global);
  declare(form.name, global.type, Role::Let)->constant = &global;
  return sequence(node.span, {});
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Let& form, const Type*) {
  if (form.is_const) return check_local_constant(node, form);
  const Type* type = form.type ? resolve(*form.type) : nullptr;
  ExprPtr value = type ? check_as(*form.value, type) : check_value(*form.value);
  if (!type) type = type_for_variable(form.name, value->type);
  return let(declare(form.name, type, form.is_var ? Role::Var : Role::Let), std::move(value));
}

void BodyChecker::check_place(const tree::Expr& place, std::string_view action) {
  if (place.type->is(Invalid) || place.as<tree::Attribute>()) return;
  const auto refuse = [&](std::string hint) {
    error(place.span, fmt::format("cannot {} `{}`", action, first_bytes(place.span.text(), 60)), std::move(hint));
  };
  if (const auto* variable = place.as<tree::LocalRead>()) {
    if (std::ranges::count(frames_.back().function->captures, variable->local) > 0) {
      refuse("a closure has only a copy of it; return the new value instead");
    } else if (variable->local->role != Role::Var && variable->local->role != Role::VarParameter) {
      refuse(reason_it_is_fixed(*variable->local));
    }
  } else if (const auto* global = place.as<tree::GlobalRead>()) {
    refuse(fmt::format("it is a `{}`; copy it into a `var`",
                       global->global->kind == tree::Global::Kind::Param ? "param" : "const"));
  } else if (const auto* fields = place.as<tree::Fields>()) {
    fields->indices.size() == 1 ? check_place(*fields->base, "change") : refuse("change one part at a time");
  } else if (const auto* item = place.as<tree::Item>()) {
    check_place(*item->base, "change");
  } else if (const auto* property = place.as<tree::Property>()) {
    if (!property->setter) refuse("it can only be read");
  } else {
    refuse("it is a value, not a variable; store it in a `var` first");
  }
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Assign& form, const Type*) {
  // Being assigned is no use of a variable, unless its caller will see the change.
  const auto* name = form.op ? nullptr : form.target->as<ast::Reference>();
  const tree::Local* variable = name ? find_local(name->name) : nullptr;
  const bool is_own_var =
      variable && variable->role == Role::Var && std::ranges::count(frames_.back().locals, variable) > 0;
  if (is_own_var) session_.note({name->name, form.target->span}, variable);
  ExprPtr place = is_own_var ? read(variable, form.target->span) : check_value(*form.target);
  check_place(*place, "assign to");
  const Type* type = place->type;

  // So that `o.material.color = o.material.color * k` means what `*=` does, the property is a local while the value is
  // checked. Its name is its text, which no other local can have.
  const tree::Local* each = nullptr;
  ExprPtr operand = in_scope([&] {
    if (const tree::Expr* property = enclosing_each(*place))
      each = declare({without_spaces(property->span), {}}, property->type, Role::LoopVariable);
    return form.op ? check_value(*form.value, type->is(List) ? type : nullptr) : check_as(*form.value, type);
  });
  if (each && !each->is_used) each = nullptr;
  if (!form.op) return tree::make(basic(Void), node.span, tree::Assign{std::move(place), std::move(operand), each});

  const tree::Local* old = temporary(type);
  const tree::Local* given = temporary(operand->type);
  ExprPtr value = operate(*form.op, form.op_span, read(old, form.target->span), read(given, form.value->span));
  value->span = node.span;
  if (type->is(Int) && value->type->is(Float))
    return error(node.span, fmt::format("`{}` is an `int`, but this makes a `float`", form.target->span.text()),
                 *form.op == ast::Operator::Divide ? "`div(a, b)` divides ints" : "start it as a float, such as `0.0`");
  return tree::make(
      basic(Void), node.span,
      tree::Update{std::move(place), {given, std::move(operand)}, old, coerce(std::move(value), type), each});
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Jump& form, const Type*) {
  using Kind = ast::Jump::Kind;
  tree::Jump jump{form.kind};
  std::vector<bool>& loops = frames_.back().loops;
  if (form.kind == Kind::Return) {
    jump.value = check_return(node, form);
  } else if (loops.empty()) {
    error(node.span, fmt::format("`{}` belongs in a loop", node.span.text()));
  } else if (form.kind == Kind::Break) {
    loops.back() = true;
  }
  return tree::make(basic(Never), node.span, std::move(jump));
}

ExprPtr BodyChecker::check_return(const ast::Node& node, const ast::Jump& form) {
  tree::Function& function = *frames_.back().function;
  const bool is_closure = function.kind == tree::Function::Kind::Closure;
  const bool is_test = !session_.program.tests.empty() && &function == session_.program.tests.back();
  if (!is_closure && !is_test && !function.syntax && (&function != session_.program.entry || session_.prompt))
    return error(node.span, "`return` belongs in a function");
  if (!function.result) {
    ExprPtr value = form.value ? check_value(*form.value) : nullptr;
    frames_.back().returned.push_back(value ? value->type : basic(Void));
    return value;
  }
  if (!function.result->is(Void))
    return form.value
               ? coerce(check_value(*form.value, function.result), function.result, " as the result")
               : error(node.span, fmt::format("this `return` needs a value of type `{}`", function.result->spelling()));
  if (!form.value) return nullptr;
  const ExprPtr value = check_value(*form.value);
  if (value->type->is(Invalid)) return nullptr;
  return error(
      form.value->span,
      fmt::format("{} returns no value", function.syntax ? "`" + function.name + "`"
                                         : is_closure    ? "this closure"
                                         : is_test       ? "a test"
                                                         : "a script"),
      function.syntax ? fmt::format("to return one, write `-> {}` after its parameters", value->type->spelling()) : "");
}

}  // namespace pfl::checker
