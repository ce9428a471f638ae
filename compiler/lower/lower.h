// From a checked program to IR. Only what is reachable is lowered, a generic function once for each set of types.
#pragma once

#include "compiler/check/tree.h"
#include "compiler/ir/ir.h"
#include "runtime/base/diagnostic.h"

namespace pfl {

/// A global slot that is filled before any code runs.
struct Preset {
  std::uint32_t offset;
  tree::Literal value;
};

/// A global whose value is computed.
struct Initializer {
  /// Null for a long literal, which is built once rather than compiled.
  const tree::Global* global;
  const Type* type;
  std::uint32_t offset;
  ir::FunctionId function;
  std::optional<ir::FunctionId> validator;
};

/// A function, with types for its type parameters.
struct Routine {
  const tree::Function* function;
  std::vector<const Type*> type_arguments;

  bool operator==(const Routine&) const = default;
};

struct LoweredProgram {
  const SourceFile* script = nullptr;
  ir::Module module;
  Tables tables;
  std::uint32_t global_slot_count = 0;
  std::vector<Preset> presets;
  std::vector<Initializer> initializers;
  /// By function: what it was lowered from.
  std::vector<Routine> routines;
  /// By generator: the function of its closure.
  std::vector<ir::FunctionId> first_rules;
  /// The functions of `more`, which `lower` was asked for though no statement may reach them.
  std::vector<ir::FunctionId> more;
};

/// With `tells_lines`, the statements and filters of users tell the run's history where each of their calls is.
LoweredProgram lower(const tree::Program& program, TypeTable& types, const Registry& registry, Diagnostics& diagnostics,
                     std::span<const Routine> more = {}, bool tells_lines = false);

}  // namespace pfl
