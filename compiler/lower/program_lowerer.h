// The tables and the work list that all functions of a program share.
#pragma once

#include <deque>
#include <set>

#include "compiler/lower/lower.h"

namespace pfl::lowering {

/// Code to lower, with types for its type parameters.
struct Instance {
  const tree::Function* function;
  std::vector<const Type*> type_arguments;
  /// If set, the code is just this long literal within the function.
  const tree::Expr* literal = nullptr;

  auto operator<=>(const Instance&) const = default;
};

class ProgramLowerer {
 public:
  ProgramLowerer(TypeTable& type_table, const Registry& registry, bool with_lines)
      : types(type_table), tells_lines(with_lines), registry_(registry) {}

  LoweredProgram run(const tree::Program& program, std::span<const Routine> more, Diagnostics& diagnostics);

  /// Each of these gives an index, and the same one if it is asked again.
  ir::FunctionId function_id(const Instance& instance);
  std::uint32_t type_index(const Type* type);
  std::uint32_t native_index(const Builtin& builtin, NativeCall call);

  std::uint32_t add_place(Place place);
  std::uint32_t add_generator(GeneratorTable table, ir::FunctionId first_rule);

  /// A closure is called in batches if a builtin that `takes_batches` is given it, or, where that is not known,
  /// any of its type.
  void note_closure(ir::FunctionId id, const Type* type) { closure_types_.emplace(id, type); }
  void note_call_of(const Type* type, bool in_batches) { (in_batches ? batched_types_ : called_types_).insert(type); }

  /// These give offsets into the globals.
  std::uint32_t global_offset(const tree::Global& global) const { return result_.tables.global_offsets[global.index]; }
  std::uint32_t preset(const tree::Literal& literal);
  std::uint32_t long_literal(const Instance& instance, const Type* type);

  const Builtin& builtin(std::string_view name) const { return *registry_.find(name).at(0); }

  TypeTable& types;
  const bool tells_lines;
  const tree::Function* script_statements = nullptr;

 private:
  std::uint32_t reserve_globals(const Type* type);
  void mark_batched_closures();

  const Registry& registry_;
  LoweredProgram result_;
  /// By id.
  std::deque<Instance> instances_;
  std::map<Instance, ir::FunctionId> function_ids_;
  std::map<const Type*, std::uint32_t> type_indices_;
  std::map<std::tuple<const Builtin*, std::vector<const Type*>, const Type*, const SourceFile*>, std::uint32_t>
      native_indices_;
  std::map<std::string, std::uint32_t> string_offsets_;
  std::map<ir::FunctionId, const Type*> closure_types_;
  std::set<const Type*> batched_types_, called_types_;
  std::set<std::uint32_t> batch_calls_;
};

}  // namespace pfl::lowering
