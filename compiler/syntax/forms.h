// Questions about the form of syntax that several tools ask.
#pragma once

#include "compiler/syntax/ast.h"

namespace pfl::ast {

inline bool is_filter(const Declaration& declaration) {
  const auto* function = std::get_if<Function>(&declaration.form);
  return function && function->is_filter;
}

/// Such a statement needs no semicolon.
inline bool ends_at_its_brace(const Node& statement) {
  const auto* query = statement.as<Query>();
  return statement.as<If>() || statement.as<Match>() || statement.as<While>() || statement.as<For>() ||
         (query && query->body);
}

}  // namespace pfl::ast
