// Inserts Retain and Release so that a register owns one reference exactly while it is live.
#include <algorithm>

#include "compiler/ir/liveness.h"
#include "compiler/ir/passes.h"

namespace pfl::ir {
namespace {

class Counter {
 public:
  explicit Counter(Function& function) : function_(function), liveness_(function) {}

  void run() {
    const auto block_count = static_cast<BlockId>(function_.blocks.size());
    std::vector<std::set<Reg>> live_at_ends;
    live_at_ends.reserve(block_count);
    for (BlockId id = 0; id < block_count; ++id) live_at_ends.push_back(only_counted(liveness_.at_end(id)));
    for (BlockId id = 0; id < block_count; ++id) {
      count_in_block(function_.blocks[id], live_at_ends[id]);
      release_on_edges(id, live_at_ends[id]);
    }
    std::vector<Instruction>& entry = function_.blocks[0].instructions;
    for (Reg reg = 0; reg < function_.parameter_count; ++reg)
      if (is_counted(reg) && !std::ranges::binary_search(liveness_.at_start(0), reg))
        entry.insert(entry.begin(), release(reg));
  }

 private:
  static Instruction retain(Reg reg) { return {Op::Retain, {}, {reg}}; }
  static Instruction release(Reg reg) { return {Op::Release, {}, {reg}}; }

  bool is_counted(Reg reg) const {
    return function_.registers[reg].kind == SlotKind::Ref && !function_.registers[reg].constant;
  }

  std::set<Reg> only_counted(std::set<Reg> regs) const {
    std::erase_if(regs, [this](Reg reg) { return !is_counted(reg); });
    return regs;
  }

  struct Use {
    std::size_t times_consumed = 0;
    bool is_borrowed = false;
  };

  std::map<Reg, Use> uses(const Instruction& instruction) const {
    std::map<Reg, Use> all;
    for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
      if (!is_counted(instruction.operands[i])) continue;
      Use& use = all[instruction.operands[i]];
      instruction.consumes(i) ? void(++use.times_consumed) : void(use.is_borrowed = true);
    }
    return all;
  }

  void count_in_block(Block& block, std::set<Reg> live) const {
    std::vector<Instruction> reversed;
    for (std::size_t i = block.instructions.size(); i-- > 0;) {
      const Instruction& instruction = block.instructions[i];
      // These leave the cell's own reference where it is.
      const bool shares = instruction.op == Op::LoadItem || instruction.op == Op::LoadCapture;
      for (const Reg reg : instruction.results)
        if (is_counted(reg) && live.erase(reg) == 0) reversed.push_back(release(reg));

      const std::map<Reg, Use> used = uses(instruction);
      for (const auto& [reg, use] : used)
        if (use.is_borrowed && !live.contains(reg)) reversed.push_back(release(reg));
      if (shares && is_counted(instruction.results[0])) reversed.push_back(retain(instruction.results[0]));
      reversed.push_back(instruction);
      for (const auto& [reg, use] : used) {
        const bool keeps_own = !live.insert(reg).second || use.is_borrowed;
        reversed.insert(reversed.end(), use.times_consumed - (keeps_own ? 0 : 1), retain(reg));
      }
    }
    block.instructions.assign(std::make_move_iterator(reversed.rbegin()), std::make_move_iterator(reversed.rend()));
  }

  /// What only the other side of a branch needs dies on the way to this one.
  void release_on_edges(BlockId id, const std::set<Reg>& live) {
    for (std::size_t side = 0; side < function_.blocks[id].successors().size(); ++side) {
      BlockId& target = function_.blocks[id].instructions.back().targets[side];
      Block edge;
      for (const Reg reg : live)
        if (!std::ranges::binary_search(liveness_.at_start(target), reg)) edge.instructions.push_back(release(reg));
      if (edge.instructions.empty()) continue;
      edge.instructions.push_back({.op = Op::Jump, .targets = {target}});
      target = static_cast<BlockId>(function_.blocks.size());
      function_.blocks.push_back(std::move(edge));
    }
  }

  Function& function_;
  Liveness liveness_;
};

}  // namespace

void count_references(Function& function) { Counter(function).run(); }

}  // namespace pfl::ir
