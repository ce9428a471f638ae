// A checked program: every name is resolved, every expression has a type, and conversions are explicit.
// It has fewer forms than the AST. The checker spells `match`, `??`, queries and interpolation in these.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>

#include "compiler/syntax/ast.h"
#include "runtime/builtins/registry.h"

namespace pfl::tree {

struct Expr;
using ExprPtr = std::unique_ptr<Expr>;
struct Function;
struct Global;
struct Module;

struct Local {
  enum class Role : std::uint8_t { Let, Var, Parameter, VarParameter, LoopVariable, Temporary };

  std::string name;
  Span span;
  const Type* type = nullptr;
  Role role = Role::Temporary;
  bool is_used = false;
  /// Of a `const` in a block, which is a global that only the block can name.
  const Global* constant = nullptr;
  /// Of `scope`, a grammar's attribute and their like, which hold nothing: what reading one is spelt as.
  std::function<ExprPtr(const Span&)> spelling;
};

/// What stands at the top level of a module.
struct Declared {
  std::string name;
  Span span;
  std::string doc;
  Module* module = nullptr;
  bool is_public = false, is_used = false;
};

struct Global : Declared {
  enum class Kind : std::uint8_t { Const, Param, Default };

  Kind kind = Kind::Const;
  std::uint32_t index = 0;
  const Type* type = nullptr;
  const ast::Node* value_syntax = nullptr;
  const ast::Node* bounds_syntax = nullptr;
  Function* initializer = nullptr;
  /// Fails if the value is outside its bounds. Null without any.
  Function* validator = nullptr;
};

struct Function : Declared {
  enum class Kind : std::uint8_t {
    Plain,
    Filter,
    Closure,
    /// A closure that is a guard, a successor or the settings of a generator.
    Rule,
    Builtin,
    Constructor,
  };

  struct Parameter {
    Local* local = nullptr;
    bool has_default = false;
    /// Takes the parameters before this one. Builtins and constructors have none: the checker fills in their defaults.
    Function* default_value = nullptr;
  };

  Kind kind = Kind::Plain;
  std::vector<const Type*> type_parameters;
  std::vector<Parameter> parameters;
  const Type* result = nullptr;
  /// Whether the first parameter is a `var`.
  bool changes_first = false;
  std::vector<const Local*> captures;
  const ast::Function* syntax = nullptr;
  const Builtin* builtin = nullptr;
  /// Of a closure or a rule: the outermost function that it is written in.
  const Function* owner = nullptr;
  ExprPtr body;

  bool takes_closure() const { return kind == Kind::Closure || kind == Kind::Rule; }
  /// As it would be declared.
  std::string spelling() const;
};

/// An integer stands for a bool, a case, a class or an object too. The empty alternative is `none`.
struct Literal {
  std::variant<std::monostate, std::int64_t, double, std::string> value;
};

struct LocalRead {
  const Local* local;
};

struct GlobalRead {
  const Global* global;
};

/// One field, or several of a vector.
struct Fields {
  ExprPtr base;
  std::vector<std::size_t> indices;
};

/// Of a list or a map.
struct Item {
  ExprPtr base, index;
};

struct Attribute {
  ExprPtr object;
  /// The members of a union may each have their own declaration. The first whose class the object has applies.
  std::vector<const AttributeInfo*> declarations;
};

struct Property {
  ExprPtr base;
  const Function* getter;
  /// Null if it cannot be assigned.
  const Function* setter;
  /// See `Builtin::stands_for_each_of`.
  const Function* each_getter = nullptr;
  const Function* each_setter = nullptr;
};

struct ListLiteral {
  std::vector<ExprPtr> items;
};

struct MapLiteral {
  std::vector<ExprPtr> keys, values;
};

/// Of strings or of lists.
struct Concatenate {
  std::vector<ExprPtr> parts;
};

struct Call {
  struct Argument {
    std::size_t parameter;
    ExprPtr value;
  };

  const Function* function;
  /// In the order they are evaluated. A parameter without one takes its default.
  std::vector<Argument> arguments;
  std::vector<const Type*> type_arguments;
  bool blames_caller = false;
};

struct CallValue {
  ExprPtr callee;
  std::vector<ExprPtr> arguments;
};

struct MakeClosure {
  const Function* function;
};

/// The value of an `lsystem` or a `grammar`: its table, and one closure that all of its code is called with.
struct MakeGenerator {
  /// Its codes are indices of `rules`, and its places indices of `places`.
  GeneratorTable table;
  /// Closures that all have the same captures. There is at least one.
  std::vector<const Function*> rules;
  std::vector<Span> places;
};

struct Convert {
  enum class Kind : std::uint8_t {
    IntToFloat,
    ToOptional,
    /// From `none`, or from what never gives a value.
    ToZeros,
  };
  Kind kind;
  ExprPtr operand;
};

struct Unary {
  ast::Operator op;
  ExprPtr operand;
};

/// Arithmetic on numbers and vectors, where a float goes with each part of a vector; or a comparison.
struct Binary {
  ast::Operator op;
  ExprPtr left, right;
};

/// With a binding, the condition is an optional, and holds if that has a value.
struct If {
  ExprPtr condition, then, otherwise;
  const Local* binding = nullptr;
};

struct Block {
  std::vector<ExprPtr> statements;
  ExprPtr value;
};

struct Let {
  const Local* local;
  ExprPtr value;
};

/// `place` is a LocalRead, an Attribute or a Property, or Fields and Items of one.
struct Assign {
  ExprPtr place, value;
  /// If set, the place lies in a property that stands for each of several items, and the value reads that property too.
  /// It is then evaluated for each item, which this holds.
  const Local* each = nullptr;
};

/// `place op= operand`: evaluates `operand`, and then `value`, in which `old` is what the place held.
struct Update {
  ExprPtr place;
  Let operand;
  const Local* old;
  ExprPtr value;
  /// As in Assign, for the operand.
  const Local* each = nullptr;
};

struct While {
  ExprPtr condition, body;
};

struct ForRange {
  const Local* counter;
  ExprPtr low, high;
  bool includes_high;
  ExprPtr body;
};

struct ForEach {
  enum class Streams : std::uint8_t {
    None,
    /// Each object gets its own random stream.
    ForEachObject,
    /// Likewise, but no object comes twice, and those that are removed before their turn are skipped.
    ForEachMatch,
  };

  const Local* index;
  const Local* item;
  ExprPtr list, body;
  Streams streams = Streams::None;
  std::string stream_name;
  /// Of a query.
  const Local* target = nullptr;
};

struct Jump {
  ast::Jump::Kind kind;
  ExprPtr value;
};

struct Expr {
  const Type* type;
  Span span;
  std::variant<Literal, LocalRead, GlobalRead, Fields, Item, Attribute, Property, ListLiteral, MapLiteral, Concatenate,
               Call, CallValue, MakeClosure, std::unique_ptr<MakeGenerator>, Convert, Unary, Binary, If, Block, Let,
               Assign, Update, While, ForRange, ForEach, Jump>
      form;

  template <typename Form>
  Form* as() {
    return std::get_if<Form>(&form);
  }
  template <typename Form>
  const Form* as() const {
    return std::get_if<Form>(&form);
  }
};

template <typename Form>
ExprPtr make(const Type* type, const Span& span, Form form) {
  return std::make_unique<Expr>(Expr{type, span, std::move(form)});
}

/// Braces cannot make a vector of what cannot be copied.
template <typename... Items>
std::vector<ExprPtr> expressions(Items... items) {
  std::vector<ExprPtr> all;
  (all.push_back(std::move(items)), ...);
  return all;
}

struct Program {
  std::deque<Function> functions;
  /// By index.
  std::deque<Global> globals;
  std::deque<Local> locals;
  /// By the index of a class, the constants that hold the facts it states. Each has the name of a field of `Facts`.
  std::map<std::uint32_t, std::vector<const Global*>> facts;
  /// The constants that are `Synonyms`, or lists of them.
  std::vector<const Global*> synonyms;
  /// The file of the module that declares each struct, enum and class.
  std::map<const Type*, const SourceFile*> declared_types;
  /// What the types that a prompt has asked about stand for.
  std::map<const ast::Type*, const Type*> asked_types;
  /// The top-level statements.
  Function* entry = nullptr;
  /// In step with those of the main script, if it includes them.
  std::vector<Function*> tests;

  /// A `const`, with the next index.
  Global& add_global(Declared declared);
};

}  // namespace pfl::tree
