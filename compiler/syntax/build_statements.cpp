#include "compiler/syntax/ast_builder.h"

namespace pfl::syntax {
namespace {

void report_nested_declaration(const Span& keyword, Diagnostics& diagnostics) {
  diagnostics.error(keyword, fmt::format("`{}` belongs at the top level of a file, not in a block", keyword.text()),
                    "move it out; inside a block, `let` binds a value or a closure");
}

bool is_expression(AstBuilder::P::PlainStatementContext* tree) {
  auto* action = tree->action();
  return action && !action->assign && action->expression(0) && !action->RETURN();
}

}  // namespace

ast::Block AstBuilder::statements(const std::vector<P::RunContext*>& runs, ast::Script* top_level) {
  ast::Block result;
  const auto keep = [&](ast::NodePtr node) {
    if (node) result.statements.push_back(std::move(node));
  };
  for (auto* run : runs) {
    for (auto* braced : run->bracedStatement()) keep(statement(braced, top_level));
    if (run->plainStatement()) keep(statement(run->plainStatement(), top_level));
  }
  auto* unterminated = runs.back()->plainStatement();
  if (unterminated && (top_level || !is_expression(unterminated)))
    parse_.diagnostics.error(span(unterminated).just_after(), "expected `;` at the end of this statement",
                             "add a `;` here");
  result.is_open_ended = !runs.back()->children.empty();
  return result;
}

ast::NodePtr AstBuilder::statement(P::BracedStatementContext* tree, ast::Script* top_level) {
  if (tree->ifRest()) return conditional(span(tree), tree->ifRest());
  if (tree->matchRest()) return match(span(tree), tree->matchRest());
  if (tree->forLoop()) return for_loop(tree->forLoop());
  if (auto* loop = tree->whileLoop())
    return ast::make_node(span(tree), ast::While{operation(loop->operation()), block(loop->block())});
  if (top_level && tree->testBlock()) {
    test(tree->testBlock(), *top_level);
  } else if (top_level) {
    declaration(tree->bracedDeclaration(), *top_level);
  } else {
    report_nested_declaration(span(tree->start), parse_.diagnostics);
  }
  return nullptr;
}

ast::NodePtr AstBuilder::statement(P::PlainStatementContext* tree, ast::Script* top_level) {
  if (tree->action()) return action(tree->action());
  if (auto* binding = tree->binding())
    return ast::make_node(span(tree), ast::Let{name(binding->name()), binding->VAR() != nullptr,
                                               optional_type(binding->type()), expression(binding->expression())});
  if (auto* constant = tree->globalDeclaration();
      !top_level && constant && tree->start->getType() == P::CONST && !constant->operation())
    return ast::make_node(span(tree), ast::Let{name(constant->name()), false, optional_type(constant->type()),
                                               expression(constant->expression()), true});
  if (!top_level) {
    report_nested_declaration(span(tree->start), parse_.diagnostics);
  } else if (tree->importDeclaration()) {
    if (auto read = import(tree->importDeclaration())) top_level->imports.push_back(std::move(*read));
  } else if (tree->adjective()) {
    top_level->declarations.push_back(
        std::make_shared<ast::Declaration>(adjective(tree->adjective(), top_level->imports)));
  } else {
    top_level->declarations.push_back(std::make_shared<ast::Declaration>(global(tree->globalDeclaration())));
  }
  return nullptr;
}

ast::NodePtr AstBuilder::block(P::BlockContext* tree) {
  return tree ? ast::make_node(span(tree), statements(tree->run(), nullptr)) : nullptr;
}

ast::NodePtr AstBuilder::action(P::ActionContext* tree) {
  using Kind = ast::Jump::Kind;
  ast::NodePtr first = expression(tree->expression(0));
  if (tree->RETURN()) return ast::make_node(span(tree), ast::Jump{Kind::Return, std::move(first)});
  if (!first) return ast::make_node(span(tree), ast::Jump{tree->BREAK() ? Kind::Break : Kind::Continue});
  if (!tree->assign) return first;
  const std::string_view sign = span(tree->assign).text();
  const auto op = sign == "=" ? std::nullopt : std::optional(ast::operator_spelt(sign.substr(0, 1)));
  return ast::make_node(span(tree),
                        ast::Assign{op, span(tree->assign), std::move(first), expression(tree->expression(1))});
}

ast::NodePtr AstBuilder::for_loop(P::ForLoopContext* tree) {
  ast::NodePtr source = tree->selection() ? selection(tree->selection()) : operation(tree->operation(0));
  const auto names = tree->name();
  if (tree->type())
    return ast::make_node(span(tree), ast::Query{name(names[0]), type(tree->type()), std::move(source),
                                                 operation(tree->operation(1)), block(tree->block())});
  if (tree->WHERE())
    parse_.diagnostics.error(span(tree->WHERE()->getSymbol()), "only a query can have a `where`",
                             "name a class, as in `for w: Wall in scene where …`, or use `if` in the body");
  return ast::make_node(span(tree), ast::For{optional_name(names.size() > 1 ? names[0] : nullptr), name(names.back()),
                                             std::move(source), block(tree->block())});
}

ast::NodePtr AstBuilder::conditional(const Span& whole, P::IfRestContext* tree) {
  ast::If result{optional_name(tree->name()), operation(tree->operation()), block(tree->block(0)),
                 block(tree->block(1))};
  if (tree->ifRest()) result.otherwise = conditional(span(tree->IF()->getSymbol()).to(whole), tree->ifRest());
  return ast::make_node(whole, std::move(result));
}

ast::NodePtr AstBuilder::match(const Span& whole, P::MatchRestContext* tree) {
  ast::Match result{operation(tree->operation())};
  for (auto* rest = tree->arms(); rest; rest = rest->arms()) {
    ast::Match::Arm& arm = result.arms.emplace_back();
    for (auto* pattern : rest->operation()) arm.patterns.push_back(operation(pattern));
    arm.body = rest->block() ? block(rest->block()) : action(rest->action());
  }
  return ast::make_node(whole, std::move(result));
}

}  // namespace pfl::syntax
