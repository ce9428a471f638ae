// Gives a function the form in which it can run in lanes.
#include <algorithm>

#include "compiler/ir/lanes.h"
#include "compiler/ir/passes.h"

namespace pfl::ir {
namespace {

/// Also bypasses the blocks that held nothing else, which alone are out of order.
void drop_counting(Function& function) {
  for (Block& block : function.blocks)
    std::erase_if(block.instructions,
                  [](const Instruction& one) { return one.op == Op::Retain || one.op == Op::Release; });
  for (Block& block : function.blocks)
    for (BlockId& target : block.instructions.back().targets)
      while (function.blocks[target].instructions.front().op == Op::Jump)
        target = function.blocks[target].successors().front();
}

void join_returns(Function& function) {
  const auto exit = static_cast<BlockId>(function.blocks.size());
  std::vector<Reg> results;
  results.reserve(function.results.size());
  for (const SlotKind kind : function.results) results.push_back(function.add_register(kind));
  for (Block& block : function.blocks) {
    if (block.instructions.back().op != Op::Return) continue;
    const std::vector<Reg> returned = block.instructions.back().operands;
    block.instructions.pop_back();
    for (std::size_t i = 0; i < results.size(); ++i)
      block.instructions.push_back({Op::Move, {results[i]}, {returned[i]}});
    block.instructions.push_back({.op = Op::Jump, .targets = {exit}});
  }
  function.blocks.emplace_back().instructions.push_back({Op::Return, {}, results});
}

std::vector<bool> find_blocks_that_lead_to_last(const Function& function) {
  const std::vector<std::vector<BlockId>> before = predecessors(function);
  std::vector<bool> leads(function.blocks.size());
  for (std::vector<BlockId> pending = {static_cast<BlockId>(leads.size() - 1)}; !pending.empty();) {
    const BlockId block = pending.back();
    pending.pop_back();
    if (leads[block]) continue;
    leads[block] = true;
    pending.insert(pending.end(), before[block].begin(), before[block].end());
  }
  return leads;
}

/// What a failure says does not matter here: the items are then run one by one.
void check_instead_of_branching(Function& function, const std::vector<bool>& returns) {
  const Reg zero = function.add_register(SlotKind::Int, 0);
  const Reg one = function.add_register(SlotKind::Int, 1);
  for (Block& block : function.blocks) {
    const Instruction branch = block.instructions.back();
    if (branch.op != Op::Branch || returns[branch.targets[0]] == returns[branch.targets[1]]) continue;
    const bool must_hold = returns[branch.targets[0]];
    const Reg condition = branch.operands[0];
    block.instructions.back() = {Op::CheckIndex, {}, {must_hold ? zero : condition, must_hold ? condition : one}};
    block.instructions.push_back({.op = Op::Jump, .targets = {branch.targets[must_hold ? 0 : 1]}});
  }
}

}  // namespace

std::optional<Function> straighten(Function function) {
  drop_counting(function);
  join_returns(function);
  const std::vector<bool> returns = find_blocks_that_lead_to_last(function);
  if (!returns.front()) return std::nullopt;
  check_instead_of_branching(function, returns);
  remove_unreachable_blocks(function);
  return function;
}

}  // namespace pfl::ir
