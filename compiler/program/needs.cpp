#include "compiler/program/needs.h"

#include <algorithm>
#include <array>
#include <set>

#include "compiler/check/check.h"
#include "runtime/base/hash.h"

namespace pfl {
namespace {

/// Whether its class is written as `Object`. The type does not tell, as a `Class<Object>` may hold any class.
bool asks_for_any_object(const Tables& tables, const ir::Function& function, const ir::Instruction& step) {
  std::size_t slot = 0;
  for (const Type* parameter : tables.native_calls[step.index].parameters) {
    if (parameter->is(TypeKind::Class))
      return function.registers[step.operands[slot]].constant == tables.all_types->classes().front().index;
    slot += parameter->width();
  }
  return false;
}

Insight insight_for(const Registry& registry, const Tables& tables, const ir::Function& function,
                    const ir::Instruction& step) {
  constexpr std::array searches{"cast_ray_at", "nearest", "nearby", "overlapping", "standing_on"};
  const NativeCall& call = tables.native_calls[step.index];
  if (call.name == "$find" && call.result->item()->classes[0]->parent == nullptr) return Insight::None;
  if (std::ranges::count(searches, call.name) > 0 && asks_for_any_object(tables, function, step)) return Insight::Scale;
  for (const Builtin* builtin : registry.find(call.name))
    if (builtin->function == tables.native_functions[step.index] && builtin->state.get() == call.state)
      return builtin->needs;
  return Insight::None;
}

/// Itself or through plain functions. What its sub-filters do is their own affair.
bool calls_strength(const LoweredProgram& lowered, ir::FunctionId filter, const Directions& directions) {
  std::set<ir::FunctionId> seen = {filter};
  for (std::vector<ir::FunctionId> pending = {filter}; !pending.empty();) {
    const ir::Function& function = lowered.module.functions[pending.back()];
    pending.pop_back();
    for (const ir::Block& block : function.blocks) {
      for (const ir::Instruction& step : block.instructions) {
        if (step.op == ir::Op::CallNative && lowered.tables.native_calls[step.index].name == "strength") return true;
        if (step.op != ir::Op::Call && step.op != ir::Op::NewClosure) continue;
        const bool is_filter = step.op == ir::Op::Call &&
                               directions.filters.contains(hash_text(lowered.module.functions[step.index].name));
        if (!is_filter && seen.insert(step.index).second) pending.push_back(step.index);
      }
    }
  }
  return false;
}

bool takes_masks(const LoweredProgram& lowered, ir::FunctionId filter) {
  for (const ir::FunctionId id : ir::reachable_from(lowered.module, {filter})) {
    for (const ir::Block& block : lowered.module.functions[id].blocks) {
      for (const ir::Instruction& step : block.instructions) {
        std::string_view name = step.op == ir::Op::CallNative ? lowered.tables.native_calls[step.index].name : "";
        if (name.starts_with('_')) name.remove_prefix(1);
        if (name == "paint" || name == "mask_at" || name == "place" || name.starts_with("scatter")) return true;
      }
    }
  }
  return false;
}

}  // namespace

ProgramNeeds::ProgramNeeds(const tree::Program& checked, const LoweredProgram& lowered, const Registry& registry) {
  // Only what can be reached has been lowered.
  for (const ir::Function& function : lowered.module.functions)
    for (const ir::Block& block : function.blocks)
      for (const ir::Instruction& step : block.instructions)
        if (step.op == ir::Op::CallNative)
          insight = std::max(insight, insight_for(registry, lowered.tables, function, step));

  // A user's filter comes after the library's that it shadows.
  for (const tree::Function& function : checked.functions)
    if (function.kind == tree::Function::Kind::Filter)
      directions.filters[hash_text(function.name)] = {
          function.name, amount_of(function) ? StrengthUse::Amount : StrengthUse::Changes, function.span.file->name(),
          function.span.file->line_of(function.span.begin)};
  for (ir::FunctionId id = 0; id < lowered.module.functions.size(); ++id) {
    const auto filter = directions.filters.find(hash_text(lowered.module.functions[id].name));
    if (filter == directions.filters.end()) continue;
    if (calls_strength(lowered, id, directions)) filter->second.use = StrengthUse::Asks;
    filter->second.takes_masks |= takes_masks(lowered, id);
  }
}

}  // namespace pfl
