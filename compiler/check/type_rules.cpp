#include "compiler/check/type_rules.h"

#include <algorithm>

namespace pfl::checker {
namespace {

using tree::Expr;
using tree::ExprPtr;
using enum TypeKind;

/// Any subclass is nearer than a conversion.
constexpr int int_to_float_cost = 1000;
constexpr int to_optional_cost = 2000;

int class_distance(const Type* from, const Type* to) {
  if (from == to || !from->is(Object)) return from == to ? 0 : 1;
  int steps = static_cast<int>(to->classes.size());
  for (const ClassInfo* next = from->classes[0]; next && std::ranges::count(to->classes, next) == 0;
       next = next->parent)
    steps += 10;
  return steps;
}

bool is_none(const Type* type) { return type->is(Optional) && type->item()->is(Never); }

/// Calls `visit(part, type)` for each expression that gives a literal its items, or a branch its value, when the whole
/// is to have type `to`. Returns false for any other expression.
template <typename AnyExpr, typename Visit>
bool for_each_source(AnyExpr& expr, const Type* to, const Visit& visit) {
  if (auto* list = expr.template as<tree::ListLiteral>(); list && to->is(List)) {
    for (auto& item : list->items) visit(item, to->item());
  } else if (auto* map = expr.template as<tree::MapLiteral>(); map && to->is(Map)) {
    for (auto& key : map->keys) visit(key, to->key());
    for (auto& value : map->values) visit(value, to->item());
  } else if (auto* block = expr.template as<tree::Block>(); block && block->value) {
    visit(block->value, to);
  } else if (auto* choice = expr.template as<tree::If>(); choice && choice->otherwise && !expr.type->is(Void)) {
    visit(choice->then, to);
    visit(choice->otherwise, to);
  } else {
    return false;
  }
  return true;
}

bool are_all_bound(const Type* pattern, const std::vector<const Type*>& bound) {
  if (pattern->is(Parameter)) return bound[pattern->parameter_index] != nullptr;
  return std::ranges::all_of(pattern->parts, [&](const Type* part) { return are_all_bound(part, bound); });
}

}  // namespace

bool is_subtype(const Type* from, const Type* to) {
  if (from == to || from->is(Invalid) || to->is(Invalid)) return true;
  if (from->kind != to->kind || from->parts.size() != to->parts.size()) return false;
  // Whatever `T` is, a `Class<T>` is a class.
  if (from->is(Class) && from->item()->is(Parameter) && to->item()->is(Object)) return !to->item()->classes[0]->parent;
  if (from->is(Object))
    return std::ranges::all_of(from->classes, [&](const ClassInfo* one) {
      return std::ranges::any_of(to->classes, [one](const ClassInfo* allowed) { return one->descends_from(allowed); });
    });
  for (std::size_t i = 0; i < from->parts.size(); ++i) {
    const bool is_parameter = from->is(Function) && i + 1 < from->parts.size();
    if (!(is_parameter ? is_subtype(to->parts[i], from->parts[i]) : is_subtype(from->parts[i], to->parts[i])))
      return false;
  }
  return !from->parts.empty();
}

const Type* join(TypeTable& types, const Type* a, const Type* b) {
  if (a->is(Invalid) || b->is(Never)) return a;
  if (a->is(Never) || is_subtype(a, b)) return b;
  if (is_subtype(b, a)) return a;
  if (a->is(Void) || b->is(Void)) return nullptr;
  if (a->is_number() && b->is_number()) return types.basic(Float);
  if (a->is(Optional) != b->is(Optional))
    return a->is(Optional) ? join(types, a, types.optional(b)) : join(types, types.optional(a), b);
  if (a->kind != b->kind || a->is(Function)) return nullptr;
  if (a->is(Object)) {
    std::vector<const ClassInfo*> classes = a->classes;
    classes.insert(classes.end(), b->classes.begin(), b->classes.end());
    return types.object(std::move(classes));
  }
  std::vector<const Type*> parts = a->parts;
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = join(types, parts[i], b->parts[i]);
  return parts.empty() || std::ranges::count(parts, nullptr) > 0 ? nullptr : types.compose(a->kind, std::move(parts));
}

std::optional<int> conversion_cost(const Expr& expr, const Type* to) {
  const Type* from = expr.type;
  if (is_subtype(from, to)) return class_distance(from, to);
  if (from->is(Never) || (is_none(from) && to->is(Optional))) return 1;
  if (from->is(Int) && to->is(Float)) return int_to_float_cost;

  std::optional<int> worst = 1;
  const auto include = [&](const ExprPtr& source, const Type* wanted) {
    const auto cost = worst ? conversion_cost(*source, wanted) : std::nullopt;
    worst = cost ? std::max(worst, cost) : std::nullopt;
  };
  if (const auto* wrapped = expr.as<tree::Convert>(); wrapped && from->is(Optional))
    return conversion_cost(*wrapped->operand, to);
  if (for_each_source(expr, to, include)) return worst;
  const auto payload_cost = to->is(Optional) ? conversion_cost(expr, to->item()) : std::nullopt;
  return payload_cost ? std::optional(*payload_cost + to_optional_cost) : std::nullopt;
}

ExprPtr convert(ExprPtr expr, const Type* to) {
  using Kind = tree::Convert::Kind;
  const Type* from = expr->type;
  const Span span = expr->span;
  if (is_subtype(from, to)) return expr;
  if (from->is(Never) || (is_none(from) && to->is(Optional)))
    return tree::make(to, span, tree::Convert{Kind::ToZeros, std::move(expr)});
  if (from->is(Int) && to->is(Float)) {
    if (const auto* literal = expr->as<tree::Literal>())
      return tree::make(to, span, tree::Literal{static_cast<double>(std::get<std::int64_t>(literal->value))});
    return tree::make(to, span, tree::Convert{Kind::IntToFloat, std::move(expr)});
  }
  // An item of `[1, none]` was wrapped for the type that the list had on its own.
  if (auto* wrapped = expr->as<tree::Convert>(); wrapped && from->is(Optional))
    return convert(std::move(wrapped->operand), to);
  if (for_each_source(*expr, to,
                      [](ExprPtr& source, const Type* wanted) { source = convert(std::move(source), wanted); })) {
    expr->type = to;
    return expr;
  }
  return tree::make(to, span, tree::Convert{Kind::ToOptional, convert(std::move(expr), to->item())});
}

void collect_type_parameters(const Type* type, std::vector<const Type*>& parameters) {
  for (const Type* part : type->parts) collect_type_parameters(part, parameters);
  if (!type->is(Parameter)) return;
  parameters.resize(std::max<std::size_t>(parameters.size(), type->parameter_index + 1));
  parameters[type->parameter_index] = type;
}

void Bindings::learn(TypeTable& types, const Type* pattern, const Type* actual, bool widens) {
  if (pattern->is(Parameter)) {
    const Type*& bound = bound_[pattern->parameter_index];
    const Type* wider = !bound ? actual : widens ? join(types, bound, actual) : nullptr;
    if (wider) bound = wider;
  } else if (pattern->kind == actual->kind && pattern->parts.size() == actual->parts.size()) {
    for (std::size_t i = 0; i < pattern->parts.size(); ++i) learn(types, pattern->parts[i], actual->parts[i], widens);
  } else if (pattern->is(Optional) || actual->is(Invalid) || actual->is(Never)) {
    for (const Type* part : pattern->parts) learn(types, part, actual, widens);
  }
}

const Type* Bindings::apply(TypeTable& types, const Type* pattern) const {
  return are_all_bound(pattern, bound_) ? types.substitute(pattern, bound_) : nullptr;
}

}  // namespace pfl::checker
