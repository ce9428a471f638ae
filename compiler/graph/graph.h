// The data flow of a filter, a function or a script's own statements, as blocks and wires. It is a view of the text,
// and points into the analysis of that.
#pragma once

#include "compiler/assist/analysis.h"
#include "compiler/program/parameter.h"

namespace pfl::graph {

/// The port by which a step follows another, and the exit to the step that follows it.
constexpr std::string_view order_port = "order", next_exit = "next";

struct Input {
  std::string name;
  /// Null if it is not known.
  const Type* type = nullptr;
  /// Null if it is left to its default.
  const ast::Node* value = nullptr;
  bool is_wired = false;
  /// Nothing if it must be given.
  std::optional<std::string> default_text;
  const ast::Node* bounds = nullptr;
  /// Whether it is only a name within code that is shown as text.
  bool is_fixed = false;
};

struct Output {
  std::string name;
  const Type* type = nullptr;
  /// Whether the name is that of a variable, which holds within `scope`.
  bool is_variable = false;
  Span declared, scope;
};

/// Text that belongs to the block itself, such as the classes of a loop.
struct Field {
  std::string name;
  Span span;
};

/// The way into statements.
struct Exit {
  std::string name;
  /// A block, or the `if` of an `else if`. Null for `next`, for the script's own, and for an `else` that is not there.
  const ast::Node* body = nullptr;
};

struct Block {
  enum class Kind : std::uint8_t {
    Start,
    Global,
    Call,
    Filter,
    Operator,
    Attribute,
    Loop,
    Choice,
    Assignment,
    Value,
    Code
  };

  /// Its place in the syntax tree, which most edits elsewhere leave as it is.
  std::string id;
  Kind kind;
  std::string title;
  Span span;
  /// Its own syntax, and the statement that it is or is a part of. Both are null for a start and for a global.
  const ast::Node* node = nullptr;
  const ast::Node* statement = nullptr;
  /// Whether it is that statement, and so has a place in the order.
  bool is_step = false;
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  std::vector<Field> fields;
  std::vector<Exit> exits;
  /// What it calls, if that is written in PFL and so has a graph too.
  const tree::Function* callee = nullptr;
  std::string doc;
  std::vector<Diagnostic> messages;
};

struct Wire {
  std::string from, output, to, input;
  /// Null for a wire of order.
  const Type* type = nullptr;
};

struct Graph {
  /// Empty for the script's own statements.
  std::string name;
  /// Null for those.
  const ast::Declaration* declaration = nullptr;
  /// The first is the start.
  std::deque<Block> blocks;
  std::vector<Wire> wires;

  /// Throws an Error if there is none.
  const Block& block(std::string_view id) const;
};

/// The filters and then the functions that the file declares, each name once.
std::vector<const ast::Declaration*> routines_in(const ast::Script& script);

/// Of the routine that has this name, or with none of the script's statements. Throws an Error if there is no such.
Graph graph_of(assist::Analysis& analysis, std::string_view name);

/// One for each family of types, as `#rrggbb`. Null gives that of order.
std::string_view color_of(const Type* type);

/// The text of the library's module, if the name is that of one, or else of the file.
assist::Draft draft_of(const std::string& file, const Files& files);

}  // namespace pfl::graph
