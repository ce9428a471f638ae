// Calls and closures.
#include <algorithm>
#include <array>

#include "compiler/lower/function_lowerer.h"
#include "runtime/value/conversion.h"

namespace pfl::lowering {
namespace {

/// The checker gives these the number of an attribute as a plain literal.
bool starts_with_index(const Builtin& builtin) {
  constexpr std::array<std::string_view, 4> names = {"$object_attribute", "$shape_attribute", "$has_shape_attribute",
                                                     "$set_shape_attribute"};
  return std::ranges::count(names, builtin.name()) > 0;
}

}  // namespace

Value FunctionLowerer::call_native(const Builtin& builtin, const std::vector<Typed>& arguments, const Type* result,
                                   const Span& span, bool blames_caller) {
  if (has_any(builtin.effects, Effects::ChangesScene) && builtin.name() != "$at" && builtin.name() != "$enter")
    tell_line(span);
  ir::Instruction instruction{
      .op = Op::CallNative, .extra = builtin.changes_first, .place = place(span, blames_caller)};
  NativeCall call{builtin.name(), builtin.needs_run, builtin.effects, {}, result, span.file};
  for (const Typed& argument : arguments) {
    call.parameters.push_back(argument.type);
    const Type* given = argument.type->without_optional();
    if (given->is(TypeKind::Function)) program_.note_call_of(given, builtin.takes_batches);
    append(instruction.operands, argument.value);
  }
  if (starts_with_index(builtin))
    instruction.operands[0] = code_.index(code_.constant_in(instruction.operands[0]).value());
  instruction.index = program_.native_index(builtin, std::move(call));
  if (builtin.changes_first) instruction.results = code_.fresh(arguments[0].type->slots);
  append(instruction.results, code_.fresh(result->slots));
  code_.emit(instruction);
  return instruction.results;
}

Value FunctionLowerer::call_native(std::string_view name, const std::vector<Typed>& arguments, const Type* result,
                                   const Span& span) {
  return call_native(program_.builtin(name), arguments, result, span);
}

Value FunctionLowerer::call_function(const Instance& callee, std::span<const Typed> arguments, const Type* result,
                                     const Span& span) {
  tell_line(span);
  ir::Instruction instruction{.op = Op::Call, .index = program_.function_id(callee), .place = place(span)};
  for (const Typed& argument : arguments) append(instruction.operands, argument.value);
  if (callee.function->changes_first) instruction.results = code_.fresh(arguments[0].type->slots);
  append(instruction.results, code_.fresh(result->slots));
  code_.emit(instruction);
  return instruction.results;
}

void FunctionLowerer::tell_line(const Span& span) {
  // Any other function may be called by a constant or a painter, which have no history.
  const bool acts = &function_ == program_.script_statements || function_.kind == tree::Function::Kind::Filter;
  if (!program_.tells_lines || !acts || instance_.literal || !span.file || span.file->kind() == SourceKind::Library)
    return;
  const Reg line = code_.integer(static_cast<std::int64_t>(span.file->line_of(span.begin)));
  call_native("$at", {{basic(TypeKind::Int), {line}}}, basic(TypeKind::Void), span);
}

void FunctionLowerer::tell_call(const tree::Function& filter, std::span<const Typed> arguments, const Span& span) {
  const auto text = [this](const std::string& name) {
    const Type* type = basic(TypeKind::String);
    return Typed{type, load_globals(program_.preset({name}), type)};
  };
  call_native("$calls", {text(filter.name)}, basic(TypeKind::Void), span);
  for (std::size_t i = 0; i < arguments.size(); ++i)
    if (!find_unstorable(arguments[i].type) && !holds_objects(arguments[i].type))
      call_native("$passes", {text(filter.parameters[i].local->name), arguments[i]}, basic(TypeKind::Void), span);
}

Value FunctionLowerer::invoke(const Expr& expr, const tree::Call& form, std::vector<Typed> arguments) {
  const tree::Function& callee = *form.function;
  const Type* result = concrete(expr.type);
  if (callee.kind == tree::Function::Kind::Constructor) {
    Value fields;
    for (const Typed& argument : arguments) append(fields, argument.value);
    return fields;
  }
  if (callee.builtin && callee.builtin->function)
    return call_native(*callee.builtin, arguments, result, expr.span, form.blames_caller);
  if (callee.builtin) return intrinsic(callee.builtin->intrinsic, arguments, result, expr.span);

  Instance instance{&callee, form.type_arguments};
  for (const Type*& type : instance.type_arguments) type = concrete(type);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].type) continue;
    const tree::Function* default_value = callee.parameters[i].default_value;
    const Type* type = TypeTable::lay_out(program_.types.substitute(default_value->result, instance.type_arguments));
    arguments[i] = {
        type, call_function({default_value, instance.type_arguments}, std::span(arguments).first(i), type, expr.span)};
  }
  if (callee.kind == tree::Function::Kind::Filter && &function_ == program_.script_statements)
    tell_call(callee, arguments, expr.span);
  return call_function(instance, arguments, result, expr.span);
}

Value FunctionLowerer::lower(const Expr& expr, const tree::Call& form) {
  if (const std::optional<Color> color = literal_color(form))
    return {code_.real(color->r), code_.real(color->g), code_.real(color->b), code_.real(color->a)};
  std::vector<Typed> arguments(form.function->parameters.size());
  const Expr* changed = nullptr;
  for (const auto& [parameter, value] : form.arguments) {
    if (parameter == 0 && form.function->changes_first) {
      changed = value.get();
      prepare(*changed);
    } else {
      arguments[parameter] = lower_typed(*value);
    }
  }
  if (!changed) return invoke(expr, form, std::move(arguments));

  Value result;
  change(*changed, Change::Update, [&](const Value& old) {
    arguments[0] = {concrete(changed->type), old};
    const Value both = invoke(expr, form, arguments);
    result = slice(both, old.size(), both.size() - old.size());
    return slice(both, 0, old.size());
  });
  return result;
}

Value FunctionLowerer::lower(const Expr& expr, const tree::CallValue& form) {
  program_.note_call_of(concrete(form.callee->type), false);
  Value operands = lower(*form.callee);
  for (const tree::ExprPtr& argument : form.arguments) append(operands, lower(*argument));
  Value results = code_.fresh(concrete(expr.type)->slots);
  tell_line(expr.span);
  code_.emit({.op = Op::CallClosure, .results = results, .operands = std::move(operands), .place = place(expr.span)});
  return results;
}

Value FunctionLowerer::lower(const Expr& expr, const tree::MakeClosure& form) {
  Type& layout = program_.types.declare(TypeKind::Struct, "captures");
  Value captures;
  for (const tree::Local* local : form.function->captures) {
    layout.fields.push_back({local->name, concrete(local->type)});
    append(captures, variables_.at(local).value);
  }
  const ir::FunctionId function = program_.function_id({form.function, instance_.type_arguments});
  program_.note_closure(function, concrete(expr.type));
  const Reg closure =
      code_.emit(SlotKind::Ref, {Op::NewClosure, {}, {}, function, program_.type_index(&layout), place(expr.span)});
  for (std::uint32_t i = 0; i < captures.size(); ++i) code_.emit({Op::StoreCapture, {}, {closure, captures[i]}, i});
  return {closure};
}

Value FunctionLowerer::lower(const Expr& expr, const std::unique_ptr<tree::MakeGenerator>& form) {
  for (const tree::Function* rule : form->rules) rules_.push_back(program_.function_id({rule}));
  GeneratorTable table = form->table;
  const auto link = [&](RuleCode& code) {
    if (code) code = rules_[*code];
  };
  const auto link_production = [&](Production& production) {
    link(production.guard);
    link(production.body);
    production.place = place(form->places[production.place]);
  };
  link(table.settings);
  link_production(table.axiom);
  std::ranges::for_each(table.productions, link_production);
  for (SymbolInfo& symbol : table.symbols) {
    for (const Type* parameter : symbol.parameters) {
      for (const std::uint32_t offset : concrete(parameter)->ref_offsets)
        symbol.ref_offsets.push_back(symbol.width + offset);
      symbol.width += static_cast<std::uint32_t>(parameter->width());
    }
  }
  const std::uint32_t index = program_.add_generator(std::move(table), program_.function_id({form->rules[0]}));
  return {code_.index(index), lower(expr, tree::MakeClosure{form->rules[0]})[0]};
}

}  // namespace pfl::lowering
