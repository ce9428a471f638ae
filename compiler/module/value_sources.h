// An index of a checked program: what is stored in each variable, what each function returns, and who calls builtins.
#pragma once

#include "compiler/check/tree.h"

namespace pfl {

/// A struct, and the index of one of its fields.
using FieldStep = std::pair<const Type*, std::size_t>;

struct ValueSource {
  /// Null if it is not known.
  const tree::Expr* value = nullptr;
  /// Where in the variable it goes, the innermost field first. Lists, maps and optionals count as their items.
  std::vector<FieldStep> fields;
};

/// Of the code outside the standard library. A variable without sources is filled by the runtime.
struct ValueSources {
  explicit ValueSources(const tree::Program& program);

  std::map<const tree::Local*, std::vector<ValueSource>> stored;
  std::map<const tree::Function*, std::vector<const tree::Expr*>> returned;
  std::vector<const tree::Call*> builtin_calls;
};

/// Whether its body is in the index.
bool is_users_code(const tree::Function& function);

}  // namespace pfl
