// Blocks, `if` and `match`.
#include <algorithm>
#include <array>

#include "compiler/check/body_checker.h"
#include "runtime/base/text.h"

namespace pfl::checker {
namespace {

using ast::Operator;
using enum TypeKind;

bool is_statement(const Type* expected) { return expected && expected->is(Void); }

bool is_wildcard(const ast::Node& pattern) {
  const auto* reference = pattern.as<ast::Reference>();
  return reference && reference->name == "_";
}

constexpr std::int64_t none_case = INT64_MIN;

std::optional<std::int64_t> named_case(const tree::Expr& pattern) {
  if (const auto* conversion = pattern.as<tree::Convert>()) return named_case(*conversion->operand);
  const auto* literal = pattern.as<tree::Literal>();
  if (literal && literal->value.index() == 0) return none_case;
  const auto* integer = literal ? std::get_if<std::int64_t>(&literal->value) : nullptr;
  return integer && *integer != none_case ? std::optional(*integer) : std::nullopt;
}

/// The values that no arm names, as far as they can be listed.
std::vector<std::string> missing_cases(const Type* type, const std::set<std::int64_t>& covered) {
  if (type->is(Optional)) {
    std::vector<std::string> missing = missing_cases(type->item(), covered);
    if (!covered.contains(none_case)) missing.emplace_back("`none`");
    return missing;
  }
  if (!type->is(Enum) && !type->is(Bool)) return {"other values"};
  const std::vector<std::string> names = type->is(Enum) ? type->cases : std::vector<std::string>{"false", "true"};
  std::vector<std::string> missing;
  for (std::size_t i = 0; i < names.size(); ++i)
    if (!covered.contains(static_cast<std::int64_t>(i)))
      missing.push_back(fmt::format("`{}{}`", type->is(Enum) ? type->name + "." : "", names[i]));
  return missing;
}

}  // namespace

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Block& form, const Type* expected) {
  return in_scope([&] {
    const bool has_value = form.is_open_ended && !is_statement(expected);
    std::vector<ExprPtr> statements;
    for (const ast::NodePtr& statement : std::span(form.statements).first(form.statements.size() - (has_value ? 1 : 0)))
      statements.push_back(check_statement(*statement));
    ExprPtr value = has_value ? check(*form.statements.back(), expected) : nullptr;
    if (value && value->type->is(Void)) statements.push_back(std::exchange(value, nullptr));
    const Span span = value ? value->span : node.span;
    return sequence(span, std::move(statements), std::move(value));
  });
}

ExprPtr BodyChecker::choose(const Span& span, tree::If choice, const Type* expected) {
  const bool both_jump = choice.otherwise && choice.then->type->is(Never) && choice.otherwise->type->is(Never);
  const Type* type = basic(both_jump ? Never : Void);
  if (choice.otherwise && !both_jump && !is_statement(expected) && !choice.then->type->is(Void) &&
      !choice.otherwise->type->is(Void)) {
    std::array branches = {std::move(choice.then), std::move(choice.otherwise)};
    type = unify(branches, expected, "both choices");
    choice.then = std::move(branches[0]);
    choice.otherwise = std::move(branches[1]);
  }
  return tree::make(type, span, std::move(choice));
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::If& form, const Type* expected) {
  tree::If choice{form.binding ? check_value(*form.condition) : check_as(*form.condition, basic(Bool))};
  choice.then = in_scope([&] {
    if (form.binding) {
      const Type* type = choice.condition->type;
      if (!type->is(Optional) && !type->is(Invalid))
        error(form.condition->span, fmt::format("`if let` unwraps an optional, but this is `{}`", type->spelling()),
              "a plain `let` will do");
      choice.binding = declare(*form.binding, type->is(Optional) ? type->item() : basic(Invalid), Role::Let);
    }
    return check(*form.then, form.otherwise ? expected : basic(Void));
  });
  if (form.otherwise) choice.otherwise = check(*form.otherwise, expected);
  return choose(node.span, std::move(choice), expected);
}

ExprPtr BodyChecker::check_pattern(const ast::Node& pattern, const tree::Local* subject,
                                   std::set<std::int64_t>& covered) {
  const Span& span = pattern.span;
  if (is_wildcard(pattern)) return boolean(true, span);
  if (const auto* range = pattern.as<ast::Binary>(); range && ast::is_range(range->op)) {
    const Operator below = range->op == Operator::Range ? Operator::Less : Operator::LessOrEqual;
    ExprPtr is_above_low = operate(Operator::GreaterOrEqual, span, read(subject, span), check_value(*range->left));
    ExprPtr is_below_high = operate(below, span, read(subject, span), check_value(*range->right));
    return tree::make(basic(Bool), span,
                      tree::If{std::move(is_above_low), std::move(is_below_high), boolean(false, span)});
  }
  ExprPtr value = check_value(pattern, subject->type);
  if (value->type->is(Class) && subject->type->is(Object))
    return call_builtin("is_a", basic(Bool), span, tree::expressions(read(subject, span), std::move(value)));
  if (!value->type->is_number() || !subject->type->is_number()) value = coerce(std::move(value), subject->type);
  if (const auto known = named_case(*value); known && !value->type->is(Invalid) && !covered.insert(*known).second)
    session_.diagnostics.warning(span, "an earlier arm takes this value already", "remove it here");
  return operate(Operator::Equal, span, read(subject, span), std::move(value));
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Match& form, const Type* expected) {
  ExprPtr value = check_value(*form.subject);
  const tree::Local* subject = temporary(value->type);
  std::set<std::int64_t> covered;
  bool has_wildcard = false;
  std::vector<ExprPtr> tests;
  std::vector<ExprPtr> bodies;
  for (const ast::Match::Arm& arm : form.arms) {
    if (has_wildcard)
      session_.diagnostics.warning(arm.patterns[0]->span, "this arm is never taken",
                                   "`_` takes everything, so put it last");
    // As statements that set a flag, so that a thousand alternatives make no deep tree.
    const tree::Local* matches = temporary(basic(Bool));
    std::vector<ExprPtr> steps = tree::expressions(let(matches, boolean(false, node.span)));
    for (const ast::NodePtr& pattern : arm.patterns) {
      has_wildcard |= is_wildcard(*pattern);
      ExprPtr try_this = tree::make(basic(Void), node.span,
                                    tree::Assign{read(matches, node.span), check_pattern(*pattern, subject, covered)});
      steps.push_back(tree::make(basic(Void), node.span,
                                 tree::If{read(matches, node.span), sequence(node.span, {}), std::move(try_this)}));
    }
    tests.push_back(sequence(node.span, std::move(steps), read(matches, node.span)));
    bodies.push_back(is_statement(expected) ? check_statement(*arm.body) : check(*arm.body, expected));
  }

  const std::vector<std::string> missing = missing_cases(subject->type, covered);
  if (subject->type->is(Invalid)) return invalid(node.span);
  if (bodies.empty() || (!has_wildcard && !missing.empty()))
    return error(form.subject->span, "this `match` does not say what to do for " + list_in_words(missing, "or"),
                 "add an arm, or `_ => …` for all the rest");

  const auto is = [](TypeKind kind) { return [kind](const ExprPtr& body) { return body->type->is(kind); }; };
  const Type* type = basic(std::ranges::all_of(bodies, is(Never)) ? Never : Void);
  if (!is_statement(expected) && !type->is(Never) && std::ranges::none_of(bodies, is(Void)))
    type = unify(bodies, expected, "the arms of a `match`");
  ExprPtr rest = std::move(bodies.back());
  for (std::size_t i = bodies.size() - 1; i-- > 0;)
    rest = tree::make(type, node.span, tree::If{std::move(tests[i]), std::move(bodies[i]), std::move(rest)});
  std::vector<ExprPtr> statements = tree::expressions(let(subject, std::move(value)));
  if (type->is(Void)) statements.push_back(std::exchange(rest, nullptr));
  return sequence(node.span, std::move(statements), std::move(rest));
}

}  // namespace pfl::checker
