// A script as it was written: names are not resolved, and nothing has a type.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/base/source.h"

namespace pfl::ast {

struct Name {
  std::string text;
  Span span;
};

struct Type {
  /// No script can write `Declared`. It is the `name` that the file `module` declares, in sight or not, or without a
  /// module a builtin type.
  enum class Form : std::uint8_t { Named, List, Map, Optional, Union, Function, Declared };

  Form form = Form::Named;
  Span span;
  /// Of a named type: `module.name`.
  std::optional<Name> module;
  Name name;
  /// What stands in its brackets, or the members of a union. The result of a function, if it has one, is last.
  std::vector<Type> parts;
  bool has_result = false;
};

/// An expression or a statement.
struct Node;
using NodePtr = std::unique_ptr<Node>;

// clang-format off
enum class Operator : std::uint8_t {
  Add, Subtract, Multiply, Divide, Remainder, Power, Negate,
  Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual,
  And, Or, Not, Fallback, Range, InclusiveRange,
};
// clang-format on

std::string_view spelling(Operator op);
/// For `-`, the binary one.
Operator operator_spelt(std::string_view text);
constexpr bool is_comparison(Operator op) { return op >= Operator::Equal && op <= Operator::GreaterOrEqual; }
constexpr bool is_range(Operator op) { return op == Operator::Range || op == Operator::InclusiveRange; }

/// The empty alternative is `none`.
struct Literal {
  std::variant<std::monostate, bool, std::int64_t, double, std::string> value;
};

struct Interpolation {
  struct Piece {
    NodePtr value;
    std::optional<Name> format;
  };
  std::vector<Piece> pieces;
};

struct ListLiteral {
  std::vector<NodePtr> items;
};

struct MapLiteral {
  std::vector<NodePtr> keys, values;
};

struct Reference {
  std::string name;
};

struct Member {
  NodePtr base;
  Name name;
};

struct Index {
  NodePtr base, index;
};

struct Argument {
  std::optional<Name> name;
  NodePtr value;
};

struct Call {
  NodePtr callee;
  std::vector<Argument> arguments;
};

struct Unary {
  Operator op;
  NodePtr operand;
};

struct Binary {
  Operator op;
  Span op_span;
  NodePtr left, right;
};

struct Parameter {
  Name name;
  /// Only a closure may leave it out.
  std::optional<Type> type;
  bool is_var = false;
  NodePtr default_value, bounds;
};

struct Closure {
  std::vector<Parameter> parameters;
  NodePtr body;
};

/// With a body it is a `for`, and without one a `select`.
struct Query {
  Name variable;
  Type classes;
  NodePtr target, condition, body;
};

struct Block {
  std::vector<NodePtr> statements;
  /// Whether no `;` follows the last statement, which is then the block's value.
  bool is_open_ended = false;
};

struct If {
  /// Of `if let`.
  std::optional<Name> binding;
  NodePtr condition, then, otherwise;
};

struct Match {
  struct Arm {
    std::vector<NodePtr> patterns;
    NodePtr body;
  };
  NodePtr subject;
  std::vector<Arm> arms;
};

struct Let {
  Name name;
  bool is_var = false;
  std::optional<Type> type;
  NodePtr value;
  bool is_const = false;
};

struct Assign {
  /// Of `+=` and its like.
  std::optional<Operator> op;
  Span op_span;
  NodePtr target, value;
};

struct While {
  NodePtr condition, body;
};

struct For {
  /// Of `for index, item in list` and `for key, value in map`.
  std::optional<Name> key;
  Name item;
  NodePtr source, body;
};

struct Jump {
  enum class Kind : std::uint8_t { Break, Continue, Return };
  Kind kind;
  NodePtr value;
};

struct Node {
  Span span;
  std::variant<Literal, Interpolation, ListLiteral, MapLiteral, Reference, Member, Index, Call, Unary, Binary, Closure,
               Query, Block, If, Match, Let, Assign, While, For, Jump>
      form;

  template <typename Form>
  const Form* as() const {
    return std::get_if<Form>(&form);
  }
};

template <typename Form>
NodePtr make_node(const Span& span, Form form) {
  return std::make_unique<Node>(Node{span, std::move(form)});
}

struct Field {
  Name name;
  /// A class leaves it out to give an inherited attribute another default.
  std::optional<Type> type;
  NodePtr default_value;
};

/// One token of a word or a pattern, which may be several symbols. What is in its parentheses belongs to the last.
struct WordItem {
  Span span;
  bool has_parentheses = false;
  std::vector<Argument> arguments;
  std::vector<Parameter> parameters;
};
using Word = std::vector<WordItem>;

struct Part;

/// Of a grammar's successor.
struct Step {
  enum class Kind : std::uint8_t { Named, Bracketed, Split, Comp };

  Kind kind = Kind::Named;
  Span span;
  std::optional<Name> module;
  Name name;
  bool has_parentheses = false;
  std::vector<Argument> arguments;
  std::vector<Step> steps;
  std::vector<Part> parts;
};

/// What stands between the bars of a `split` or a `comp`.
struct Part {
  enum class Kind : std::uint8_t { Absolute, Fraction, Floating, Repeat, Group, Component };

  Kind kind = Kind::Absolute;
  Span span;
  NodePtr size;
  Name selector;
  std::vector<Step> steps;
  std::vector<Part> parts;
};

struct Production {
  enum class Section : std::uint8_t { Main, Decompose, Interpret };

  Section section = Section::Main;
  std::int64_t priority = 0;
  Word left, predecessor, right;
  NodePtr condition, weight;
  /// The successor: of an L-system, or of a grammar.
  Word word;
  std::vector<Step> steps;
};

struct Setting {
  Name name;
  std::vector<NodePtr> values;
  Word word;
  std::vector<Step> steps;
};

/// The body of an `lsystem` or a `grammar`.
struct Generator {
  bool is_grammar = false;
  std::optional<Type> made_class;
  /// Of a grammar: they set the attributes of its object.
  std::vector<Argument> class_arguments;
  std::vector<Setting> settings;
  std::vector<Field> attributes;
  std::vector<Production> productions;
};

struct Function {
  bool is_filter = false;
  std::vector<Name> type_parameters;
  std::vector<Parameter> parameters;
  std::optional<Type> result;
  /// One of these is set.
  NodePtr body;
  std::unique_ptr<Generator> generator;
};

/// A `const` or a `param`.
struct Global {
  bool is_param = false;
  std::optional<Type> type;
  NodePtr value, bounds;
};

struct Struct {
  std::vector<Field> fields;
};

struct Class {
  std::optional<Type> parent;
  std::vector<Field> attributes;
};

struct Enum {
  std::vector<Name> cases;
};

struct Declaration {
  Name name;
  /// Without its comment, and without a `;`.
  Span span;
  bool is_public = false;
  std::string doc;
  std::variant<Function, Global, Struct, Class, Enum> form;
};

struct Import {
  Span span;
  /// A file's path, or a dotted name such as `std.noise`.
  std::string target;
  bool is_file = false;
  std::optional<Name> alias;
};

struct Test {
  /// What its string says.
  Name name;
  Span span;
  /// The scene that it starts from.
  std::optional<Name> scene_file;
  NodePtr body;
};

/// A copy shares the trees, and a script may be put together from those of others.
struct Script {
  const SourceFile* file = nullptr;
  std::vector<Import> imports;
  std::vector<std::shared_ptr<const Declaration>> declarations;
  std::vector<std::shared_ptr<const Node>> statements;
  /// Every name in the text but for its tests, sorted. They tell which library files the script can need.
  std::vector<std::string> mentioned_names;
  std::vector<std::shared_ptr<const Test>> tests;
  /// Sorted.
  std::vector<std::string> names_in_tests;
  bool includes_tests = false;

  /// Has the tests checked with the rest, if this is the main script. Call it before the imports are loaded.
  void include_tests();
  /// Whether tests that are left out have that name in them.
  bool unchecked_tests_mention(std::string_view name) const;
  std::vector<std::reference_wrapper<const Declaration>> declared() const;
};

}  // namespace pfl::ast
