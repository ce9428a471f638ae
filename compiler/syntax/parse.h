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

/// Half-written code, as an editor has it.
struct Unfinished {
  /// What is missing is made up, and names that are made up are empty. What cannot be placed is left out.
  ast::Script script;
  /// In order. The tokens of a string's holes follow the string.
  std::vector<Span> tokens;
  /// The word at the cursor, which may be empty. The script has an empty name at its start instead, if one fits there.
  std::optional<Span> word;
  /// False within a comment, a number or the plain text of a string.
  bool is_in_code = false;
  /// Those that could stand at the cursor.
  std::vector<std::string> keywords;
};
/// The top-level parts of `sound`, an earlier parse of the same file, are not parsed again.
Unfinished parse_unfinished(const SourceFile& file, std::optional<std::uint32_t> cursor = {},
                            const ast::Script& sound = {});

/// Whether the text is one name, and no keyword that is reserved.
bool is_name(std::string_view text);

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
