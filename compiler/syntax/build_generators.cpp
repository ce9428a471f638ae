#include "compiler/syntax/ast_builder.h"
#include "runtime/base/text.h"

namespace pfl::syntax {

ast::Function AstBuilder::start_generator(P::ParametersContext* declared, P::QualifiedNameContext* made_class) {
  ast::Function function{.parameters = parameters(declared), .generator = std::make_unique<ast::Generator>()};
  if (made_class) function.generator->made_class = type(made_class);
  return function;
}

ast::Function AstBuilder::lsystem(P::LsystemContext* tree) {
  ast::Function function = start_generator(tree->parameters(), tree->qualifiedName());
  ast::Generator& generator = *function.generator;
  // Its class unless it states another, which the library loads only if it is named.
  if (!generator.made_class) parse_.names.insert("Plant");
  for (auto* written : tree->setting()) {
    const Span keyword = span(written->start);
    ast::Setting& setting = generator.settings.emplace_back(ast::Setting{{std::string(keyword.text()), keyword}});
    for (auto* value : written->expression()) setting.values.push_back(expression(value));
    if (written->word()) setting.word = word(written->word());
  }
  for (auto* production : tree->wordProduction()) generator.productions.push_back(word_production(production));
  for (auto* section : tree->section()) {
    using enum ast::Production::Section;
    for (auto* production : section->wordProduction())
      generator.productions.emplace_back(word_production(production)).section =
          span(section->start).text() == "decompose" ? Decompose : Interpret;
  }
  return function;
}

ast::Production AstBuilder::word_production(P::WordProductionContext* tree) {
  ast::Production production{.left = pattern(tree->second ? tree->first : nullptr),
                             .predecessor = pattern(tree->second ? tree->second : tree->first),
                             .right = pattern(tree->right),
                             .word = word(tree->word())};
  read_guard(tree->condition(), tree->weight(), production);
  return production;
}

void AstBuilder::read_guard(P::ConditionContext* condition, P::WeightContext* weight, ast::Production& into) {
  if (condition) into.condition = operation(condition->operation());
  if (weight) into.weight = operation(weight->operation());
}

ast::WordItem AstBuilder::pattern_item(antlr4::Token* token, P::SymbolParametersContext* declared) {
  ast::WordItem item{span(token), declared != nullptr};
  if (declared)
    for (auto* parameter : declared->closureParameter()) item.parameters.push_back(closure_parameter(parameter));
  return item;
}

ast::Word AstBuilder::pattern(P::PatternContext* tree) {
  ast::Word items;
  if (tree)
    for (auto* item : tree->patternItem()) items.push_back(pattern_item(item->start, item->symbolParameters()));
  return items;
}

ast::Word AstBuilder::word(P::WordContext* tree) {
  ast::Word items;
  for (auto* item : tree->wordItem())
    items.push_back({span(item->start), item->arguments() != nullptr, arguments(item->arguments())});
  return items;
}

ast::Function AstBuilder::shape_grammar(P::ShapeGrammarContext* tree) {
  ast::Function function = start_generator(tree->parameters(), tree->qualifiedName());
  function.generator->is_grammar = true;
  function.generator->class_arguments = arguments(tree->arguments());
  std::int64_t priority = 0;
  for (auto* item : tree->shapeItem()) shape_item(item, priority, *function.generator);
  return function;
}

void AstBuilder::shape_item(P::ShapeItemContext* tree, std::int64_t& priority, ast::Generator& into) {
  if (auto* written = tree->shapeProduction()) {
    ast::Production& production = into.productions.emplace_back(ast::Production{.priority = priority});
    production.predecessor.push_back(pattern_item(written->start, written->symbolParameters()));
    read_guard(written->condition(), written->weight(), production);
    production.steps = successor(written->successor());
  } else if (tree->successor()) {
    into.settings.push_back({.name = {"axiom", span(tree->start)}, .steps = successor(tree->successor())});
  } else if (tree->name()) {
    into.attributes.push_back({name(tree->name()), optional_type(tree->type()), expression(tree->expression())});
  } else {
    const ast::NodePtr number = literal(tree->stop);
    if (const auto* value = std::get_if<std::int64_t>(&number->as<ast::Literal>()->value)) priority = *value;
  }
}

std::vector<ast::Step> AstBuilder::successor(P::SuccessorContext* tree) {
  using enum ast::Step::Kind;
  const auto name_of = [this](antlr4::Token* token) { return ast::Name{std::string(span(token).text()), span(token)}; };
  std::vector<ast::Step> steps;
  for (auto* written : tree->shapeStep()) {
    ast::Step& step = steps.emplace_back(ast::Step{.span = span(written),
                                                   .name = name_of(written->start),
                                                   .has_parentheses = written->arguments() != nullptr,
                                                   .arguments = arguments(written->arguments())});
    if (written->splitParts()) {
      step.kind = Split;
      step.parts = split_parts(written->splitParts());
    } else if (written->successor()) {
      step.kind = Bracketed;
      step.steps = successor(written->successor());
    } else if (written->NAME().size() > 1) {
      step.module = std::exchange(step.name, name_of(written->NAME(1)->getSymbol()));
    }
    for (auto* component : written->component()) {
      step.kind = Comp;
      step.parts.push_back({ast::Part::Kind::Component, span(component), nullptr, name(component->name()),
                            successor(component->successor())});
    }
  }
  return steps;
}

std::vector<ast::Part> AstBuilder::split_parts(P::SplitPartsContext* tree) {
  using enum ast::Part::Kind;
  std::vector<ast::Part> parts;
  for (auto* written : tree->splitPart()) {
    ast::Part& part = parts.emplace_back(ast::Part{.span = span(written)});
    if (written->splitParts()) {
      part.kind = span(written->stop).text() == "*" ? Repeat : Group;
      part.parts = split_parts(written->splitParts());
      continue;
    }
    const std::string_view mark = span(written->start).text();
    part.kind = mark == "'" ? Fraction : mark == "~" ? Floating : Absolute;
    part.size = operation(written->operation());
    part.steps = successor(written->successor());
  }
  return parts;
}

}  // namespace pfl::syntax
