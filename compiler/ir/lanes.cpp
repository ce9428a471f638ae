#include "compiler/ir/lanes.h"

#include <algorithm>

namespace pfl::ir {
namespace {

/// These bound the time to compile, and the stack: calls in lanes do not count towards the depth.
constexpr std::size_t most_instructions = 4000;
constexpr int deepest_calls = 32;
constexpr std::size_t largest_counted_size = 1'000'000;

bool calls_only(const Function& function, const std::set<FunctionId>& allowed) {
  return std::ranges::all_of(function.blocks, [&](const Block& block) {
    return std::ranges::all_of(
        block.instructions, [&](const Instruction& one) { return one.op != Op::Call || allowed.contains(one.index); });
  });
}

/// Notes that lanes wait at `target` from the turn of `first` on, and through each loop that goes round before it.
bool add_wait(LanePlan& plan, BlockId first, BlockId target) {
  BlockId start = first;
  for (BlockId block = first; block < target; ++block) {
    const Instruction& last = plan.code->blocks[block].instructions.back();
    if (last.op == Op::Loop) start = std::min(start, last.targets[0]);
  }
  bool is_new = false;
  for (BlockId block = start; block < target; ++block) is_new |= plan.blocks[block].waiting.insert(target).second;
  plan.blocks[target].gathers_lanes = true;
  return is_new;
}

/// Lanes that leave a block wait if others may have their turn first.
bool spread_waiting(LanePlan& plan, BlockId block) {
  const Instruction& last = plan.code->blocks[block].instructions.back();
  if (last.op != Op::Jump && last.op != Op::Branch) return false;
  const std::set<BlockId>& waiting = plan.blocks[block].waiting;
  BlockId next = waiting.empty() ? static_cast<BlockId>(plan.blocks.size()) : *waiting.begin();
  const bool splits = last.op == Op::Branch && plan.varies[last.operands[0]];
  if (splits) next = std::min(next, std::ranges::min(last.targets));
  bool has_grown = false;
  for (const BlockId target : last.targets)
    if (next <= target) has_grown |= add_wait(plan, next, target);
  return has_grown;
}

}  // namespace

LanePlanner::LanePlanner(const Module& module, const std::vector<FunctionId>& entries) {
  closures_ = reachable_from(module, entries);
  std::erase_if(closures_, [&](FunctionId id) { return module.functions[id].batching == Batching::Never; });
  const std::vector<FunctionId> candidates = reachable_from(module, closures_);
  // Callees come first, so the turn of a recursive function never comes.
  std::set<FunctionId> seen;
  for (int depth = 0; depth < deepest_calls; ++depth) {
    const std::set<FunctionId> callable = seen;
    for (const FunctionId id : candidates)
      if (!seen.contains(id) && calls_only(module.functions[id], callable) && seen.insert(id).second)
        prepare(id, module.functions[id]);
  }
  std::erase_if(closures_, [&](FunctionId id) { return !runs_in_lanes(id); });
}

void LanePlanner::prepare(FunctionId id, const Function& function) {
  std::optional<Function> code = function.is_repeatable ? straighten(function) : std::nullopt;
  if (!code) return;
  std::size_t size = 0;
  std::size_t size_of_callees = 0;
  for (const Block& block : code->blocks) {
    for (const Instruction& one : block.instructions) {
      if (allocates(*code, one)) return;
      if (one.op != Op::Move) ++size;
      if (one.op == Op::Call && runs_in_lanes(one.index)) size_of_callees += inlined_size(one.index);
    }
  }
  if (size <= most_instructions)
    prepared_.emplace(id, Prepared{std::move(*code), std::min(size + size_of_callees, largest_counted_size)});
}

bool LanePlanner::allocates(const Function& function, const Instruction& instruction) const {
  const bool gives_cell =
      std::ranges::any_of(instruction.results, [&](Reg reg) { return function.registers[reg].kind == SlotKind::Ref; });
  switch (instruction.op) {
    // Whatever changes a cell comes after one of these.
    case Op::NewList:
    case Op::MakeWritable:
    case Op::NewClosure: return true;
    case Op::Call: return gives_cell && !runs_in_lanes(instruction.index);
    case Op::CallClosure:
    case Op::CallNative: return gives_cell;
    default: return false;
  }
}

const LanePlan& LanePlanner::plan(FunctionId id, const std::vector<bool>& varying_parameters) {
  const auto [entry, is_new] = plans_.try_emplace({id, varying_parameters});
  LanePlan& made = entry->second;
  if (!is_new) return made;
  const Function& code = prepared_.at(id).code;
  made = {id, &code, varying_parameters, varying_parameters, std::vector<bool>(code.registers.size()), {}};
  made.varies.resize(code.registers.size());
  made.blocks.resize(code.blocks.size());

  const Liveness liveness(code);
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (BlockId block = 0; block < code.blocks.size(); ++block) {
      for (const Reg reg : liveness.at_start(block)) made.crosses_blocks[reg] = true;
      for (const BlockId other : made.blocks[block].waiting)
        made.blocks[block].kept.insert(liveness.at_start(other).begin(), liveness.at_start(other).end());
      has_grown |= spread_variation(made, block);
      has_grown |= spread_waiting(made, block);
    }
  }
  return made;
}

const LanePlan* LanePlanner::plan_of_callee(const LanePlan& caller, const Instruction& instruction) {
  if (instruction.op != Op::Call || !runs_in_lanes(instruction.index)) return nullptr;
  std::vector<bool> varying;
  varying.reserve(instruction.operands.size());
  for (const Reg reg : instruction.operands) varying.push_back(caller.varies[reg]);
  return &plan(instruction.index, varying);
}

bool LanePlanner::spread_variation(LanePlan& plan, BlockId block) {
  bool has_grown = false;
  for (const Instruction& one : plan.code->blocks[block].instructions) {
    const LanePlan* callee = plan_of_callee(plan, one);
    const bool reads_varying = std::ranges::any_of(one.operands, [&](Reg reg) -> bool { return plan.varies[reg]; });
    for (std::size_t i = 0; i < one.results.size(); ++i) {
      const Reg reg = one.results[i];
      const bool differs = callee ? callee->varies[callee->results()[i]] : reads_varying;
      if (plan.varies[reg] || (!differs && !plan.blocks[block].kept.contains(reg))) continue;
      plan.varies[reg] = true;
      has_grown = true;
    }
  }
  return has_grown;
}

}  // namespace pfl::ir
