// The adapter from ANTLR's parse tree to the AST.
#pragma once

#include <span>
#include <unordered_set>

#include "compiler/syntax/ast.h"
#include "compiler/syntax/lexemes.h"
#include "compiler/syntax/parse.h"
#include "compiler/syntax/quick_parser.h"

namespace pfl::syntax {

/// What the parses of one file share: that of its text, and those of the holes in its strings.
struct FileParse {
  Diagnostics& diagnostics;
  std::unordered_set<std::string_view> names, names_in_tests;
  std::size_t depth = 0;
  /// If set, errors are mended, and what is learnt of the cursor goes here.
  Unfinished* unfinished = nullptr;
};

/// Null after an error.
ast::NodePtr parse_expression(const Span& text, FileParse& parse);
/// A plain literal, or an interpolation. `token` includes the quotes.
ast::NodePtr read_string(const Span& token, FileParse& parse);

class AstBuilder {
 public:
  using P = pfl_grammar::PflParser;

  AstBuilder(std::span<const Lexeme> lexemes, FileParse& parse) : lexemes_(lexemes), parse_(parse) {}

  void script(P::ScriptContext* tree, ast::Script& into);
  ast::NodePtr expression(P::ExpressionContext* tree);

 private:
  Span span(antlr4::Token* token) const { return lexemes_[token->getTokenIndex()].span; }
  Span span(antlr4::ParserRuleContext* tree) const { return span(tree->start).to(span(tree->stop)); }
  ast::Name name(P::NameContext* tree) const { return {std::string(span(tree).text()), span(tree)}; }
  std::optional<ast::Name> optional_name(P::NameContext* tree) const;

  // build_declarations.cpp
  ast::Declaration start_declaration(antlr4::ParserRuleContext* tree, P::NameContext* declared) const;
  void declaration(P::BracedDeclarationContext* tree, ast::Script& into);
  ast::Declaration global(P::GlobalDeclarationContext* tree);
  ast::Declaration adjective(P::AdjectiveContext* tree, std::span<const ast::Import> imports);
  std::optional<ast::Import> import(P::ImportDeclarationContext* tree);
  void test(P::TestBlockContext* tree, ast::Script& into);
  ast::Function function(P::FunctionContext* tree);
  std::vector<ast::Parameter> parameters(P::ParametersContext* tree);
  std::vector<ast::Field> fields(P::FieldsContext* tree);
  std::optional<ast::Type> optional_type(P::TypeContext* tree);
  ast::Type type(P::TypeContext* tree);
  ast::Type type(P::SingleTypeContext* tree);
  ast::Type type(P::PlainTypeContext* tree);
  ast::Type type(P::QualifiedNameContext* tree);

  // build_generators.cpp
  ast::Function lsystem(P::LsystemContext* tree);
  ast::Function shape_grammar(P::ShapeGrammarContext* tree);
  ast::Function start_generator(P::ParametersContext* declared, P::QualifiedNameContext* made_class);
  void shape_item(P::ShapeItemContext* tree, std::int64_t& priority, ast::Generator& into);
  ast::Production word_production(P::WordProductionContext* tree);
  void read_guard(P::ConditionContext* condition, P::WeightContext* weight, ast::Production& into);
  ast::WordItem pattern_item(antlr4::Token* token, P::SymbolParametersContext* declared);
  ast::Word pattern(P::PatternContext* tree);
  ast::Word word(P::WordContext* tree);
  std::vector<ast::Step> successor(P::SuccessorContext* tree);
  std::vector<ast::Part> split_parts(P::SplitPartsContext* tree);

  // build_statements.cpp. Declarations go to `top_level`, which is null inside a block.
  ast::Block statements(const std::vector<P::RunContext*>& runs, ast::Script* top_level);
  ast::NodePtr statement(P::BracedStatementContext* tree, ast::Script* top_level);
  ast::NodePtr statement(P::PlainStatementContext* tree, ast::Script* top_level);
  ast::NodePtr block(P::BlockContext* tree);
  ast::NodePtr action(P::ActionContext* tree);
  ast::NodePtr for_loop(P::ForLoopContext* tree);
  ast::NodePtr conditional(const Span& whole, P::IfRestContext* tree);
  ast::NodePtr match(const Span& whole, P::MatchRestContext* tree);

  // build_expressions.cpp
  ast::NodePtr operation(P::OperationContext* tree);
  ast::NodePtr compound(P::OperationContext* tree);
  ast::NodePtr binary(P::BinaryContext* tree);
  ast::NodePtr primary(P::PrimaryContext* tree);
  ast::NodePtr literal(antlr4::Token* token);
  ast::NodePtr collection(P::CollectionContext* tree);
  ast::NodePtr selection(P::SelectionContext* tree);
  ast::NodePtr closure(P::ClosureContext* tree);
  ast::Parameter closure_parameter(P::ClosureParameterContext* tree);
  /// Empty for null.
  std::vector<ast::Argument> arguments(P::ArgumentsContext* tree);

  std::span<const Lexeme> lexemes_;
  FileParse& parse_;
};

}  // namespace pfl::syntax
