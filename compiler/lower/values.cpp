// Literals, and reading variables and their parts.
#include <algorithm>

#include "compiler/lower/function_lowerer.h"
#include "runtime/value/support.h"

namespace pfl::lowering {
namespace {

/// A literal with more numbers and strings than this is data, which LLVM would be slow to compile.
constexpr std::size_t longest_compiled_literal = 16;

/// Adds up the leaves of an expression, and tells whether it is made of nothing but literals.
bool count_literals(const Expr& expr, std::size_t& count) {
  const auto all = [&](const std::vector<tree::ExprPtr>& parts) {
    return std::ranges::all_of(parts, [&](const tree::ExprPtr& part) { return count_literals(*part, count); });
  };
  if (expr.as<tree::Literal>()) return ++count > 0;
  if (const auto* conversion = expr.as<tree::Convert>()) return count_literals(*conversion->operand, count);
  if (const auto* list = expr.as<tree::ListLiteral>()) return all(list->items);
  if (const auto* map = expr.as<tree::MapLiteral>()) return all(map->keys) && all(map->values);
  const auto* call = expr.as<tree::Call>();
  if (call && literal_color(*call)) return ++count > 0;
  if (!call || call->function->syntax ||
      (call->function->builtin && call->function->builtin->intrinsic != Intrinsic::Assemble))
    return false;
  return std::ranges::all_of(call->arguments,
                             [&](const tree::Call::Argument& one) { return count_literals(*one.value, count); });
}

}  // namespace

std::optional<Color> literal_color(const tree::Call& call) {
  if (!call.function->builtin || call.function->builtin->signature != "color(hex)") return std::nullopt;
  const Expr& argument = *call.arguments.front().value;
  const auto* literal = argument.as<tree::Literal>();
  const auto* text = literal ? std::get_if<std::string>(&literal->value) : nullptr;
  if (!text || argument.span.file->kind() == SourceKind::CommandLine) return std::nullopt;
  return parse_hex_color(*text);
}

Value FunctionLowerer::zeros(const Type* type) {
  Value value;
  for (const SlotKind kind : type->slots) value.push_back(code_.constant(kind, 0));
  return value;
}

Value FunctionLowerer::load_globals(std::uint32_t offset, const Type* type) {
  Value value;
  for (const SlotKind kind : type->slots) value.push_back(code_.emit(kind, {.op = Op::LoadGlobal, .index = offset++}));
  return value;
}

std::size_t FunctionLowerer::field_offset(const Type* type, std::size_t field) {
  std::size_t offset = 0;
  for (const Field& before : std::span(type->fields).first(field)) offset += before.type->width();
  return offset;
}

Value FunctionLowerer::load_item(Op op, Reg list, Reg index, const Type* item) {
  Value value;
  const auto width = static_cast<std::uint32_t>(item->width());
  for (std::uint32_t i = 0; i < width; ++i)
    value.push_back(
        code_.emit(item->slots[i], {item->slots[i] == SlotKind::Ref ? op : Op::LoadItem, {}, {list, index}, i, width}));
  return value;
}

void FunctionLowerer::store_item(Reg list, Reg index, const Value& item) {
  const auto width = static_cast<std::uint32_t>(item.size());
  for (std::uint32_t i = 0; i < width; ++i) code_.emit({Op::StoreItem, {}, {list, index, item[i]}, i, width});
}

void FunctionLowerer::check_index(Reg list, Reg index, const Span& span) {
  const Reg length = compute(Op::Length, SlotKind::Int, {list});
  code_.emit({Op::CheckIndex,
              {},
              {index, length},
              static_cast<std::uint32_t>(support::Fault::IndexOutOfRange),
              0,
              place(span)});
}

std::optional<Value> FunctionLowerer::hoist_if_long(const Expr& expr) {
  std::size_t count = 0;
  // A closure that allocates cannot be vectorised.
  const std::size_t longest = function_.kind == tree::Function::Kind::Closure ? 0 : longest_compiled_literal;
  if (instance_.literal || !count_literals(expr, count) || count <= longest) return std::nullopt;
  const Type* type = concrete(expr.type);
  return load_globals(program_.long_literal({&function_, instance_.type_arguments, &expr}, type), type);
}

Value FunctionLowerer::lower(const Expr& expr, const tree::Literal& form) {
  const Type* type = concrete(expr.type);
  if (form.value.index() == 0) return zeros(type);
  // An argument on the command line is an input like a `param`: another value must find the same cached code.
  if (type->is(TypeKind::String) || expr.span.file->kind() == SourceKind::CommandLine)
    return load_globals(program_.preset(form), type);
  if (type->is(TypeKind::Class)) return {code_.index(std::get<std::int64_t>(form.value))};
  return {type->is(TypeKind::Float) ? code_.real(std::get<double>(form.value))
                                    : code_.integer(std::get<std::int64_t>(form.value))};
}

Value FunctionLowerer::lower(const Expr&, const tree::LocalRead& form) {
  const Variable& variable = variables_.at(form.local);
  return variable.can_change ? code_.copy(variable.value) : variable.value;
}

Value FunctionLowerer::lower(const Expr& expr, const tree::GlobalRead& form) {
  return load_globals(program_.global_offset(*form.global), concrete(expr.type));
}

Value FunctionLowerer::lower(const Expr&, const tree::Fields& form) {
  const auto [type, whole] = lower_typed(*form.base);
  Value value;
  for (const std::size_t field : form.indices)
    append(value, slice(whole, field_offset(type, field), type->fields[field].type->width()));
  return value;
}

Value FunctionLowerer::lower(const Expr& expr, const tree::Item& form) {
  const Typed base = lower_typed(*form.base);
  const Typed index = lower_typed(*form.index);
  if (base.type->is(TypeKind::Map)) return call_native("$map_at", {base, index}, concrete(expr.type), expr.span);
  check_index(base.value[0], index.value[0], expr.span);
  return load_item(Op::LoadItem, base.value[0], index.value[0], concrete(expr.type));
}

FunctionLowerer::Typed FunctionLowerer::attribute_index(const tree::Attribute& form, const Typed& object,
                                                        const Span& span) {
  Reg index = code_.index(form.declarations.back()->index);
  for (std::size_t i = form.declarations.size() - 1; i-- > 0;) {
    const AttributeInfo& declaration = *form.declarations[i];
    const Typed owner{concrete(program_.types.class_value(object.type)), {code_.index(declaration.owner->index)}};
    const Reg applies = call_native("is_a", {object, owner}, basic(TypeKind::Bool), span)[0];
    index = compute(Op::Select, SlotKind::Int, {applies, code_.index(declaration.index), index});
  }
  return {basic(TypeKind::Int), {index}};
}

Value FunctionLowerer::lower(const Expr& expr, const tree::Attribute& form) {
  const Typed object = lower_typed(*form.object);
  return call_native("$attribute", {object, attribute_index(form, object, expr.span)}, concrete(expr.type), expr.span);
}

Value FunctionLowerer::lower(const Expr& expr, const tree::Property& form) {
  return call_native(*form.getter->builtin, {lower_typed(*form.base)}, concrete(expr.type), expr.span);
}

Value FunctionLowerer::lower(const Expr& expr, const tree::ListLiteral& form) {
  if (auto hoisted = hoist_if_long(expr)) return *hoisted;
  // All items come first: one of them may jump out, and a list must never be released half filled.
  std::vector<Value> items;
  items.reserve(form.items.size());
  for (const tree::ExprPtr& item : form.items) items.push_back(lower(*item));
  const auto length = static_cast<std::uint32_t>(items.size());
  const Reg list = code_.emit(
      SlotKind::Ref, {Op::NewList, {}, {}, program_.type_index(concrete(expr.type)), length, place(expr.span)});
  for (std::uint32_t i = 0; i < length; ++i) store_item(list, code_.integer(i), items[i]);
  code_.emit({Op::SetLength, {}, {list, code_.integer(length)}});
  return {list};
}

Value FunctionLowerer::lower(const Expr& expr, const tree::MapLiteral& form) {
  if (auto hoisted = hoist_if_long(expr)) return *hoisted;
  Typed map{concrete(expr.type)};
  map.value = call_native("$new_map", {}, map.type, expr.span);
  for (std::size_t i = 0; i < form.keys.size(); ++i)
    map.value = call_native("$map_put", {map, lower_typed(*form.keys[i]), lower_typed(*form.values[i])},
                            basic(TypeKind::Void), expr.span);
  return map.value;
}

Value FunctionLowerer::lower(const Expr& expr, const tree::Concatenate& form) {
  Typed whole = lower_typed(*form.parts[0]);
  const std::string_view appender = whole.type->is(TypeKind::String) ? "$append_text" : "$append_items";
  for (const tree::ExprPtr& part : std::span(form.parts).subspan(1))
    whole.value = call_native(appender, {whole, lower_typed(*part)}, basic(TypeKind::Void), expr.span);
  return whole.value;
}

Value FunctionLowerer::lower(const Expr& expr, const tree::Convert& form) {
  Value value = lower(*form.operand);
  switch (form.kind) {
    case tree::Convert::Kind::IntToFloat: return {compute(Op::IntToFloat, SlotKind::Float, value)};
    case tree::Convert::Kind::ToOptional: value.insert(value.begin(), code_.integer(1)); return value;
    default: return zeros(concrete(expr.type));
  }
}

}  // namespace pfl::lowering
