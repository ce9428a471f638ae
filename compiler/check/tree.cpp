#include "compiler/check/tree.h"

#include <fmt/core.h>

namespace pfl::tree {

std::string Function::spelling() const {
  std::string text = name + "(";
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Local& local = *parameters[i].local;
    text += fmt::format("{}{}: {}", i > 0 ? ", " : changes_first ? "var " : "", local.name, local.type->spelling());
    if (builtin && parameters[i].has_default) text += fmt::format(" = {}", builtin->parameters()[i].default_text);
    if (syntax && parameters[i].has_default)
      text += fmt::format(" = {}", syntax->parameters[i].default_value->span.text());
    if (syntax && syntax->parameters[i].bounds)
      text += fmt::format(" in {}", syntax->parameters[i].bounds->span.text());
  }
  return result->is(TypeKind::Void) ? text + ")" : fmt::format("{}) -> {}", text, result->spelling());
}

Global& Program::add_global(Declared declared) {
  return globals.emplace_back(
      Global{std::move(declared), Global::Kind::Const, static_cast<std::uint32_t>(globals.size())});
}

}  // namespace pfl::tree
