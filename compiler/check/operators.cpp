// Operators. Those of numbers, vectors, strings and lists are part of the language; the registry has the others.
#include "compiler/check/body_checker.h"

namespace pfl::checker {
namespace {

using ast::Operator;
using enum TypeKind;

bool is_none(const tree::Expr& expr) { return expr.type->is(Optional) && expr.as<tree::Literal>(); }

std::string operator_hint(Operator op, const Type* left, const Type* right) {
  if (left->is(Optional) || right->is(Optional))
    return "it may be `none`: add `?? fallback`, or unwrap it with `if let`";
  if (op == Operator::Add && (left->is(String) || right->is(String)))
    return R"(put values into a string with holes, as in `"{a} and {b}"`)";
  if (op == Operator::Add && left->is(List) && !right->is(List)) return "`.push(item)` appends one item";
  if (ast::is_comparison(op) && left->is(Object) && right->is(Class)) return "`.is_a(Class)` tests an object's class";
  if (ast::is_comparison(op) && left->is(Vector)) return "compare their parts, or their `length`";
  return {};
}

}  // namespace

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Unary& form, const Type*) {
  if (form.op == Operator::Not)
    return tree::make(basic(Bool), node.span, tree::Unary{form.op, check_as(*form.operand, basic(Bool))});
  ExprPtr operand = check_value(*form.operand);
  const Type* type = operand->type;
  if (auto* literal = operand->as<tree::Literal>(); literal && type->is_number()) {
    auto* integer = std::get_if<std::int64_t>(&literal->value);
    if (!integer) return tree::make(type, node.span, tree::Literal{-std::get<double>(literal->value)});
    if (*integer >= 0) return tree::make(type, node.span, tree::Literal{-*integer});
  }
  if (type->is_number() || type->is(Vector) || type->is(Invalid))
    return tree::make(type, node.span, tree::Unary{form.op, std::move(operand)});
  return error(node.span, fmt::format("`{}` cannot be negated", type->spelling()), type->is(Bool) ? "write `not`" : "");
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Binary& form, const Type* expected) {
  if (form.op == Operator::Fallback) return check_fallback(node, form, expected);
  if (ast::is_range(form.op)) return check_range_as_list(node, form);
  if (form.op == Operator::And || form.op == Operator::Or) {
    tree::If choice{check_as(*form.left, basic(Bool)), check_as(*form.right, basic(Bool)),
                    boolean(form.op == Operator::Or, node.span)};
    if (form.op == Operator::Or) std::swap(choice.then, choice.otherwise);
    return tree::make(basic(Bool), node.span, std::move(choice));
  }
  ExprPtr left = check_value(*form.left, expected && expected->is(List) ? expected : nullptr);
  const bool gives_hint = left->type->is(Enum) || (left->type->is(List) && !left->type->mentions(Never));
  ExprPtr right = check_value(*form.right, gives_hint ? left->type : nullptr);
  ExprPtr result = operate(form.op, form.op_span, std::move(left), std::move(right));
  result->span = node.span;
  return result;
}

ExprPtr BodyChecker::operate(Operator op, const Span& op_span, ExprPtr left, ExprPtr right) {
  const Type* a = left->type;
  const Type* b = right->type;
  if (a->mentions(Invalid) || b->mentions(Invalid)) return invalid(op_span);
  const auto of_language = [&] {
    return ast::is_comparison(op) ? compare(op, op_span, left, right) : arithmetic(op, op_span, left, right);
  };
  // The language compares opaque values by identity, so an `==` of the registry comes first for those.
  if (ExprPtr result = a->is(Opaque) ? nullptr : of_language()) return result;

  for (tree::Function* function : session_.symbols.builtins(ast::spelling(op))) {
    const Type* first = function->parameters[0].local->type;
    const Type* second = function->parameters[1].local->type;
    if (!conversion_cost(*left, first) || !conversion_cost(*right, second)) continue;
    tree::Call call{function};
    call.arguments.push_back({0, convert(std::move(left), first)});
    call.arguments.push_back({1, convert(std::move(right), second)});
    return tree::make(function->result, op_span, std::move(call));
  }
  if (ExprPtr result = a->is(Opaque) ? of_language() : nullptr) return result;
  return error(op_span,
               fmt::format("`{}` does not work on `{}` and `{}`", ast::spelling(op), a->spelling(), b->spelling()),
               operator_hint(op, a, b));
}

ExprPtr BodyChecker::arithmetic(Operator op, const Span& span, ExprPtr& left, ExprPtr& right) {
  const Type* a = left->type;
  const Type* b = right->type;
  const Type* common = join(types_, a, b);
  if (op == Operator::Add && common && (common->is(String) || common->is(List)) && conversion_cost(*left, common) &&
      conversion_cost(*right, common))
    return tree::make(
        common, span,
        tree::Concatenate{tree::expressions(convert(std::move(left), common), convert(std::move(right), common))});

  const bool has_vector = a->is(Vector) || b->is(Vector);
  const Type* result = has_vector ? (a->is(Vector) ? a : b) : common;
  const auto fits = [&](const Type* type) { return type->is_number() || (has_vector && type == result); };
  if (!fits(a) || !fits(b)) return nullptr;
  if (!has_vector && (op == Operator::Divide || op == Operator::Power)) result = basic(Float);
  const auto operand = [&](ExprPtr& one) {
    return one->type->is(Vector) || result->is(Int) ? std::move(one) : convert(std::move(one), basic(Float));
  };
  return tree::make(result, span, tree::Binary{op, operand(left), operand(right)});
}

ExprPtr BodyChecker::compare(Operator op, const Span& span, ExprPtr& left, ExprPtr& right) {
  const bool is_equality = op == Operator::Equal || op == Operator::NotEqual;
  if (is_equality && is_none(*left)) std::swap(left, right);
  if (is_equality && is_none(*right)) {
    if (!left->type->is(Optional))
      return error(span, fmt::format("`{}` is never `none`", left->type->spelling()), "only an optional can be");
    const tree::Local* payload = temporary(left->type->item());
    return tree::make(
        basic(Bool), span,
        tree::If{std::move(left), boolean(op != Operator::Equal, span), boolean(op == Operator::Equal, span), payload});
  }
  const Type* common = join(types_, left->type, right->type);
  if (!common || !conversion_cost(*left, common) || !conversion_cost(*right, common)) return nullptr;
  if (is_equality ? common->mentions(Function) : !common->is_number() && !common->is(String) && !common->is(Enum))
    return nullptr;
  return tree::make(basic(Bool), span,
                    tree::Binary{op, convert(std::move(left), common), convert(std::move(right), common)});
}

ExprPtr BodyChecker::check_fallback(const ast::Node& node, const ast::Binary& form, const Type* expected) {
  if (expected && expected->is(Void)) expected = nullptr;
  ExprPtr optional = check_value(*form.left);
  if (!optional->type->is(Optional)) {
    if (!optional->type->is(Invalid))
      error(form.left->span, fmt::format("`{}` is never `none`, so it needs no `??`", optional->type->spelling()),
            "remove the `??` and what follows");
    check_value(*form.right, expected);
    return invalid(node.span);
  }
  const tree::Local* payload = temporary(optional->type->item());
  ExprPtr fallback = check_value(*form.right, expected || payload->type->is(Never) ? expected : payload->type);
  return choose(node.span, {std::move(optional), read(payload, form.left->span), std::move(fallback), payload},
                expected);
}

}  // namespace pfl::checker
