#include "compiler/syntax/filter_call.h"

#include <algorithm>

namespace pfl {
namespace {

bool is_name(const ast::Node& node, std::span<const ast::Import> imports) {
  const auto* member = node.as<ast::Member>();
  if (!member) return node.as<ast::Reference>() != nullptr;
  const auto* base = member->base->as<ast::Reference>();
  return base &&
         std::ranges::any_of(imports, [&](const auto& one) { return one.alias && one.alias->text == base->name; });
}

}  // namespace

bool give_target(ast::NodePtr& written, std::string target, std::span<const ast::Import> imports) {
  if (is_name(*written, imports)) {
    const Span span = written->span;
    written = ast::make_node(span, ast::Call{std::move(written)});
  }
  auto* call = std::get_if<ast::Call>(&written->form);
  if (!call || !is_name(*call->callee, imports)) return false;
  call->arguments.insert(call->arguments.begin(),
                         {std::nullopt, ast::make_node(call->callee->span, ast::Reference{std::move(target)})});
  return true;
}

}  // namespace pfl
