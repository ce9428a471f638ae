// A grammar's attributes and productions, and the steps that hold other steps.
#include <algorithm>
#include <array>
#include <ranges>

#include "compiler/check/generators/grammar_checker.h"
#include "runtime/base/text.h"
#include "runtime/geometry/form.h"

namespace pfl::checker {
namespace {

using enum TypeKind;

ast::Name predecessor_of(const ast::Production& syntax) {
  return {std::string(syntax.predecessor[0].span.text()), syntax.predecessor[0].span};
}

}  // namespace

ExprPtr check_shape_grammar(BodyChecker& checker, tree::Function& function) {
  return GrammarChecker(checker, function).run();
}

ExprPtr GrammarChecker::run() {
  declare_token("split", "Turn", 0);
  declare_token("comp", "Turn", 1);
  declare_predecessors();
  table_.axiom.predecessor = symbol_id({"$axiom"}, {});
  table_.axiom.place = add_place(function_.span);
  table_.axiom.body = add_rule(function_.name, {}, [&] { return check_start(); });
  const std::vector<SymbolId> start = std::exchange(named_symbols_, {});
  for (const ast::Production& syntax : syntax_.productions) check_production(syntax);
  return finish(start);
}

void GrammarChecker::declare_predecessors() {
  for (const ast::Production& syntax : syntax_.productions) {
    const ast::Name name = predecessor_of(syntax);
    declare_pattern(name, syntax.predecessor[0].parameters);
    session_.note(name, SymbolOf{&function_});
    predecessors_[name.text].insert(syntax.predecessor[0].parameters.size());
  }
  close_patterns();
}

ExprPtr GrammarChecker::check_start() {
  Statements statements;
  for (const ast::Field& field : syntax_.attributes) statements.push_back(check_attribute(field));
  check_class_arguments(statements);
  if (const ast::Setting* axiom = find_setting("axiom")) {
    table_.axiom.place = add_place(axiom->name.span);
    statements.push_back(check_successor(axiom->steps));
  } else if (syntax_.productions.empty()) {
    error(function_.span, fmt::format("`{}` has no production", function_.name),
          "add one, as in `Start -> extrude(3) Building;`");
  } else if (const ast::Name first = predecessor_of(syntax_.productions[0]);
             !syntax_.productions[0].predecessor[0].parameters.empty()) {
    error(first.span, "the first production starts the grammar, so it cannot have parameters",
          fmt::format("give them in an axiom, as in `axiom {}(…);`", first.text));
  } else if (!first.text.empty()) {
    check_named({.span = first.span, .name = first}, statements);
  }
  return sequence(function_.span, std::move(statements));
}

ExprPtr GrammarChecker::check_attribute(const ast::Field& field) {
  const ast::Name& name = field.name;
  if (const tree::Local* other = find_local(name.text); other && other->span.file)
    error(name.span, fmt::format("`{}` is declared twice", name.text), "rename one of them");
  const Type* stated = field.type ? resolve(*field.type) : nullptr;
  ExprPtr value = stated ? check_as(*field.default_value, stated) : check_value(*field.default_value);
  const Type* type = value->type = stated ? stated : type_for_variable(name, value->type);
  auto& ids = session_.shape_attribute_ids;
  const std::int64_t id = ids.try_emplace({name.text, type}, std::ssize(ids)).first->second;
  attributes_[name.text] = {type, id};
  declare_reading(name, type, [this, type, id](const Span& span) {
    return call("$shape_attribute", type, span, integer(id, span));
  });
  // One grammar may declare it only to pass it down to another.
  tree::Local* local = find_local(name.text);
  if (const auto [first, is_new] = session_.first_shape_attributes.try_emplace(id, local); !is_new) {
    first->second->is_used = local->is_used = true;
    session_.note(name, first->second);
  }
  const Span& span = name.span;
  return tree::make(basic(Void), span,
                    tree::If{call("$has_shape_attribute", basic(Bool), span, integer(id, span)), sequence(span, {}),
                             perform("$set_shape_attribute", span, integer(id, span), std::move(value))});
}

void GrammarChecker::check_production(const ast::Production& syntax) {
  const ast::Name name = predecessor_of(syntax);
  const std::span<const ast::Parameter> parameters = syntax.predecessor[0].parameters;
  const std::array bound = {Bound{find_declared(name.text, parameters.size()).value_or(0), parameters}};
  SymbolInfo& symbol = table_.symbols[bound[0].symbol];
  if (!symbol.productions.empty() && symbol.priority != syntax.priority)
    error(name.span, fmt::format("an earlier production of `{}` has priority {}", name.text, symbol.priority),
          "all the productions of a symbol have one priority; put them together");
  symbol.priority = syntax.priority;
  offer(name.span, Sight::Wanted::Symbol, std::views::keys(predecessors_));
  symbol.made_class = find_class({&module_}, name);
  if (symbol.made_class) session_.note(name, types_.object({symbol.made_class}));

  Production production = start_production(syntax, name, bound);
  production.predecessor = bound[0].symbol;
  production.body = add_rule(name.text, bound, [&] { return check_successor(syntax.steps); });
  add_production(std::move(production), {&syntax, std::exchange(named_symbols_, {})});
}

ExprPtr GrammarChecker::check_successor(std::span<const ast::Step> steps) {
  Statements statements;
  bool ends_in_operation = false;
  for (const ast::Step& step : steps) {
    ends_in_operation = false;
    switch (step.kind) {
      case ast::Step::Kind::Named: ends_in_operation = check_named(step, statements); break;
      case ast::Step::Kind::Split: statements.push_back(check_split(step)); break;
      case ast::Step::Kind::Comp: statements.push_back(check_comp(step)); break;
      case ast::Step::Kind::Bracketed:
        statements.push_back(perform("$save", step.span));
        statements.push_back(check_successor(step.steps));
        statements.push_back(perform("$restore", step.span));
    }
  }
  if (ends_in_operation) statements.push_back(perform("$keep", steps.back().span));
  return sequence(steps.front().span.to(steps.back().span), std::move(statements));
}

std::int64_t GrammarChecker::check_keyword(const ast::Name& name, std::span<const std::string_view> words,
                                           std::string_view what) {
  offer(name.span, Sight::Wanted::Word, words);
  const auto found = std::ranges::find(words, name.text);
  if (found != words.end()) return found - words.begin();
  const std::vector<std::string> known(words.begin(), words.end());
  const std::string hint = name.text.size() > 2 ? suggest(name.text, known) : "";
  error(name.span, fmt::format("expected {}", what), hint.empty() ? "that is " + list_in_words(known, "or") : hint);
  return 0;
}

std::int64_t GrammarChecker::check_first_argument(const ast::Step& step, std::span<const std::string_view> words,
                                                  std::string_view what) {
  if (step.arguments.empty() || step.arguments[0].name) return check_keyword({"", step.name.span}, words, what);
  const Span& span = step.arguments[0].value->span;
  return check_keyword({std::string(span.text()), span}, words, what);
}

ExprPtr GrammarChecker::check_split(const ast::Step& step) {
  constexpr auto axes = std::to_array<std::string_view>({"x", "y", "z"});
  const Span& span = step.name.span;
  const std::int64_t axis = check_first_argument(step, axes, "the axis to split along");
  std::map<std::string, ExprPtr, std::less<>> options;
  options["snap"] = tree::make(types_.optional(basic(String)), span, tree::Literal{});
  options["reach"] = tree::make(types_.optional(basic(Float)), span, tree::Literal{});
  std::set<std::string> given;
  for (const ast::Argument& argument : step.arguments) {
    if (&argument == step.arguments.data()) continue;
    const auto option = argument.name ? options.find(argument.name->text) : options.end();
    if (option == options.end() || !given.insert(option->first).second) {
      error(argument.name ? argument.name->span : argument.value->span, "`split` has no such parameter",
            R"(it is written `split(x)`, or with snapping `split(y, snap = "storeys", reach = 0.5)`)");
    } else {
      option->second = check_as(*argument.value, option->second->type);
    }
  }
  if (given.contains("reach") && !given.contains("snap")) error(span, "`reach` means nothing without `snap`");

  Statements statements;
  const tree::Local* snap = hold(std::move(options["snap"]), statements);
  const tree::Local* reach = hold(std::move(options["reach"]), statements);
  std::vector<const ast::Part*> leaves;
  check_split_parts(step.parts, statements, leaves);
  statements.push_back(perform(given.contains("snap") ? "$snapping_split" : "$split", span, integer(axis, span),
                               read(snap, span), read(reach, span)));
  statements.push_back(check_pieces(span, leaves));
  return sequence(step.span, std::move(statements));
}

void GrammarChecker::check_split_parts(std::span<const ast::Part> parts, Statements& statements,
                                       std::vector<const ast::Part*>& leaves) {
  for (const ast::Part& part : parts) {
    if (part.size) {
      leaves.push_back(&part);
      const Span& span = part.size->span;
      statements.push_back(perform("$split_part", span, integer(static_cast<std::int64_t>(part.kind), span),
                                   check_as(*part.size, basic(Float))));
      continue;
    }
    const bool repeats = part.kind == ast::Part::Kind::Repeat;
    if (repeats) statements.push_back(perform("$split_open", part.span));
    check_split_parts(part.parts, statements, leaves);
    if (repeats) statements.push_back(perform("$split_close", part.span));
  }
}

ExprPtr GrammarChecker::check_comp(const ast::Step& step) {
  const Span& span = step.name.span;
  const std::int64_t kind = check_first_argument(step, component_names, "the kind of component");
  if (step.arguments.size() > 1) error(step.arguments[1].value->span, "`comp` takes only the kind of component");
  Statements statements;
  std::vector<const ast::Part*> parts;
  std::set<std::string> seen;
  for (const ast::Part& part : step.parts) {
    const ast::Name& selector = part.selector;
    if (seen.contains("all") || !seen.insert(selector.text).second)
      session_.diagnostics.warning(selector.span, fmt::format("nothing is left for `{}`", selector.text),
                                   "the first selector that fits takes the component");
    statements.push_back(
        perform("$selector", span, integer(check_keyword(selector, selector_names, "a selector"), span)));
    parts.push_back(&part);
  }
  statements.push_back(perform("$comp", span, integer(kind, span)));
  statements.push_back(check_pieces(span, parts));
  return sequence(step.span, std::move(statements));
}

ExprPtr GrammarChecker::check_pieces(const Span& span, std::span<const ast::Part* const> parts) {
  Statements body;
  const tree::Local* number = hold(call("$next_piece", basic(Int), span), body);
  ExprPtr is_over =
      tree::make(basic(Bool), span, tree::Binary{ast::Operator::Less, read(number, span), integer(0, span)});
  body.push_back(
      tree::make(basic(Void), span,
                 tree::If{std::move(is_over), tree::make(basic(Never), span, tree::Jump{ast::Jump::Kind::Break})}));
  body.push_back(choose_part(number, parts, 0));
  return tree::make(
      basic(Void), span,
      tree::While{tree::make(basic(Bool), span, tree::Literal{std::int64_t{1}}), sequence(span, std::move(body))});
}

ExprPtr GrammarChecker::choose_part(const tree::Local* number, std::span<const ast::Part* const> parts,
                                    std::int64_t first) {
  if (parts.size() == 1) return check_successor(parts[0]->steps);
  const Span& span = parts[0]->span;
  const std::size_t half = parts.size() / 2;
  const std::int64_t middle = first + static_cast<std::int64_t>(half);
  return tree::make(
      basic(Void), span,
      tree::If{
          tree::make(basic(Bool), span, tree::Binary{ast::Operator::Less, read(number, span), integer(middle, span)}),
          choose_part(number, parts.first(half), first), choose_part(number, parts.subspan(half), middle)});
}

}  // namespace pfl::checker
