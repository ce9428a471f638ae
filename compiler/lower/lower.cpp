#include <algorithm>

#include "compiler/check/check.h"
#include "compiler/ir/passes.h"
#include "compiler/lower/batches.h"
#include "compiler/lower/closure_flow.h"
#include "compiler/lower/function_lowerer.h"
#include "compiler/lower/production_effects.h"

namespace pfl {
namespace lowering {
namespace {

/// A generic function that calls itself with ever larger types would have no end of instances.
constexpr std::size_t max_instances_of_one_function = 1000;

template <typename Key, typename Items>
std::uint32_t intern(std::map<Key, std::uint32_t>& indices, const Key& key, Items& items,
                     typename Items::value_type item) {
  const auto [entry, is_new] = indices.try_emplace(key, static_cast<std::uint32_t>(items.size()));
  if (is_new) items.push_back(std::move(item));
  return entry->second;
}

ir::Provenance provenance_of(const Instance& instance, const tree::Function& entry) {
  using enum ir::Provenance::Role;
  const tree::Function& function = *instance.function;
  const SourceFile* file = function.span.file;
  ir::Provenance made{file ? Path(file->name()).filename().string() : "", function.name};
  made.is_imported = function.module != entry.module;
  if (function.kind == tree::Function::Kind::Filter) made.role = Filter;
  if (function.kind == tree::Function::Kind::Plain && function.owner) made.role = DefaultValue;
  // Another layout of the script must find the same code.
  if (function.owner && made.is_imported) {
    made.signature +=
        fmt::format(" at {} in {}", function.span.begin - function.owner->span.begin, function.owner->name);
    for (const auto& parameter : function.owner->parameters) made.signature += " " + parameter.local->type->spelling();
  }
  for (const auto& parameter : function.parameters) made.signature += " " + parameter.local->type->spelling();
  for (const Type* type : instance.type_arguments) made.signature += " " + type->spelling();
  return made;
}

/// A filter starts by entering its stream. With an entry in the tables for itself, a profile can tell it from others.
void single_out_first_call(ir::Function& filter, Tables& tables) {
  std::uint32_t& index = std::ranges::find(filter.blocks[0].instructions, Op::CallNative, &ir::Instruction::op)->index;
  tables.native_functions.push_back(tables.native_functions[index]);
  tables.native_calls.push_back(tables.native_calls[index]);
  index = static_cast<std::uint32_t>(tables.native_calls.size() - 1);
}

}  // namespace

LoweredProgram ProgramLowerer::run(const tree::Program& program, std::span<const Routine> more,
                                   Diagnostics& diagnostics) {
  script_statements = program.entry;
  result_.script = program.entry->span.file;
  result_.tables.all_types = &types;
  result_.module.entry = function_id({program.entry});
  for (const tree::Global& global : program.globals) {
    result_.tables.global_offsets.push_back(reserve_globals(global.type));
    result_.initializers.push_back({&global, global.type, global_offset(global), function_id({global.initializer})});
    if (global.validator) result_.initializers.back().validator = function_id({global.validator});
  }
  for (const Routine& routine : more) result_.more.push_back(function_id({routine.function, routine.type_arguments}));

  std::map<const tree::Function*, std::size_t> instance_counts;
  while (result_.module.functions.size() < instances_.size()) {
    const Instance& instance = instances_[result_.module.functions.size()];
    if (!std::ranges::all_of(instance.type_arguments, [](const Type* type) { return type->size <= max_type_size; }) ||
        (!instance.literal && ++instance_counts[instance.function] > max_instances_of_one_function)) {
      diagnostics.error(
          instance.function->span,
          fmt::format("`{}` is needed for too many types, or too large ones: the limits are {} sets and {} parts",
                      instance.function->name, max_instances_of_one_function, max_type_size),
          "a generic function must not call itself with a larger type");
      return {};
    }
    result_.routines.push_back({instance.function, instance.type_arguments});
    ir::Function& lowered = result_.module.functions.emplace_back(FunctionLowerer(*this, instance).run());
    lowered.provenance = provenance_of(instance, *program.entry);
    if (lowered.provenance.role == ir::Provenance::Role::Filter) single_out_first_call(lowered, result_.tables);
  }
  types.lay_out_all();
  ir::finish(result_.module);
  find_production_effects(result_.module, result_.tables, diagnostics);
  mark_batched_closures();
  analyse_batches(result_.module, result_.tables);
  return std::move(result_);
}

void ProgramLowerer::mark_batched_closures() {
  if (batched_types_.empty()) return;
  const auto followed = follow_closures(result_.module, batch_calls_);
  for (const auto& [id, type] : closure_types_) {
    if (!batched_types_.contains(type)) continue;
    const ir::Batching guess = called_types_.contains(type) ? ir::Batching::Sometimes : ir::Batching::Always;
    result_.module.functions[id].batching = followed.contains(id) ? followed.at(id) : guess;
  }
}

ir::FunctionId ProgramLowerer::function_id(const Instance& instance) {
  return intern(function_ids_, instance, instances_, instance);
}

std::uint32_t ProgramLowerer::type_index(const Type* type) {
  return intern(type_indices_, type, result_.tables.types, type);
}

std::uint32_t ProgramLowerer::native_index(const Builtin& builtin, NativeCall call) {
  call.state = builtin.state.get();
  const auto key = std::tuple(&builtin, call.parameters, call.result, call.caller);
  const std::uint32_t index = intern(native_indices_, key, result_.tables.native_calls, std::move(call));
  result_.tables.native_functions.resize(result_.tables.native_calls.size(), builtin.function);
  if (builtin.takes_batches) batch_calls_.insert(index);
  return index;
}

std::uint32_t ProgramLowerer::add_place(Place place) {
  result_.tables.places.push_back(std::move(place));
  return static_cast<std::uint32_t>(result_.tables.places.size() - 1);
}

std::uint32_t ProgramLowerer::add_generator(GeneratorTable table, ir::FunctionId first_rule) {
  result_.first_rules.push_back(first_rule);
  result_.tables.generators.push_back(std::move(table));
  return static_cast<std::uint32_t>(result_.tables.generators.size() - 1);
}

std::uint32_t ProgramLowerer::reserve_globals(const Type* type) {
  return std::exchange(result_.global_slot_count, result_.global_slot_count + TypeTable::lay_out(type)->width());
}

std::uint32_t ProgramLowerer::preset(const tree::Literal& literal) {
  if (const auto* text = std::get_if<std::string>(&literal.value))
    if (const auto [entry, is_new] = string_offsets_.try_emplace(*text, result_.global_slot_count); !is_new)
      return entry->second;
  result_.presets.push_back({result_.global_slot_count, literal});
  return result_.global_slot_count++;
}

std::uint32_t ProgramLowerer::long_literal(const Instance& instance, const Type* type) {
  result_.initializers.push_back({nullptr, type, reserve_globals(type), function_id(instance)});
  return result_.initializers.back().offset;
}

}  // namespace lowering

LoweredProgram lower(const tree::Program& program, TypeTable& types, const Registry& registry, Diagnostics& diagnostics,
                     std::span<const Routine> more, bool tells_lines) {
  return lowering::ProgramLowerer(types, registry, tells_lines).run(program, more, diagnostics);
}

}  // namespace pfl
