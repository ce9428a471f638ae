// The steps of a successor that are a name: a symbol, a generator or an operation.
#include <algorithm>
#include <ranges>

#include "compiler/check/call_resolver.h"
#include "compiler/check/generators/grammar_checker.h"
#include "runtime/base/text.h"

namespace pfl::checker {
namespace {

using enum TypeKind;

/// A bare name stands for a case, if an operation has an enum with such a case in that place.
ExprPtr as_bare_case(const ast::Argument& argument, std::size_t place, const std::vector<Candidate>& candidates) {
  const auto* reference = argument.value->as<ast::Reference>();
  for (const Candidate& candidate : candidates) {
    for (std::size_t i = 0; reference && i < candidate.function->parameters.size(); ++i) {
      const tree::Local& parameter = *candidate.function->parameters[i].local;
      if (argument.name ? parameter.name != argument.name->text : i != place) continue;
      const Type* type = parameter.type->without_optional();
      if (const auto found = std::ranges::find(type->cases, reference->name); found != type->cases.end())
        return tree::make(type, argument.value->span, tree::Literal{std::int64_t{found - type->cases.begin()}});
    }
  }
  return nullptr;
}

/// What CGA calls things.
std::string_view usual_operation(std::string_view foreign) {
  static const std::map<std::string_view, std::string_view> names = {{"t", "translate"},
                                                                     {"r", "rotate"},
                                                                     {"s", "size"},
                                                                     {"i", "insert"},
                                                                     {"NIL", "nil"},
                                                                     {"roofHip", "roof_hip"},
                                                                     {"roofGable", "roof_gable"},
                                                                     {"roofShed", "roof_shed"},
                                                                     {"roofPyramid", "roof_pyramid"}};
  const auto found = names.find(foreign);
  return found == names.end() ? "" : found->second;
}

}  // namespace

bool GrammarChecker::check_named(const ast::Step& step, Statements& statements) {
  const std::string& name = step.name.text;
  const Lookup lookup{&module_, step.module ? Symbols::find_alias(module_, step.module->text) : nullptr};
  if (step.module && !lookup.inside) {
    error(step.module->span, fmt::format("nothing is imported as `{}`", step.module->text));
    return false;
  }
  if (step.module) session_.note(*step.module, lookup.inside);
  offer(step.name.span, Sight::Wanted::Step, std::views::keys(predecessors_), lookup.inside);
  if (!step.module && predecessors_.contains(name)) {
    session_.note(step.name, SymbolOf{&function_});
    check_symbol(step, find_class(lookup, step.name), statements);
  } else if (!step.module && name == "nil" && !step.has_parentheses) {
    return false;
  } else if (!step.module && name == "set") {
    check_set(step, statements);
    return true;
  } else if (is_hand_over(step, lookup)) {
    statements.push_back(
        perform("$hand_over", step.span, check_hand_over(lookup, step.name, step.arguments, step.span)));
  } else if (const ClassInfo* made_class = find_class(lookup, step.name)) {
    check_symbol(step, made_class, statements);
  } else if (const std::vector<Candidate> operations = find_operations(lookup, name); !operations.empty()) {
    statements.push_back(check_operation(step, operations));
    return true;
  } else {
    report_unknown(step, lookup);
    for (const ast::Argument& argument : step.arguments) look_into(*argument.value);
  }
  return false;
}

const ClassInfo* GrammarChecker::find_class(const Lookup& lookup, const ast::Name& name) {
  const Type* type = session_.symbols.find_type(lookup, name);
  return type && type->is(Object) ? type->classes[0] : nullptr;
}

bool GrammarChecker::is_hand_over(const ast::Step& step, const Lookup& lookup) {
  if (!names_generator(lookup, step.name.text)) return false;
  const std::string& name = step.name.text;
  const ClassInfo* made_class = step.module ? nullptr : find_class(lookup, step.name);
  if (!made_class || std::ranges::any_of(step.arguments, [](const ast::Argument& one) { return !one.name; }))
    return true;
  // In `grammar Tower() { Start -> extrude(9) Tower; }`, it is the class that is meant.
  if (name == function_.name && !step.has_parentheses) return false;
  // And a class shadows a generator that is declared further away.
  const auto own = module_.symbols.find(name);
  const bool is_own = own != module_.symbols.end() && own->second.type;
  const int distance = is_own ? 0 : made_class->saved_name.starts_with("std.") ? 2 : 1;
  const std::vector<Candidate> generators = session_.symbols.find_functions(lookup, name);
  return find_local(name) || generators.empty() || generators[0].distance <= distance;
}

std::optional<SymbolId> GrammarChecker::find_symbol(const ast::Step& step, const ClassInfo* made_class,
                                                    std::size_t arity) {
  const std::string& name = step.name.text;
  if (const auto declared = step.module ? std::nullopt : find_declared(name, arity)) return declared;
  if (made_class && arity == 0) {
    const SymbolId id = symbol_id({step.module ? step.module->text + "." + name : name}, {});
    table_.symbols[id].made_class = made_class;
    return id;
  }
  const auto known = step.module ? predecessors_.end() : predecessors_.find(name);
  error(step.span, fmt::format("no production of `{}` has {}", name, counted(arity, "parameter")),
        known != predecessors_.end() ? fmt::format("there is one with {}", *known->second.begin())
                                     : fmt::format("an attribute is set by its name, as in `{}(age = 5)`", name));
  return std::nullopt;
}

void GrammarChecker::check_symbol(const ast::Step& step, const ClassInfo* made_class, Statements& statements) {
  if (made_class) session_.note(step.name, types_.object({made_class}));
  std::vector<const ast::Node*> nodes;
  for (const ast::Argument& argument : step.arguments)
    if (!argument.name) nodes.push_back(argument.value.get());
  const std::optional<SymbolId> symbol = find_symbol(step, made_class, nodes.size());
  if (!symbol) {
    for (const ast::Argument& argument : step.arguments) look_into(*argument.value);
    return;
  }
  named_symbols_.push_back(*symbol);

  // An argument may itself derive something, so all are evaluated before the first is passed on.
  Statements passing;
  for (ExprPtr& value : check_parameters(step.name, symbol, nodes))
    passing.push_back(perform("$argument", step.span, read(hold(std::move(value), statements), step.span)));
  for (const ast::Argument& argument : step.arguments)
    if (argument.name) passing.push_back(check_object_attribute(step.name.text, made_class, argument, statements));
  std::ranges::move(passing, std::back_inserter(statements));
  statements.push_back(perform("$symbol", step.span, integer(*symbol, step.span)));
}

ExprPtr GrammarChecker::check_object_attribute(std::string_view symbol, const ClassInfo* made_class,
                                               const ast::Argument& argument, Statements& statements) {
  const ast::Name& name = argument.name.value();
  if (!made_class)
    return error(name.span, fmt::format("`{}` is no class, so it has no attribute `{}`", symbol, name.text),
                 "give the parameters of a symbol in order, without names");
  const auto value_of = [&](const Type* type) {
    ExprPtr value = check_as(*argument.value, type);
    value->type = type;
    return read(hold(std::move(value), statements), name.span);
  };
  if (name.text == "name") return perform("$object_name", name.span, value_of(basic(String)));
  if (const AttributeInfo* attribute = made_class->find_attribute(name.text)) {
    session_.note(name, attribute);
    return perform("$object_attribute", name.span, integer(attribute->index, name.span), value_of(attribute->type));
  }
  std::vector<std::string> names = {"name"};
  std::ranges::move(made_class->attribute_names(), std::back_inserter(names));
  const std::string hint = suggest(name.text, names);
  return error(name.span, fmt::format("`{}` has no attribute `{}`", made_class->name, name.text),
               hint.empty() ? "it has " + list_in_words(names, "and") : hint);
}

void GrammarChecker::check_class_arguments(Statements& statements) {
  if (syntax_.class_arguments.empty() || !table_.made_class) return;
  Statements passing;
  for (const ast::Argument& argument : syntax_.class_arguments) {
    passing.push_back(argument.name
                          ? check_object_attribute(table_.made_class->name, table_.made_class, argument, statements)
                          : error(argument.value->span, "an attribute is set by its name",
                                  fmt::format("write it as in `{}(age = 5)`", table_.made_class->name)));
  }
  std::ranges::move(passing, std::back_inserter(statements));
  statements.push_back(perform("$own_object", function_.span));
}

void GrammarChecker::check_set(const ast::Step& step, Statements& statements) {
  if (step.arguments.empty()) error(step.span, "`set` sets nothing", "write `set(name = value)`");
  for (const ast::Argument& argument : step.arguments) {
    offer(argument.name ? argument.name->span : argument.value->span, Sight::Wanted::ShapeAttribute,
          std::views::keys(attributes_));
    if (!argument.name) {
      error(argument.value->span, "`set` needs the name of an attribute", "write `set(name = value)`");
      return;
    }
    const auto& [name, span] = *argument.name;
    if (const auto found = attributes_.find(name); found != attributes_.end()) {
      const auto& [type, id] = found->second;
      // Another grammar may be the one that reads it.
      find_local(name)->is_used = true;
      session_.note(*argument.name, find_local(name));
      ExprPtr value = check_as(*argument.value, type);
      value->type = type;
      statements.push_back(perform("$set_shape_attribute", span, integer(id, span), std::move(value)));
      continue;
    }
    std::vector<std::string> names;
    std::ranges::copy(std::views::keys(attributes_), std::back_inserter(names));
    const std::string hint = suggest(name, names);
    error(span, fmt::format("`{}` has no attribute `{}`", function_.name, name),
          hint.empty() ? fmt::format("declare it, as in `attribute {} = …;`", name) : hint);
  }
}

std::vector<Candidate> GrammarChecker::find_operations(const Lookup& lookup, std::string_view name) {
  std::vector<Candidate> candidates = session_.symbols.find_functions(lookup, name);
  std::erase_if(candidates, [scope = session_.symbols.builtin_type("Scope")](const Candidate& one) {
    const tree::Function& function = *one.function;
    return function.parameters.empty() || function.parameters[0].local->type != scope || function.changes_first;
  });
  return candidates;
}

ExprPtr GrammarChecker::check_operation(const ast::Step& step, const std::vector<Candidate>& candidates) {
  std::vector<Argument> arguments;
  arguments.push_back({nullptr, step.name.span, nullptr,
                       tree::make(candidates[0].function->parameters[0].local->type, step.name.span, tree::Literal{})});
  for (const ast::Argument& one : step.arguments) {
    ExprPtr bare_case = as_bare_case(one, arguments.size(), candidates);
    if (bare_case) session_.note({one.value->as<ast::Reference>()->name, one.value->span}, MemberOf{bare_case->type});
    arguments.push_back({one.name ? &*one.name : nullptr, one.value->span, one.value.get(), std::move(bare_case)});
  }
  ExprPtr checked = CallResolver(checker_, step.name, std::move(arguments), step.span, nullptr).resolve(candidates);
  if (checked->type->is(Void) || checked->type->is(Invalid) || checked->type->is(Never)) return checked;
  return error(step.span, fmt::format("`{}` gives a value, so it is no operation", step.name.text),
               fmt::format("use it in a condition or an argument, as `scope.{}(…)`", step.name.text));
}

void GrammarChecker::report_unknown(const ast::Step& step, const Lookup& lookup) {
  const std::string& name = step.name.text;
  for (const Symbols::Wanted wanted : {Symbols::Wanted::Function, Symbols::Wanted::Type})
    if (session_.symbols.report_private(lookup, step.name, wanted)) return;
  const bool is_lower_case = name[0] >= 'a' && name[0] <= 'z';
  std::vector<std::string> names;
  std::ranges::copy(std::views::keys(predecessors_), std::back_inserter(names));
  for (std::string& known : session_.symbols.visible_names(lookup, Symbols::Wanted::Function))
    if (!find_operations(lookup, known).empty() || names_generator(lookup, known) || known[0] < 'a')
      names.push_back(std::move(known));
  if (!is_lower_case)
    std::ranges::move(session_.symbols.visible_names(lookup, Symbols::Wanted::Type), std::back_inserter(names));
  std::erase(names, name);
  std::string hint = session_.symbols.hint_at_import(lookup, name);
  if (hint.empty())
    hint = usual_operation(name).empty() ? suggest(name, names) : fmt::format("write `{}`", usual_operation(name));
  if (hint.empty())
    hint = is_lower_case ? "an operation is a function whose first parameter is a `Scope`"
                         : fmt::format("give it a production, or declare it with `class {} {{}}`", name);
  error(step.name.span,
        is_lower_case ? fmt::format("`{}` is no operation or predecessor", name)
                      : fmt::format("`{}` is no class, generator or predecessor", name),
        hint);
}

}  // namespace pfl::checker
