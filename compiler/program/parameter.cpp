#include "compiler/program/parameter.h"

#include "compiler/check/tree.h"

namespace pfl {
namespace {

std::optional<double> written_number(const ast::Node& node) {
  if (const auto* sign = node.as<ast::Unary>(); sign && sign->op == ast::Operator::Negate) {
    const std::optional<double> size = written_number(*sign->operand);
    return size ? std::optional(-*size) : std::nullopt;
  }
  const auto* literal = node.as<ast::Literal>();
  if (!literal) return std::nullopt;
  if (const auto* whole = std::get_if<std::int64_t>(&literal->value)) return static_cast<double>(*whole);
  const auto* real = std::get_if<double>(&literal->value);
  return real ? std::optional(*real) : std::nullopt;
}

std::optional<std::pair<double, double>> written_range(const ast::Node* bounds, const Type* type) {
  const auto* range = bounds ? bounds->as<ast::Binary>() : nullptr;
  if (!range || !ast::is_range(range->op)) return std::nullopt;
  const std::optional<double> low = written_number(*range->left);
  const std::optional<double> high = written_number(*range->right);
  if (!low || !high) return std::nullopt;
  if (range->op == ast::Operator::InclusiveRange) return std::pair(*low, *high);
  return std::pair(*low, *high - (type->is(TypeKind::Int) ? 1 : (*high - *low) / 1000));
}

}  // namespace

Parameter describe_parameter(std::string name, const Type* type, const ast::Node* bounds) {
  const bool is_optional = type->is(TypeKind::Optional);
  if (is_optional) type = type->item();
  return {std::move(name), type->spelling(), is_optional, type->cases, written_range(bounds, type)};
}

Parameter parameter_of(const tree::Global& global) {
  Parameter parameter = describe_parameter(global.name, global.type, global.bounds_syntax);
  parameter.doc = global.doc;
  return parameter;
}

}  // namespace pfl
