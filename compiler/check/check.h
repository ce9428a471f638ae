// From parsed modules to a checked program.
#pragma once

#include <set>

#include "compiler/check/tree.h"
#include "runtime/base/diagnostic.h"

namespace pfl {

/// Slots in one value, which lives in registers.
constexpr std::size_t max_value_width = 1024;

/// See `Type::size`. Generic functions can double it with each call.
constexpr std::size_t max_type_size = 1000;

struct ParsedModule {
  ast::Script script;
  /// In step with `script.imports`.
  std::vector<const ParsedModule*> imports;
  /// Whether all modules see its exports without importing it.
  bool is_prelude = false;
};

/// How the last module differs from a script, if its statements were typed at a prompt.
struct PromptInput {
  /// The statements whose values are given to `$show`. With each, whether objects are left out, as it is run for what
  /// it does to them.
  std::map<const ast::Node*, bool> shown;
  /// See `tree::Program::asked_types`.
  std::vector<const ast::Type*> asked_types;
  /// Values hold closures that these have made, so they are checked again: earlier entries, functions that have since
  /// been replaced, and those of the library by their names.
  std::vector<const ast::Script*> earlier_entries;
  std::set<const ast::Declaration*> replaced_functions;
  std::set<std::string> library_functions;
};

struct CheckInput {
  /// The last holds the statements to run.
  std::vector<const ParsedModule*> modules;
  /// All that the prelude exports, for suggestions: only the files that are needed are among the modules.
  std::vector<std::string> prelude_names;
  /// What the rest of the library exports, each with the name of its module.
  std::vector<std::pair<std::string_view, std::string_view>> importable_names;
  const Registry* registry = nullptr;
  /// Otherwise a library function is checked only if it is used.
  bool checks_whole_library = false;
  const PromptInput* prompt = nullptr;
};

/// The parameter `amount: float` of a filter, which a map's strength multiplies, or null.
tree::Local* amount_of(const tree::Function& function);

/// The result points into the modules and the types. After an error it must not be lowered.
tree::Program check(const CheckInput& input, TypeTable& types, Diagnostics& diagnostics);

}  // namespace pfl
