#include "compiler/ir/liveness.h"

#include <limits>

namespace pfl::ir {

// Each register is followed backwards from its uses on its own, so the cost is the sum of the live ranges.
Liveness::Liveness(const Function& function) : function_(function), live_in_(function.blocks.size()) {
  const std::size_t count = function.registers.size();
  const std::vector<std::vector<BlockId>> ways_in = predecessors(function);
  std::vector<std::vector<BlockId>> assigned_in(count);
  std::vector<std::vector<BlockId>> needed_by(count);
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    const auto is_assigned_here = [&](Reg reg) {
      return !assigned_in[reg].empty() && assigned_in[reg].back() == block;
    };
    for (const Instruction& instruction : function.blocks[block].instructions) {
      for (const Reg reg : instruction.operands)
        if (!function.registers[reg].constant && !is_assigned_here(reg)) needed_by[reg].push_back(block);
      for (const Reg reg : instruction.results) assigned_in[reg].push_back(block);
    }
  }

  std::vector<Reg> last_assigned(function.blocks.size(), std::numeric_limits<Reg>::max());
  for (Reg reg = 0; reg < count; ++reg) {
    for (const BlockId block : assigned_in[reg]) last_assigned[block] = reg;
    for (std::vector<BlockId>& pending = needed_by[reg]; !pending.empty();) {
      const BlockId block = pending.back();
      pending.pop_back();
      if (!live_in_[block].empty() && live_in_[block].back() == reg) continue;
      live_in_[block].push_back(reg);
      for (const BlockId before : ways_in[block])
        if (last_assigned[before] != reg) pending.push_back(before);
    }
  }
}

std::set<Reg> Liveness::at_end(BlockId block) const {
  std::set<Reg> live;
  for (const BlockId successor : function_.blocks[block].successors())
    live.insert(live_in_[successor].begin(), live_in_[successor].end());
  return live;
}

void Liveness::step_back(const Instruction& instruction, std::set<Reg>& live) const {
  for (const Reg reg : instruction.results) live.erase(reg);
  for (const Reg reg : instruction.operands)
    if (!function_.registers[reg].constant) live.insert(reg);
}

}  // namespace pfl::ir
