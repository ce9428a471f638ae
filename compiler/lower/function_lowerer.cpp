#include "compiler/lower/function_lowerer.h"

#include <algorithm>
#include <array>

namespace pfl::lowering {
namespace {

/// Their functions run once for each room, lot or road, and spend their time in the solver or in cutting polygons.
bool is_book_of_recipes(std::string_view module) {
  constexpr auto modules =
      std::to_array<std::string_view>({"std.furnishing", "std.development", "std.lots", "std.zoning", "std.roads"});
  return std::ranges::count(modules, module) > 0;
}

}  // namespace

using Kind = tree::Function::Kind;

FunctionLowerer::FunctionLowerer(ProgramLowerer& program, const Instance& instance)
    : program_(program), instance_(instance), function_(*instance.function), code_(start_function()) {}

ir::Builder FunctionLowerer::start_function() {
  if (instance_.literal) return {"literal", {}, concrete(instance_.literal->type)->slots};
  std::vector<SlotKind> parameters;
  if (function_.takes_closure()) parameters.push_back(SlotKind::Ref);
  for (const auto& parameter : function_.parameters) append(parameters, concrete(parameter.local->type)->slots);
  std::vector<SlotKind> results;
  if (function_.changes_first) results = concrete(function_.parameters[0].local->type)->slots;
  append(results, concrete(function_.result)->slots);
  return {function_.name.empty() ? "main" : function_.name, parameters, std::move(results)};
}

ir::Function FunctionLowerer::run() {
  if (instance_.literal) {
    code_.leave(lower(*instance_.literal));
    return code_.finish();
  }
  Reg next = function_.takes_closure() ? 1 : 0;
  for (const auto& parameter : function_.parameters) {
    Value value(concrete(parameter.local->type)->width());
    for (Reg& reg : value) reg = next++;
    variables_[parameter.local] = {value, parameter.local->role == tree::Local::Role::VarParameter};
  }
  for (std::uint32_t offset = 0; const tree::Local* captured : function_.captures) {
    Value value;
    for (const SlotKind kind : concrete(captured->type)->slots)
      value.push_back(code_.emit(kind, {Op::LoadCapture, {}, {0}, offset++}));
    variables_[captured] = {value, false};
  }

  if (function_.kind == Kind::Filter)
    enter_stream(function_.name, variables_.at(function_.parameters[0].local).value[0], function_.span);
  Value result = lower(*function_.body);
  if (function_.result->is(TypeKind::Void)) {
    leave_function({}, function_.span);
  } else if (!function_.body->type->is(TypeKind::Never)) {
    leave_function(std::move(result), function_.span);
  }
  ir::Function lowered = code_.finish();
  lowered.is_rule = function_.kind == Kind::Rule;
  const Type* made = function_.result->is(TypeKind::List) ? function_.result->item() : function_.result;
  const auto* file = function_.span.file;
  lowered.is_recipe = file && file->kind() == SourceKind::Library &&
                      ((made->is(TypeKind::Opaque) && made->name == "Asset") || is_book_of_recipes(file->name()));
  lowered.rules = std::move(rules_);
  return lowered;
}

void FunctionLowerer::leave_function(Value result, const Span& span) {
  for (std::size_t i = 0; i < open_streams_; ++i) call_native("$leave", {}, basic(TypeKind::Void), span);
  if (function_.changes_first) {
    const Value& changed = variables_.at(function_.parameters[0].local).value;
    result.insert(result.begin(), changed.begin(), changed.end());
  }
  code_.leave(std::move(result));
}

const Type* FunctionLowerer::concrete(const Type* type) const {
  return TypeTable::lay_out(program_.types.substitute(type, instance_.type_arguments));
}

std::uint32_t FunctionLowerer::place(const Span& span, bool blames_caller) {
  return program_.add_place({span, function_.name, blames_caller});
}

Value FunctionLowerer::lower(const Expr& expr) {
  Value value = std::visit([&](const auto& form) { return lower(expr, form); }, expr.form);
  if (expr.type->is(TypeKind::Never)) code_.unreachable();
  return value;
}

void FunctionLowerer::bind(const tree::Local* local, const Value& value) {
  // The checker's temporaries may be assigned too.
  const bool can_change = local->role == tree::Local::Role::Var || local->role == tree::Local::Role::Temporary;
  variables_[local] = {can_change ? code_.copy(value) : value, can_change};
}

Reg FunctionLowerer::compute(Op op, SlotKind kind, Value operands, const Span& span) {
  return code_.emit(kind,
                    {.op = op, .operands = std::move(operands), .place = ir::info(op).can_fail ? place(span) : 0});
}

}  // namespace pfl::lowering
