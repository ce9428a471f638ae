// What the names at the top level of each module stand for.
#pragma once

#include <unordered_map>

#include "compiler/check/check.h"

namespace pfl {
namespace tree {

struct NamedType : Declared {
  const Type* type = nullptr;
};

/// Values, types and functions do not clash: `x.age`, `age(…)` and `param age` can all exist.
struct Symbol {
  Global* global = nullptr;
  NamedType* type = nullptr;
  std::vector<Function*> functions;
};

struct Module {
  struct Import {
    const ast::Import* syntax;
    Module* module;
    bool is_used = false;
  };

  const ParsedModule* parsed = nullptr;
  std::map<std::string, Symbol, std::less<>> symbols;
  std::vector<Import> imports;

  const SourceFile& file() const { return *parsed->script.file; }
  bool is_library() const { return file().kind() == SourceKind::Library; }
};

}  // namespace tree

namespace checker {

/// Where a name is looked up: from inside a module, or as `alias.name`.
struct Lookup {
  tree::Module* from;
  tree::Module* inside = nullptr;
};

struct Candidate {
  tree::Function* function;
  /// How far away it is declared: 0 for the module itself, 1 for an import, 2 for the library.
  int distance;
};

/// Each `find` marks what it finds as used, but for functions, of which the caller picks one.
class Symbols {
 public:
  Symbols(const CheckInput& input, tree::Program& program, TypeTable& types, Diagnostics& diagnostics);

  std::deque<tree::Module>& modules() { return modules_; }
  tree::NamedType& add_type() { return named_types_.emplace_back(); }
  const std::deque<tree::NamedType>& named_types() const { return named_types_; }

  static tree::Module* find_alias(tree::Module& from, std::string_view name);
  tree::Global* find_global(const Lookup& lookup, const ast::Name& name);
  const Type* find_type(const Lookup& lookup, const ast::Name& name);
  /// See `ast::Type::Form::Declared`. Null if there is none.
  const Type* find_declared_type(std::string_view file, std::string_view name);
  /// The library's, whatever shadows it. Null if it is not loaded.
  const Type* find_library_type(std::string_view name) const;
  /// One of the runtime's own, whatever shadows it.
  const Type* builtin_type(std::string_view name) const { return input_.registry->types().at(name)(types_); }
  /// Without those that a nearer one shadows.
  std::vector<Candidate> find_functions(const Lookup& lookup, std::string_view name);
  const std::vector<tree::Function*>& builtins(std::string_view name);
  /// Notes that `from` uses it.
  static void mark_used(tree::Module& from, tree::Declared& declared);

  enum class Wanted : std::uint8_t { Value, Type, Function };
  /// Reports that a name is unknown, with the likeliest reason. `locals` are further names to suggest.
  void report_unknown(const Lookup& lookup, const ast::Name& name, Wanted wanted, std::vector<std::string> locals = {});
  /// Whether the name is declared in sight but not exported, which it then reports.
  bool report_private(const Lookup& lookup, const ast::Name& name, Wanted wanted);
  /// For an unknown name, the alias or the import that would make it known. Empty if there is none.
  std::string hint_at_import(const Lookup& lookup, std::string_view name) const;
  std::vector<std::string> visible_names(const Lookup& lookup, Wanted wanted);
  /// The names of the builtin properties that a value of this type has.
  std::vector<std::string> property_names(const Type* type);

 private:
  /// Calls `visit(symbol, distance)` for each module in sight that declares the name, the nearest first.
  template <typename Visit>
  void for_each_symbol(const Lookup& lookup, std::string_view name, const Visit& visit);
  template <typename T>
  T* find_nearest(const Lookup& lookup, const ast::Name& name, T* tree::Symbol::* member);

  const CheckInput& input_;
  tree::Program& program_;
  TypeTable& types_;
  Diagnostics& diagnostics_;
  std::deque<tree::Module> modules_;
  /// The files of the prelude that declare each name.
  std::unordered_map<std::string_view, std::vector<tree::Module*>> prelude_;
  std::deque<tree::NamedType> named_types_;
  std::map<std::string, std::vector<tree::Function*>, std::less<>> builtins_;
};

/// Whether two functions of one name cannot be told apart: by arity and by the type of the first parameter.
bool is_same_overload(const tree::Function& a, const tree::Function& b);

}  // namespace checker
}  // namespace pfl
