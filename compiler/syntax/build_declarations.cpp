#include "compiler/syntax/ast_builder.h"
#include "compiler/syntax/filter_call.h"
#include "runtime/base/text.h"

namespace pfl::syntax {
namespace {

std::string doc_text(const Span& comments) {
  std::string doc;
  for (std::string_view rest = comments.text(); !rest.empty();) {
    const std::size_t end = std::min(rest.find('\n'), rest.size());
    const std::string_view line = trim(rest.substr(0, end));
    if (line.starts_with("##")) doc.append(doc.empty() ? "" : "\n").append(trim(line.substr(2)));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return doc;
}

/// The items of a list, or else the one expression.
std::vector<ast::NodePtr> one_or_several(ast::NodePtr written) {
  if (auto* list = std::get_if<ast::ListLiteral>(&written->form)) return std::move(list->items);
  std::vector<ast::NodePtr> one;
  one.push_back(std::move(written));
  return one;
}

bool calls_itself(const ast::Call& call, const std::string& adjective) {
  const auto* callee = call.callee->as<ast::Reference>();
  return call.arguments.size() == 1 && callee && callee->name == adjective;
}

}  // namespace

void AstBuilder::script(P::ScriptContext* tree, ast::Script& into) {
  ast::Block block = statements(tree->run(), &into);
  std::ranges::move(block.statements, std::back_inserter(into.statements));
}

std::optional<ast::Name> AstBuilder::optional_name(P::NameContext* tree) const {
  return tree ? std::optional(name(tree)) : std::nullopt;
}

ast::Declaration AstBuilder::start_declaration(antlr4::ParserRuleContext* tree, P::NameContext* declared) const {
  const Lexeme& first = lexemes_[tree->start->getTokenIndex()];
  return {.name = name(declared), .span = span(tree), .is_public = first.type == P::PUB, .doc = doc_text(first.doc)};
}

void AstBuilder::declaration(P::BracedDeclarationContext* tree, ast::Script& into) {
  const auto declare = [&](P::NameContext* declared, auto form) {
    const auto made = std::make_shared<ast::Declaration>(start_declaration(tree, declared));
    made->form = std::move(form);
    into.declarations.push_back(made);
  };
  if (auto* fn = tree->function()) {
    declare(fn->name(), function(fn));
  } else if (auto* structure = tree->structure()) {
    declare(structure->name(), ast::Struct{fields(structure->fields())});
  } else if (auto* declared = tree->classDeclaration()) {
    auto parent = declared->qualifiedName() ? std::optional(type(declared->qualifiedName())) : std::nullopt;
    declare(declared->name(), ast::Class{std::move(parent), fields(declared->fields())});
  } else if (auto* enumeration = tree->enumeration()) {
    const auto names = enumeration->name();
    ast::Enum form;
    for (auto* one : std::span(names).subspan(1)) form.cases.push_back(name(one));
    declare(names[0], std::move(form));
  } else if (auto* system = tree->lsystem()) {
    declare(system->name(), lsystem(system));
  } else {
    declare(tree->shapeGrammar()->name(), shape_grammar(tree->shapeGrammar()));
  }
}

ast::Declaration AstBuilder::global(P::GlobalDeclarationContext* tree) {
  ast::Declaration declared = start_declaration(tree, tree->name());
  declared.form = ast::Global{tree->PARAM() != nullptr, optional_type(tree->type()), expression(tree->expression()),
                              operation(tree->operation())};
  return declared;
}

/// `adjective old = age(50);` is `filter old(target: Object) { age(target, 50); }`.
ast::Declaration AstBuilder::adjective(P::AdjectiveContext* tree, std::span<const ast::Import> imports) {
  ast::Declaration declared = start_declaration(tree, tree->name());
  const Span meaning = span(tree->expression());
  std::vector<ast::NodePtr> calls = one_or_several(expression(tree->expression()));
  if (calls.empty())
    parse_.diagnostics.error(meaning, "an adjective needs at least one filter", "as in `[age(years = 50), moss]`");
  ast::Block body;
  for (ast::NodePtr& call : calls) {
    if (!give_target(call, "target", imports)) {
      parse_.diagnostics.error(call->span, "expected the name of a filter, or a call of one without its target",
                               "as in `adjective old = age(years = 50);`, or a list of them in `[ ]`");
    } else if (calls_itself(*call->as<ast::Call>(), declared.name.text)) {
      parse_.diagnostics.error(call->span, fmt::format("the adjective `{}` is defined by itself", declared.name.text),
                               "give it a name that its filter does not have");
    } else {
      body.statements.push_back(std::move(call));
    }
  }
  const Span place = declared.name.span;
  ast::Function filter{.is_filter = true, .body = ast::make_node(meaning, std::move(body))};
  filter.parameters.push_back({{"target", place}, ast::Type{.span = place, .name = {"Object", place}}});
  declared.form = std::move(filter);
  return declared;
}

std::optional<ast::Import> AstBuilder::import(P::ImportDeclarationContext* tree) {
  ast::Import result{.span = span(tree), .is_file = tree->STRING() != nullptr, .alias = optional_name(tree->alias)};
  for (auto* part : tree->path) result.target += (result.target.empty() ? "" : ".") + name(part).text;
  if (!result.is_file) return result;
  const ast::NodePtr path = read_string(span(tree->STRING()->getSymbol()), parse_);
  if (const auto* plain = path->as<ast::Literal>()) {
    result.target = std::get<std::string>(plain->value);
    return result;
  }
  parse_.diagnostics.error(path->span, "the path of an import cannot be computed", "write `{{` for a brace");
  return std::nullopt;
}

void AstBuilder::test(P::TestBlockContext* tree, ast::Script& into) {
  const auto plain_text = [&](antlr4::Token* token, std::string_view role) {
    const ast::NodePtr text = read_string(span(token), parse_);
    if (const auto* plain = text->as<ast::Literal>())
      return ast::Name{std::get<std::string>(plain->value), span(token)};
    parse_.diagnostics.error(span(token), fmt::format("the {} of a test cannot be computed", role),
                             "write `{{` for a brace");
    return ast::Name{std::string(span(token).text()), span(token)};
  };
  const auto made = std::make_shared<ast::Test>(ast::Test{plain_text(tree->title, "name"), span(tree)});
  if (tree->sceneFile) made->scene_file = plain_text(tree->sceneFile, "scene");
  // The holes of its strings note their names as they are built.
  std::swap(parse_.names, parse_.names_in_tests);
  made->body = block(tree->block());
  std::swap(parse_.names, parse_.names_in_tests);
  into.tests.push_back(made);
}

ast::Function AstBuilder::function(P::FunctionContext* tree) {
  ast::Function result{.is_filter = tree->FILTER() != nullptr};
  if (tree->typeParameters())
    for (auto* parameter : tree->typeParameters()->name()) result.type_parameters.push_back(name(parameter));
  result.parameters = parameters(tree->parameters());
  result.result = optional_type(tree->type());
  result.body = block(tree->block());
  return result;
}

std::vector<ast::Parameter> AstBuilder::parameters(P::ParametersContext* tree) {
  std::vector<ast::Parameter> result;
  for (auto* parameter : tree->parameter())
    result.push_back({name(parameter->name()), type(parameter->type()), parameter->VAR() != nullptr,
                      expression(parameter->expression()), operation(parameter->operation())});
  return result;
}

std::vector<ast::Field> AstBuilder::fields(P::FieldsContext* tree) {
  std::vector<ast::Field> result;
  for (auto* field : tree->field())
    result.push_back({name(field->name()), optional_type(field->type()), expression(field->expression())});
  return result;
}

std::optional<ast::Type> AstBuilder::optional_type(P::TypeContext* tree) {
  return tree ? std::optional(type(tree)) : std::nullopt;
}

ast::Type AstBuilder::type(P::TypeContext* tree) {
  ast::Type result{.form = ast::Type::Form::Union, .span = span(tree)};
  for (auto* member : tree->singleType()) result.parts.push_back(type(member));
  if (result.parts.size() == 1) return std::move(result.parts[0]);
  return result;
}

ast::Type AstBuilder::type(P::SingleTypeContext* tree) {
  ast::Type result{.span = span(tree)};
  if (auto* signature = tree->functionType()) {
    result.form = ast::Type::Form::Function;
    for (auto* parameter : signature->type()) result.parts.push_back(type(parameter));
    result.has_result = signature->singleType() != nullptr;
    if (result.has_result) result.parts.push_back(type(signature->singleType()));
    return result;
  }
  if (!tree->QUESTION()) return type(tree->plainType());
  result.form = ast::Type::Form::Optional;
  result.parts.push_back(type(tree->plainType()));
  return result;
}

ast::Type AstBuilder::type(P::PlainTypeContext* tree) {
  if (auto* grouped = dynamic_cast<P::GroupedTypeContext*>(tree)) return type(grouped->type());
  auto* named = dynamic_cast<P::NamedTypeContext*>(tree);
  ast::Type result = named ? type(named->qualifiedName()) : ast::Type{};
  result.span = span(tree);
  for (auto* part : tree->getRuleContexts<P::TypeContext>()) result.parts.push_back(type(part));
  if (!named) result.form = result.parts.size() == 1 ? ast::Type::Form::List : ast::Type::Form::Map;
  return result;
}

ast::Type AstBuilder::type(P::QualifiedNameContext* tree) {
  const auto names = tree->name();
  return {
      .span = span(tree), .module = optional_name(names.size() > 1 ? names[0] : nullptr), .name = name(names.back())};
}

}  // namespace pfl::syntax
