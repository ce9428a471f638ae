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

struct LoweredProgram {
  const SourceFile* script = nullptr;
  ir::Module module;
  Tables tables;
  std::uint32_t global_slot_count = 0;
  std::vector<Preset> presets;
  std::vector<Initializer> initializers;
};

LoweredProgram lower(const tree::Program& program, TypeTable& types, const Registry& registry,
                     Diagnostics& diagnostics);

}  // namespace pfl
