// Branches, loops and jumps, and the random streams that follow them.
#include "compiler/lower/function_lowerer.h"
#include "runtime/base/hash.h"
#include "runtime/scene/scene.h"

namespace pfl::lowering {

using ir::Label;
using Streams = tree::ForEach::Streams;

void FunctionLowerer::branch_on(const Expr& condition, Label yes, Label no) {
  if (const auto* negation = condition.as<tree::Unary>()) {
    branch_on(*negation->operand, no, yes);
  } else if (const auto* choice = condition.as<tree::If>()) {
    // Such as `a and b`, whose value need never exist.
    const Label then = code_.new_label();
    const Label otherwise = code_.new_label();
    open_choice(*choice, then, otherwise);
    branch_on(*choice->then, yes, no);
    code_.start(otherwise);
    branch_on(*choice->otherwise, yes, no);
  } else {
    code_.branch(lower(condition)[0], yes, no);
  }
}

void FunctionLowerer::open_choice(const tree::If& form, Label yes, Label no) {
  if (!form.binding) {
    branch_on(*form.condition, yes, no);
    code_.start(yes);
    return;
  }
  const Value optional = lower(*form.condition);
  code_.branch(optional[0], yes, no);
  code_.start(yes);
  bind(form.binding, slice(optional, 1, optional.size() - 1));
}

Value FunctionLowerer::lower(const Expr& expr, const tree::If& form) {
  const Value result = code_.fresh(concrete(expr.type)->slots);
  const auto lower_side = [&](const Expr& side) {
    const Value value = lower(side);
    if (!result.empty()) code_.assign(result, value);
  };
  const Label then = code_.new_label();
  const Label end = code_.new_label();
  const Label otherwise = form.otherwise ? code_.new_label() : end;
  open_choice(form, then, otherwise);
  lower_side(*form.then);
  if (form.otherwise) {
    code_.jump(end);
    code_.start(otherwise);
    lower_side(*form.otherwise);
  }
  code_.start(end);
  return result;
}

Value FunctionLowerer::lower(const Expr&, const tree::Block& form) {
  for (const tree::ExprPtr& statement : form.statements) lower(*statement);
  return form.value ? lower(*form.value) : Value{};
}

Value FunctionLowerer::lower(const Expr& expr, const tree::While& form) {
  const Label test = code_.new_label();
  const Label body = code_.new_label();
  const Loop loop{code_.new_label(), code_.new_label()};
  code_.start(test);
  branch_on(*form.condition, body, loop.exit);
  code_.start(body);
  loops_.push_back(loop);
  lower(*form.body);
  loops_.pop_back();
  code_.start(loop.next);
  code_.loop(test, place(expr.span));
  code_.start(loop.exit);
  return {};
}

void FunctionLowerer::count(Reg low, Reg high, bool includes_high, const Span& span,
                            const std::function<void(Reg)>& body) {
  const Reg counter = code_.copy({low})[0];
  const Label start = code_.new_label();
  const Label step = code_.new_label();
  const Loop loop{code_.new_label(), code_.new_label()};
  // The counter is compared before it grows, so that it cannot pass the largest int.
  const Reg last = includes_high ? high : compute(Op::AddWrapping, SlotKind::Int, {high, code_.integer(-1)});
  code_.branch(compare(includes_high ? ast::Operator::LessOrEqual : ast::Operator::Less, counter, high), start,
               loop.exit);
  code_.start(start);
  loops_.push_back(loop);
  body(counter);
  loops_.pop_back();
  code_.start(loop.next);
  code_.branch(compare(ast::Operator::Less, counter, last), step, loop.exit);
  code_.start(step);
  code_.assign({counter}, {compute(Op::AddWrapping, SlotKind::Int, {counter, code_.integer(1)})});
  code_.loop(start, place(span));
  code_.start(loop.exit);
}

Value FunctionLowerer::lower(const Expr& expr, const tree::ForRange& form) {
  const Reg low = lower(*form.low)[0];
  const Reg high = lower(*form.high)[0];
  count(low, high, form.includes_high, expr.span, [&](Reg counter) {
    bind(form.counter, {counter});
    lower(*form.body);
  });
  return {};
}

Value FunctionLowerer::lower(const Expr& expr, const tree::ForEach& form) {
  const Reg list = lower(*form.list)[0];
  if (form.streams != Streams::None)
    enter_stream(form.stream_name, form.target ? variables_.at(form.target).value[0] : code_.integer(Scene::root),
                 expr.span);
  count(code_.integer(0), compute(Op::Length, SlotKind::Int, {list}), false, expr.span, [&](Reg index) {
    Typed item{concrete(form.item->type)};
    item.value = load_item(Op::LoadItem, list, index, item.type);
    if (form.streams == Streams::ForEachObject) call_native("$revisit", {item}, basic(TypeKind::Void), expr.span);
    if (form.streams == Streams::ForEachMatch) {
      const Label is_there = code_.new_label();
      code_.branch(call_native("$visit", {item}, basic(TypeKind::Bool), expr.span)[0], is_there, loops_.back().next);
      code_.start(is_there);
    }
    if (form.index) bind(form.index, {index});
    bind(form.item, item.value);
    lower(*form.body);
  });
  if (form.streams != Streams::None) leave_stream(expr.span);
  return {};
}

Value FunctionLowerer::lower(const Expr& expr, const tree::Jump& form) {
  if (form.kind == ast::Jump::Kind::Return) {
    leave_function(form.value ? lower(*form.value) : Value{}, expr.span);
  } else {
    code_.jump(form.kind == ast::Jump::Kind::Break ? loops_.back().exit : loops_.back().next);
  }
  return {};
}

void FunctionLowerer::enter_stream(const std::string& name, Reg target, const Span& span) {
  call_native("$enter",
              {{basic(TypeKind::Int), {code_.integer(static_cast<std::int64_t>(hash_text(name)))}},
               {concrete(program_.types.any_object()), {target}}},
              basic(TypeKind::Void), span);
  ++open_streams_;
}

void FunctionLowerer::leave_stream(const Span& span) {
  call_native("$leave", {}, basic(TypeKind::Void), span);
  --open_streams_;
}

}  // namespace pfl::lowering
