#include <limits>

#include "compiler/syntax/ast_builder.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/text.h"

namespace pfl::syntax {

ast::NodePtr AstBuilder::expression(P::ExpressionContext* tree) {
  if (!tree) return nullptr;
  if (tree->closure()) return closure(tree->closure());
  return tree->selection() ? selection(tree->selection()) : operation(tree->operation());
}

ast::NodePtr AstBuilder::operation(P::OperationContext* tree) {
  if (!tree) return nullptr;
  if (++parse_.depth > max_tree_depth) throw TooDeep(span(tree));
  auto* operand = dynamic_cast<P::OperandContext*>(tree);
  ast::NodePtr node = operand ? primary(operand->primary()) : compound(tree);
  --parse_.depth;
  return node;
}

ast::NodePtr AstBuilder::compound(P::OperationContext* tree) {
  const Span whole = span(tree);
  if (auto* pair = dynamic_cast<P::BinaryContext*>(tree)) return binary(pair);
  if (auto* member = dynamic_cast<P::MemberContext*>(tree))
    return ast::make_node(whole, ast::Member{operation(member->operation()), name(member->name())});
  if (auto* index = dynamic_cast<P::IndexContext*>(tree))
    return ast::make_node(whole, ast::Index{operation(index->operation()), expression(index->expression())});
  if (auto* call = dynamic_cast<P::CallContext*>(tree))
    return ast::make_node(whole, ast::Call{operation(call->operation()), arguments(call->arguments())});
  auto& unary = dynamic_cast<P::UnaryContext&>(*tree);
  // The one integer whose digits alone are too large.
  constexpr auto lowest = std::numeric_limits<std::int64_t>::min();
  if (parse_int(whole.text()) == lowest) return ast::make_node(whole, ast::Literal{lowest});
  const auto op = span(unary.op).text() == "-" ? ast::Operator::Negate : ast::Operator::Not;
  return ast::make_node(whole, ast::Unary{op, operation(unary.operation())});
}

std::vector<ast::Argument> AstBuilder::arguments(P::ArgumentsContext* tree) {
  std::vector<ast::Argument> result;
  if (!tree) return result;
  for (auto* argument : tree->argument())
    result.push_back({optional_name(argument->name()), expression(argument->expression())});
  return result;
}

ast::NodePtr AstBuilder::binary(P::BinaryContext* tree) {
  const ast::Operator op = ast::operator_spelt(span(tree->op).text());
  auto* left = dynamic_cast<P::BinaryContext*>(tree->operation(0));
  if (left && ast::is_comparison(op) && ast::is_comparison(ast::operator_spelt(span(left->op).text())))
    parse_.diagnostics.error(span(tree->op), "comparisons cannot be chained", "write `a < b and b < c`");
  return ast::make_node(span(tree),
                        ast::Binary{op, span(tree->op), operation(tree->operation(0)), operation(tree->operation(1))});
}

ast::NodePtr AstBuilder::primary(P::PrimaryContext* tree) {
  if (dynamic_cast<P::ReferenceContext*>(tree))
    return ast::make_node(span(tree), ast::Reference{std::string(span(tree).text())});
  if (dynamic_cast<P::LiteralContext*>(tree)) return literal(tree->start);
  if (auto* grouped = dynamic_cast<P::GroupedContext*>(tree)) return expression(grouped->expression());
  if (auto* items = dynamic_cast<P::CollectionContext*>(tree)) return collection(items);
  if (auto* choice = dynamic_cast<P::IfOperandContext*>(tree)) return conditional(span(tree), choice->ifRest());
  return match(span(tree), dynamic_cast<P::MatchOperandContext&>(*tree).matchRest());
}

ast::NodePtr AstBuilder::literal(antlr4::Token* token) {
  const Span whole = span(token);
  const std::size_t kind = token->getType();
  if (kind == P::STRING) return read_string(whole, parse_);
  if (kind == P::NONE) return ast::make_node(whole, ast::Literal{});
  if (kind == P::TRUE || kind == P::FALSE) return ast::make_node(whole, ast::Literal{kind == P::TRUE});

  std::string digits(whole.text());
  std::erase(digits, '_');
  if (kind == P::FLOAT) {
    const auto value = parse_float(digits);
    if (!value)
      parse_.diagnostics.error(whole, "a float cannot hold this number", "floats reach from 5e-324 to 1.8e308");
    return ast::make_node(whole, ast::Literal{value.value_or(0)});
  }
  const auto value = digits.starts_with("0x") ? parse_int(std::string_view(digits).substr(2), 16) : parse_int(digits);
  if (!value)
    parse_.diagnostics.error(whole, "this number is too large for an int, which has 64 bits",
                             "add `.0` to make it a float");
  return ast::make_node(whole, ast::Literal{value.value_or(0)});
}

ast::NodePtr AstBuilder::collection(P::CollectionContext* tree) {
  const auto entries = tree->entry();
  const bool is_map = entries.empty() ? tree->COLON() != nullptr : entries[0]->COLON() != nullptr;
  std::vector<ast::NodePtr> firsts;
  std::vector<ast::NodePtr> seconds;
  for (auto* entry : entries) {
    if ((entry->COLON() != nullptr) != is_map) {
      parse_.diagnostics.error(span(entry),
                               is_map ? "this entry of a map has no value" : "an item of a list has no key",
                               "a list is `[a, b]`, and a map `[key: a, other: b]`");
      continue;
    }
    firsts.push_back(expression(entry->expression(0)));
    if (is_map) seconds.push_back(expression(entry->expression(1)));
  }
  if (is_map) return ast::make_node(span(tree), ast::MapLiteral{std::move(firsts), std::move(seconds)});
  return ast::make_node(span(tree), ast::ListLiteral{std::move(firsts)});
}

ast::NodePtr AstBuilder::selection(P::SelectionContext* tree) {
  return ast::make_node(span(tree), ast::Query{name(tree->name()), type(tree->type()), operation(tree->operation(0)),
                                               operation(tree->operation(1))});
}

ast::Parameter AstBuilder::closure_parameter(P::ClosureParameterContext* tree) {
  return {name(tree->name()), tree->singleType() ? std::optional(type(tree->singleType())) : std::nullopt};
}

ast::NodePtr AstBuilder::closure(P::ClosureContext* tree) {
  ast::Closure result;
  for (auto* parameter : tree->closureParameter()) result.parameters.push_back(closure_parameter(parameter));
  result.body = tree->block() ? block(tree->block()) : expression(tree->expression());
  return ast::make_node(span(tree), std::move(result));
}

}  // namespace pfl::syntax
