// From text to AST. No ANTLR type leaves this layer.
#pragma once

#include "compiler/syntax/ast.h"
#include "runtime/base/diagnostic.h"

namespace pfl {

/// Brackets within brackets, and strings within strings.
constexpr std::size_t max_bracket_depth = 256;
/// Levels of the tree, of which a chain such as `a + b + c` or `else if` takes one for each link.
constexpr std::size_t max_tree_depth = 5000;

/// Reports as many errors as it can, and leaves out the statements that hold them.
ast::Script parse_script(const SourceFile& file, Diagnostics& diagnostics);

struct LoneExpression {
  /// Null after an error.
  ast::NodePtr node;
  std::vector<std::string> mentioned_names;
};
/// A file that is one expression.
LoneExpression parse_lone_expression(const SourceFile& file, Diagnostics& diagnostics);

/// One node on a line, indented by depth.
std::string dump(const ast::Script& script);

}  // namespace pfl
