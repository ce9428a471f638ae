#include "compiler/lower/batches.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace pfl::lowering {
namespace {

using ir::FunctionId;
using ir::Instruction;
using ir::Op;

/// What an instruction can call. A closure can be any whose slots fit.
class Callees {
 public:
  explicit Callees(const ir::Module& module) {
    for (const ir::Function& function : module.functions)
      for (const ir::Block& block : function.blocks)
        for (const Instruction& one : block.instructions)
          if (one.op == Op::NewClosure) add_closure(one.index, module.functions[one.index]);
  }

  std::vector<FunctionId> of(const ir::Function& caller, const Instruction& call) const {
    if (call.op == Op::Call) return {call.index};
    if (call.op != Op::CallClosure) return {};
    Slots slots;
    for (const ir::Reg reg : call.operands) slots.first.push_back(caller.registers[reg].kind);
    for (const ir::Reg reg : call.results) slots.second.push_back(caller.registers[reg].kind);
    const auto found = closures_.find(slots);
    return found == closures_.end() ? std::vector<FunctionId>() : found->second;
  }

 private:
  using Slots = std::pair<std::vector<SlotKind>, std::vector<SlotKind>>;

  void add_closure(FunctionId id, const ir::Function& function) {
    if (function.is_rule) return;
    Slots slots{{}, function.results};
    for (ir::Reg reg = 0; reg < function.parameter_count; ++reg) slots.first.push_back(function.registers[reg].kind);
    closures_[slots].push_back(id);
  }

  std::map<Slots, std::vector<FunctionId>> closures_;
};

bool is_repeatable(const NativeCall& call) {
  if (std::ranges::any_of(call.parameters, [](const Type* type) { return type->mentions(TypeKind::Function); }))
    return false;
  const bool only_reads = call.name.starts_with('.') || call.name == "$attribute";
  return !call.needs_run || (only_reads && call.effects == Effects::UsesScene);
}

void find_repeatable(ir::Module& module, const Tables& tables, const Callees& callees) {
  std::vector<std::vector<FunctionId>> callers(module.functions.size());
  std::vector<FunctionId> pending;
  for (FunctionId id = 0; id < module.functions.size(); ++id) {
    ir::Function& function = module.functions[id];
    function.is_repeatable = true;
    for (const ir::Block& block : function.blocks) {
      for (const Instruction& one : block.instructions) {
        if (one.op == Op::CallNative && !is_repeatable(tables.native_calls[one.index])) pending.push_back(id);
        for (const FunctionId callee : callees.of(function, one)) callers[callee].push_back(id);
      }
    }
  }
  while (!pending.empty()) {
    const FunctionId id = pending.back();
    pending.pop_back();
    if (std::exchange(module.functions[id].is_repeatable, false))
      pending.insert(pending.end(), callers[id].begin(), callers[id].end());
  }
}

/// Follows values backwards from the wanted results, from branches, and from all that can fail or has an effect.
class ReadParameters {
 public:
  ReadParameters(const ir::Module& module, const Callees& callees) : module_(module), callees_(callees) {}

  std::vector<bool> of(FunctionId id, const std::vector<bool>& wanted_results, int depth = 0) {
    constexpr int deepest = 64;
    const ir::Function& function = module_.functions[id];
    // A recursion finds this first answer: that all are read.
    const auto [entry, is_new] = known_.try_emplace({id, wanted_results}, function.parameter_count, true);
    if (!is_new || depth == deepest) return entry->second;

    std::vector<bool> is_read(function.registers.size());
    for (std::vector<bool> before; before != is_read;) {
      before = is_read;
      for (const ir::Block& block : function.blocks | std::views::reverse)
        for (const ir::Instruction& one : block.instructions | std::views::reverse)
          step_back(function, one, wanted_results, is_read, depth);
    }
    is_read.resize(function.parameter_count);
    entry->second = is_read;
    return is_read;
  }

 private:
  void step_back(const ir::Function& function, const Instruction& one, const std::vector<bool>& wanted_results,
                 std::vector<bool>& is_read, int depth) {
    const auto mark = [&](const std::vector<bool>& operands) {
      for (std::size_t i = 0; i < operands.size(); ++i)
        if (operands[i]) is_read[one.operands[i]] = true;
    };
    if (one.op == Op::Return) {
      mark(wanted_results);
    } else if (one.op == Op::Call || one.op == Op::CallClosure) {
      std::vector<bool> wanted(one.results.size());
      for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] = is_read[one.results[i]];
      if (one.op == Op::CallClosure) is_read[one.operands[0]] = true;
      for (const FunctionId callee : callees_.of(function, one)) mark(of(callee, wanted, depth + 1));
    } else if (!ir::info(one.op).is_pure || is_read[one.results[0]]) {
      for (const ir::Reg reg : one.operands) is_read[reg] = true;
    }
  }

  const ir::Module& module_;
  const Callees& callees_;
  std::map<std::pair<FunctionId, std::vector<bool>>, std::vector<bool>> known_;
};

}  // namespace

void analyse_batches(ir::Module& module, Tables& tables) {
  const auto is_batched = [](const ir::Function& function) { return function.batching != ir::Batching::Never; };
  if (std::ranges::none_of(module.functions, is_batched)) return;
  const Callees callees(module);
  find_repeatable(module, tables, callees);

  ReadParameters read_parameters(module, callees);
  tables.read_arguments.assign(module.functions.size(), ~std::uint64_t{0});
  for (FunctionId id = 0; id < module.functions.size(); ++id) {
    const ir::Function& function = module.functions[id];
    if (!is_batched(function)) continue;
    const std::vector<bool> is_read = read_parameters.of(id, std::vector<bool>(function.results.size(), true));
    std::uint64_t bits = 0;
    for (std::size_t slot = 0; slot + 1 < is_read.size() && slot < 64; ++slot)
      if (is_read[slot + 1]) bits |= std::uint64_t{1} << slot;
    tables.read_arguments[id] = bits;
  }
}

}  // namespace pfl::lowering
