// Assignment. A nested value is moved out of what holds it, changed, and moved back, so that there are no pointers into
// values, and what is not shared is never copied.
#include <algorithm>

#include "compiler/lower/function_lowerer.h"

namespace pfl::lowering {

void FunctionLowerer::prepare(const Expr& target) {
  if (const auto* fields = target.as<tree::Fields>()) {
    prepare(*fields->base);
  } else if (const auto* item = target.as<tree::Item>()) {
    prepare(*item->base);
    prepared_[&target] = lower_typed(*item->index);
  } else if (const auto* attribute = target.as<tree::Attribute>()) {
    prepared_[&target] = lower_typed(*attribute->object);
  } else if (const auto* property = target.as<tree::Property>()) {
    prepared_[&target] = lower_typed(*property->base);
  }
}

void FunctionLowerer::change(const Expr& target, Change how, const Changer& changer) {
  const Type* type = concrete(target.type);
  if (const auto* variable = target.as<tree::LocalRead>()) {
    const Value registers = variables_.at(variable->local).value;
    code_.assign(registers, changer(registers));
  } else if (const auto* fields = target.as<tree::Fields>()) {
    change(*fields->base, Change::Part, [&](Value whole) {
      const std::size_t offset = field_offset(concrete(fields->base->type), fields->indices[0]);
      std::ranges::copy(changer(slice(whole, offset, type->width())),
                        whole.begin() + static_cast<std::ptrdiff_t>(offset));
      return whole;
    });
  } else if (const auto* item = target.as<tree::Item>()) {
    change_entry(target, *item, how, changer);
  } else if (const auto* attribute = target.as<tree::Attribute>()) {
    const Typed object = prepared_.at(&target);
    const Typed index = attribute_index(*attribute, object, target.span);
    const Value old = how == Change::Replace ? Value{} : call_native("$attribute", {object, index}, type, target.span);
    call_native("$set_attribute", {object, index, {type, changer(old)}}, basic(TypeKind::Void), target.span);
  } else {
    change_property(target, *target.as<tree::Property>(), how, changer);
  }
}

Reg FunctionLowerer::change_item(Reg list, Reg index, const Type* item, const Span& span, const Changer& changer) {
  check_index(list, index, span);
  const Reg writable = compute(Op::MakeWritable, SlotKind::Ref, {list}, span);
  store_item(writable, index, changer(load_item(Op::TakeItem, writable, index, item)));
  return writable;
}

void FunctionLowerer::change_entry(const Expr& target, const tree::Item& form, Change how, const Changer& changer) {
  const Type* type = concrete(target.type);
  const Typed index = prepared_.at(&target);
  change(*form.base, Change::Part, [&](const Value& holder) -> Value {
    Typed base{concrete(form.base->type), holder};
    if (base.type->is(TypeKind::List)) return {change_item(holder[0], index.value[0], type, target.span, changer)};
    Value old;
    if (how != Change::Replace) {
      const Value both = call_native("$map_take", {base, index}, type, target.span);
      base.value = {both[0]};
      old = slice(both, 1, type->width());
    }
    return call_native("$map_put", {base, index, {type, changer(old)}}, basic(TypeKind::Void), target.span);
  });
}

void FunctionLowerer::change_property(const Expr& target, const tree::Property& form, Change how,
                                      const Changer& changer) {
  const Type* type = concrete(target.type);
  const Type* nothing = basic(TypeKind::Void);
  const Typed base = prepared_.at(&target);
  if (how == Change::Replace || !form.each_getter) {
    const Value old = how == Change::Replace ? Value{} : call_native(*form.getter->builtin, {base}, type, target.span);
    call_native(*form.setter->builtin, {base, {type, changer(old)}}, nothing, target.span);
    return;
  }

  // Backwards, so that what a function with a `var` parameter returns is for the first.
  Typed list{concrete(form.each_getter->result)};
  list.value = call_native(*form.each_getter->builtin, {base}, list.type, target.span);
  const Reg index = compute(Op::Length, SlotKind::Int, list.value);
  const ir::Label again = code_.new_label();
  const ir::Label done = code_.new_label();
  code_.start(again);
  code_.assign({index}, {compute(Op::AddWrapping, SlotKind::Int, {index, code_.integer(-1)})});
  code_.assign(list.value, {change_item(list.value[0], index, type, target.span, [&](const Value& item) {
                 each_item_ = item;
                 return changer(item);
               })});
  code_.branch(compare(ast::Operator::Equal, index, code_.integer(0)), done, again);
  code_.start(done);
  call_native(*form.each_setter->builtin, {base, list}, nothing, target.span);
}

Value FunctionLowerer::lower(const Expr&, const tree::Let& form) {
  bind(form.local, lower(*form.value));
  return {};
}

Value FunctionLowerer::lower(const Expr&, const tree::Assign& form) {
  prepare(*form.place);
  const Value once = form.each ? Value{} : lower(*form.value);
  change(*form.place, Change::Replace, [&](const Value&) {
    if (!form.each) return Value(once);
    bind(form.each, each_item_);
    return lower(*form.value);
  });
  return {};
}

Value FunctionLowerer::lower(const Expr& expr, const tree::Update& form) {
  prepare(*form.place);
  if (!form.each) lower(expr, form.operand);
  change(*form.place, Change::Update, [&](const Value& old) {
    if (form.each) {
      bind(form.each, each_item_);
      lower(expr, form.operand);
    }
    variables_[form.old] = {old, false};
    return lower(*form.value);
  });
  return {};
}

}  // namespace pfl::lowering
