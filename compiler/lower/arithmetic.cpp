// Operators and intrinsics.
#include <algorithm>

#include "compiler/lower/function_lowerer.h"
#include "runtime/value/support.h"

namespace pfl::lowering {

using ast::Operator;
using enum SlotKind;

Reg FunctionLowerer::arithmetic(Operator op, Reg a, Reg b, const Span& span) {
  const SlotKind kind = code_.kind(a);
  const auto either = [&](Op on_ints, Op on_floats) {
    return compute(kind == Int ? on_ints : on_floats, kind, {a, b}, span);
  };
  const auto call = [&](std::string_view name) {
    const Type* real = basic(TypeKind::Float);
    return call_native(name, {{real, {a}}, {real, {b}}}, real, span)[0];
  };
  switch (op) {
    case Operator::Add: return either(Op::AddInt, Op::AddFloat);
    case Operator::Subtract: return either(Op::SubtractInt, Op::SubtractFloat);
    case Operator::Multiply: return either(Op::MultiplyInt, Op::MultiplyFloat);
    case Operator::Divide: return either(Op::DivideInt, Op::DivideFloat);
    case Operator::Remainder: return kind == Int ? compute(Op::RemainderInt, Int, {a, b}, span) : call("$remainder");
    default: return b == code_.real(2) ? compute(Op::MultiplyFloat, Float, {a, a}) : call("$power");
  }
}

Reg FunctionLowerer::compare(Operator op, Reg a, Reg b) {
  const auto either = [&](Op on_ints, Op on_floats) {
    return compute(code_.kind(a) == Int ? on_ints : on_floats, Int, {a, b});
  };
  switch (op) {
    case Operator::Equal: return either(Op::EqualInt, Op::EqualFloat);
    case Operator::NotEqual: return either(Op::NotEqualInt, Op::NotEqualFloat);
    case Operator::Less: return either(Op::LessInt, Op::LessFloat);
    case Operator::LessOrEqual: return either(Op::LessOrEqualInt, Op::LessOrEqualFloat);
    case Operator::Greater: return compare(Operator::Less, b, a);
    default: return compare(Operator::LessOrEqual, b, a);
  }
}

Reg FunctionLowerer::equal(const Typed& a, const Typed& b, const Span& span) {
  if (!a.type->ref_offsets.empty()) return call_native("$equal", {a, b}, basic(TypeKind::Bool), span)[0];
  Reg all = code_.integer(1);
  for (std::size_t i = 0; i < a.value.size(); ++i)
    all = compute(Op::And, Int, {all, compare(Operator::Equal, a.value[i], b.value[i])});
  return all;
}

Value FunctionLowerer::lower(const Expr& expr, const tree::Unary& form) {
  Value value = lower(*form.operand);
  for (Reg& reg : value) {
    if (form.op == Operator::Not) {
      reg = compute(Op::Xor, Int, {reg, code_.integer(1)});
    } else {
      reg = code_.kind(reg) == Int ? arithmetic(Operator::Subtract, code_.integer(0), reg, expr.span)
                                   : compute(Op::NegateFloat, Float, {reg});
    }
  }
  return value;
}

Value FunctionLowerer::lower(const Expr& expr, const tree::Binary& form) {
  const Typed a = lower_typed(*form.left);
  const Typed b = lower_typed(*form.right);
  if (!ast::is_comparison(form.op)) {
    Value value(std::max(a.value.size(), b.value.size()));
    for (std::size_t i = 0; i < value.size(); ++i)
      value[i] = arithmetic(form.op, a.value[i % a.value.size()], b.value[i % b.value.size()], expr.span);
    return value;
  }
  if (a.value.size() == 1 && a.type->ref_offsets.empty()) return {compare(form.op, a.value[0], b.value[0])};
  if (form.op == Operator::Equal) return {equal(a, b, expr.span)};
  if (form.op == Operator::NotEqual) return {compute(Op::Xor, Int, {equal(a, b, expr.span), code_.integer(1)})};
  return {compare(form.op, call_native("$compare", {a, b}, basic(TypeKind::Int), expr.span)[0], code_.integer(0))};
}

Reg FunctionLowerer::slotwise_intrinsic(Intrinsic intrinsic, Reg a, Reg b, const Span& span) {
  const SlotKind kind = code_.kind(a);
  switch (intrinsic) {
    case Intrinsic::Abs:
      if (kind == Float) return compute(Op::AbsFloat, Float, {a});
      return slotwise_intrinsic(Intrinsic::Max, a, arithmetic(Operator::Subtract, code_.integer(0), a, span), span);
    case Intrinsic::Min: return compute(Op::Select, kind, {compare(Operator::Less, b, a), b, a});
    case Intrinsic::Max: return compute(Op::Select, kind, {compare(Operator::Less, a, b), b, a});
    case Intrinsic::Sqrt: return compute(Op::Sqrt, Float, {a});
    case Intrinsic::Floor: return compute(Op::Floor, Float, {a});
    case Intrinsic::Ceil: return compute(Op::Ceil, Float, {a});
    case Intrinsic::Round: return compute(Op::Round, Float, {a});
    case Intrinsic::FloorDivide: {
      const Reg quotient = arithmetic(Operator::Divide, a, b, span);
      return kind == Int ? quotient : compute(Op::Floor, Float, {quotient});
    }
    case Intrinsic::BitAnd: return compute(Op::And, Int, {a, b});
    case Intrinsic::BitOr: return compute(Op::Or, Int, {a, b});
    case Intrinsic::BitXor: return compute(Op::Xor, Int, {a, b});
    case Intrinsic::ShiftLeft: return compute(Op::ShiftLeft, Int, {a, b});
    case Intrinsic::ShiftRight: return compute(Op::ShiftRight, Int, {a, b});
    case Intrinsic::Add32: return compute(Op::Add32, Int, {a, b});
    case Intrinsic::Multiply32: return compute(Op::Multiply32, Int, {a, b});
    case Intrinsic::Hash32: return compute(Op::Hash32, Int, {a, b});
    case Intrinsic::Floor32: return compute(Op::Floor32, Int, {a});
    case Intrinsic::AddLight: return compute(Op::AddFloat, Float, {a, b});
    case Intrinsic::SubtractLight: return compute(Op::SubtractFloat, Float, {a, b});
    case Intrinsic::Multiply:
    case Intrinsic::MultiplyLight: return compute(Op::MultiplyFloat, Float, {a, b});
    case Intrinsic::DivideLight: return compute(Op::DivideFloat, Float, {a, b});
    default: return a;
  }
}

Value FunctionLowerer::light_intrinsic(Intrinsic intrinsic, const Value& a, const Value& b) {
  Value color = a.size() > 1 ? a : b;
  for (std::size_t i = 0; i + 1 < color.size(); ++i)
    color[i] = slotwise_intrinsic(intrinsic, a[i % a.size()], b[i % b.size()], {});
  return color;
}

Value FunctionLowerer::intrinsic(Intrinsic intrinsic, const std::vector<Typed>& arguments, const Type* result,
                                 const Span& span) {
  const Value& first = arguments.front().value;
  Value value;
  if (intrinsic == Intrinsic::Length) return {compute(Op::Length, Int, first)};
  if (intrinsic == Intrinsic::MultiplyAdd)
    return {compute(Op::MultiplyAdd, Float, {first[0], arguments[1].value[0], arguments[2].value[0]})};
  if (intrinsic >= Intrinsic::AddLight) return light_intrinsic(intrinsic, first, arguments.back().value);
  if (intrinsic == Intrinsic::Assemble) {
    while (value.size() < result->width())
      for (const Typed& argument : arguments) append(value, argument.value);
    return value;
  }
  if (intrinsic == Intrinsic::Push || intrinsic == Intrinsic::Pop) {
    const bool pushes = intrinsic == Intrinsic::Push;
    const Reg list = code_.emit(Ref, {Op::MakeWritable, {}, first, 0, pushes, place(span)});
    const Reg old_length = compute(Op::Length, Int, {list});
    const Reg length = compute(Op::AddWrapping, Int, {old_length, code_.integer(pushes ? 1 : -1)});
    if (pushes) {
      store_item(list, old_length, arguments[1].value);
    } else {
      code_.emit({Op::CheckIndex,
                  {},
                  {length, old_length},
                  static_cast<std::uint32_t>(support::Fault::EmptyList),
                  0,
                  place(span)});
      value = load_item(Op::TakeItem, list, length, result);
    }
    code_.emit({Op::SetLength, {}, {list, length}});
    value.insert(value.begin(), list);
    return value;
  }
  for (std::size_t i = 0; i < first.size(); ++i) {
    const Reg part = slotwise_intrinsic(intrinsic, first[i], arguments.back().value[i], span);
    value.push_back(code_.kind(part) == result->slots[i] ? part : compute(Op::FloatToInt, Int, {part}, span));
  }
  return value;
}

}  // namespace pfl::lowering
