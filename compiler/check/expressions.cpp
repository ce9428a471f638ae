// The way into every node, conversions with their messages, and literals.
#include <algorithm>

#include "compiler/check/body_checker.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/overloaded.h"
#include "runtime/value/formatting.h"

namespace pfl::checker {
namespace {

using enum TypeKind;

std::string conversion_hint(const Type* from, const Type* to) {
  if (to->is(Optional) && !from->is(Optional)) to = to->item();
  if (from->is(Float) && to->is(Int)) return "make it whole with `round`, `floor` or `int`; `div(a, b)` divides ints";
  if (from->is(Optional) && from->item()->is(Never))
    return fmt::format("only an optional, such as `{}?`, can be `none`", to->spelling());
  if (from->is(Optional) && !to->is(Optional)) return "it may be `none`: add `?? fallback`, or unwrap it with `if let`";
  if (from->is(Optional) && from->item()->is(Int) && to->item()->is(Float))
    return "unwrap the int first, with `??` or `if let`";
  if (to->is(Bool) && from->is_number()) return "compare it, as in `x != 0`";
  if (to->is(String) && !from->is(Function)) return R"(put it in a string, as in `"{x}"`)";
  if (from->is(String) && to->is_number()) return fmt::format("`parse_{}` reads a number from text", to->name);
  if (from->is(String) && to->name == "color") return R"(write `color("#rrggbb")`)";
  if (from->is_number() && to->name == "vec3")
    return "`vec3(0, n, 0)` goes along or about the upright, and `vec3(n)` has n in each part";
  if (from->is_number() && to->is(Vector)) return fmt::format("`{}(n)` has n in each part", to->name);
  if (from->spelling() == to->spelling())
    return "these are two types with one name, from two files or from the library; rename yours";
  if (from->is(Object) && to->is(Object))
    return fmt::format("`if let x = object.as_a({})` tests its class", to->classes[0]->name);
  if (from->is(Class) && to->is(Object)) return "this is a class, not an object; a query finds the objects of a class";
  if (from->is(List) && to->is(List) && from->item()->is(Int) && to->item()->is(Float))
    return "convert the items with `.map(float)`";
  if (from->is(Function) && is_subtype(from->item(), to)) return "call it, with `(…)`";
  if (from->name == "Asset" && to->name == "Shape") return "`instance` adds an asset to the scene";
  return {};
}

}  // namespace

ExprPtr BodyChecker::check(const ast::Node& node, const Type* expected) {
  // The parser has bounded each tree, but a constant is checked when another names it.
  if (session_.depth > 4 * max_tree_depth)
    return error(node.span, "too many constants depend on each other in a row", "give some of them a type");
  ++session_.depth;
  ExprPtr expr = std::visit([&](const auto& form) { return check(node, form, expected); }, node.form);
  --session_.depth;
  if (session_.notes(node.span)) session_.mentions->types[&node] = expr->type;
  if (expr->type->size > max_type_size)
    return error(node.span, fmt::format("the type of this has more than {} parts", max_type_size),
                 "name a part of it with a struct");
  return expr;
}

ExprPtr BodyChecker::check_value(const ast::Node& node, const Type* expected) {
  ExprPtr expr = check(node, expected);
  if (!expr->type->is(Void)) return expr;
  if (const auto* call = expr->as<tree::Call>())
    return error(node.span, fmt::format("`{}` gives no value", call->function->name),
                 call->function->changes_first ? "it changes its first argument in place" : "");
  if (const auto* choice = node.as<ast::If>(); choice && !choice->otherwise)
    return error(node.span, "an `if` without `else` gives no value", "add an `else`");
  return error(node.span, "this gives no value", "the value of a block is its last expression, with no `;` after it");
}

ExprPtr BodyChecker::check_as(const ast::Node& node, const Type* type) { return coerce(check_value(node, type), type); }

ExprPtr BodyChecker::coerce(ExprPtr expr, const Type* type, const std::string& context) {
  if (conversion_cost(*expr, type)) return convert(std::move(expr), type);
  if (expr->type->mentions(Invalid) || type->mentions(Invalid)) return invalid(expr->span);
  return error(expr->span,
               fmt::format("expected `{}`{}, but found `{}`", type->spelling(), context, expr->type->spelling()),
               conversion_hint(expr->type, type));
}

const Type* BodyChecker::unify(std::span<ExprPtr> values, const Type* expected, std::string_view what) {
  const auto fits = [&](const ExprPtr& value) { return conversion_cost(*value, expected).has_value(); };
  const Type* common = expected;
  if (!expected || !std::ranges::all_of(values, fits)) {
    common = basic(Never);
    for (const ExprPtr& value : values) {
      const Type* wider = join(types_, common, value->type);
      if (!wider) {
        error(value->span, fmt::format("{} must have one type, but this is `{}`, after `{}`", what,
                                       value->type->spelling(), common->spelling()));
        return basic(Invalid);
      }
      common = wider;
    }
  }
  for (ExprPtr& value : values) value = coerce(std::move(value), common);
  return common;
}

const Type* BodyChecker::type_for_variable(const ast::Name& name, const Type* type) {
  if (type->is(Never) || type->is(Function) || !type->mentions(Never)) return type;
  const std::string_view example = type->is(List) ? "[float]" : type->is(Map) ? "[string: float]" : "float?";
  return error(name.span, fmt::format("the type of `{}` cannot be told from `{}`", name.text, type->spelling()),
               fmt::format("write it out, as in `{}: {}`", name.text, example))
      ->type;
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Literal& form, const Type*) {
  return std::visit(
      Overloaded{
          [&](std::monostate) { return tree::make(types_.optional(basic(Never)), node.span, tree::Literal{}); },
          [&](bool value) { return boolean(value, node.span); },
          [&](std::int64_t value) { return tree::make(basic(Int), node.span, tree::Literal{value}); },
          [&](double value) { return tree::make(basic(Float), node.span, tree::Literal{value}); },
          [&](const std::string& value) { return text(value, node.span); },
      },
      form.value);
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Interpolation& form, const Type*) {
  tree::Concatenate whole;
  for (const ast::Interpolation::Piece& piece : form.pieces) {
    ExprPtr value = check_value(*piece.value);
    if (piece.format) {
      try {
        Format::parse(piece.format->text).check(value->type);
      } catch (const Error& fault) {
        session_.diagnostics.error(piece.format->span, fault);
      }
    }
    if (piece.format || !value->type->is(String))
      value =
          call_builtin("$format", basic(String), piece.value->span,
                       tree::expressions(std::move(value), text(piece.format ? piece.format->text : "", node.span)));
    whole.parts.push_back(std::move(value));
  }
  return tree::make(basic(String), node.span, std::move(whole));
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::ListLiteral& form, const Type* expected) {
  if (expected) expected = expected->without_optional();
  const Type* hint = expected && expected->is(List) ? expected->item() : nullptr;
  tree::ListLiteral list;
  for (const ast::NodePtr& item : form.items) list.items.push_back(check_value(*item, hint));
  const Type* item = unify(list.items, hint, "the items of a list");
  return tree::make(types_.list(item), node.span, std::move(list));
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::MapLiteral& form, const Type* expected) {
  if (expected) expected = expected->without_optional();
  const bool has_hint = expected && expected->is(Map);
  const Type* key_hint = has_hint ? expected->key() : nullptr;
  const Type* value_hint = has_hint ? expected->item() : nullptr;
  tree::MapLiteral map;
  for (std::size_t i = 0; i < form.keys.size(); ++i) {
    map.keys.push_back(check_value(*form.keys[i], key_hint));
    map.values.push_back(check_value(*form.values[i], value_hint));
  }
  const Type* key = unify(map.keys, key_hint, "the keys of a map");
  const Type* value = unify(map.values, value_hint, "the values of a map");
  check_key_type(session_, key, node.span);
  return tree::make(types_.map(key, value), node.span, std::move(map));
}

}  // namespace pfl::checker
