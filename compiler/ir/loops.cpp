#include "compiler/ir/loops.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/ir/liveness.h"
#include "compiler/ir/passes.h"

namespace pfl::ir {
namespace {

/// The new function returns which exit was taken, and then the registers that the loop changes and the rest still
/// needs.
class Outliner {
 public:
  Outliner(Function& caller, const Liveness& liveness, const Loop& loop) : caller_(caller), loop_(loop) {
    std::set<Reg> used;
    std::set<Reg> assigned;
    for (const BlockId block : loop.blocks) {
      for (const Instruction& instruction : caller.blocks[block].instructions) {
        used.insert(instruction.operands.begin(), instruction.operands.end());
        assigned.insert(instruction.results.begin(), instruction.results.end());
        for (const BlockId target : instruction.targets)
          if (!contains(target) && std::ranges::count(exits_, target) == 0) exits_.push_back(target);
      }
    }
    for (const Reg reg : assigned)
      if (std::ranges::any_of(exits_,
                              [&](BlockId exit) { return std::ranges::binary_search(liveness.at_start(exit), reg); }))
        outputs_.push_back(reg);
    for (const Reg reg : liveness.at_start(loop.header))
      if (used.contains(reg) || assigned.contains(reg)) inputs_.push_back(reg);
  }

  Function make_function() {
    for (const Reg reg : inputs_) inner(reg);
    outlined_.name = caller_.name + ".loop";
    outlined_.parameter_count = static_cast<std::uint32_t>(inputs_.size());
    outlined_.results = {SlotKind::Int};
    std::vector<Instruction> entry;
    for (const Reg reg : outputs_) {
      const SlotKind kind = caller_.registers[reg].kind;
      outlined_.results.push_back(kind);
      // An exit that does not need it may be taken before it has a value.
      if (!registers_.contains(reg)) entry.push_back({Op::Move, {inner(reg)}, {outlined_.add_register(kind, 0)}});
    }
    entry.push_back({.op = Op::Jump, .targets = {inner_block(loop_.header)}});
    outlined_.blocks.push_back({std::move(entry)});

    for (const BlockId block : loop_.blocks) {
      for (Instruction& instruction : outlined_.blocks.emplace_back(caller_.blocks[block]).instructions) {
        for (Reg& reg : instruction.operands) reg = inner(reg);
        for (Reg& reg : instruction.results) reg = inner(reg);
        for (BlockId& target : instruction.targets) target = inner_block(target);
      }
    }
    for (std::size_t exit = 0; exit < exits_.size(); ++exit) {
      Instruction leave{Op::Return, {}, {outlined_.add_register(SlotKind::Int, exit)}};
      for (const Reg reg : outputs_) leave.operands.push_back(inner(reg));
      outlined_.blocks.push_back({{std::move(leave)}});
    }
    return std::move(outlined_);
  }

  void replace_by_call(FunctionId callee) {
    const Reg taken = caller_.add_register(SlotKind::Int);
    Instruction call{Op::Call, {taken}, inputs_, callee};
    call.results.insert(call.results.end(), outputs_.begin(), outputs_.end());
    caller_.blocks[loop_.header] = {{std::move(call)}};
    BlockId block = loop_.header;
    for (std::size_t exit = 0; exit + 1 < exits_.size(); ++exit) {
      const Reg is_this = caller_.add_register(SlotKind::Int);
      const auto next = static_cast<BlockId>(caller_.blocks.size());
      std::vector<Instruction>& instructions = caller_.blocks[std::exchange(block, next)].instructions;
      instructions.push_back({Op::EqualInt, {is_this}, {taken, caller_.add_register(SlotKind::Int, exit)}});
      instructions.push_back({.op = Op::Branch, .operands = {is_this}, .targets = {exits_[exit], next}});
      caller_.blocks.emplace_back();
    }
    caller_.blocks[block].instructions.push_back(
        exits_.empty() ? Instruction{Op::Unreachable} : Instruction{.op = Op::Jump, .targets = {exits_.back()}});
  }

 private:
  bool contains(BlockId block) const { return std::ranges::binary_search(loop_.blocks, block); }

  Reg inner(Reg outer) {
    const auto [entry, is_new] = registers_.try_emplace(outer, static_cast<Reg>(outlined_.registers.size()));
    if (is_new) outlined_.registers.push_back(caller_.registers[outer]);
    return entry->second;
  }

  /// After the entry come the loop's blocks, and then one for each exit.
  BlockId inner_block(BlockId outer) const {
    const auto index = contains(outer) ? std::ranges::lower_bound(loop_.blocks, outer) - loop_.blocks.begin()
                                       : std::ssize(loop_.blocks) + (std::ranges::find(exits_, outer) - exits_.begin());
    return static_cast<BlockId>(1 + index);
  }

  Function& caller_;
  const Loop& loop_;
  std::vector<BlockId> exits_;
  std::vector<Reg> inputs_, outputs_;
  Function outlined_;
  std::map<Reg, Reg> registers_;
};

}  // namespace

std::vector<Loop> find_loops(const Function& function) {
  const std::vector<std::vector<BlockId>> before = predecessors(function);
  // Loops that start together, as `while true { while … }` may, are one.
  std::map<BlockId, std::set<BlockId>> by_header;
  for (BlockId latch = 0; latch < function.blocks.size(); ++latch) {
    const Instruction& last = function.blocks[latch].instructions.back();
    if (last.op != Op::Loop) continue;
    std::set<BlockId>& blocks = by_header[last.targets[0]];
    blocks.insert(last.targets[0]);
    for (std::vector<BlockId> pending = {latch}; !pending.empty();) {
      const BlockId block = pending.back();
      pending.pop_back();
      if (blocks.insert(block).second) pending.insert(pending.end(), before[block].begin(), before[block].end());
    }
  }
  std::vector<Loop> loops;
  loops.reserve(by_header.size());
  for (const auto& [header, blocks] : by_header) loops.push_back({header, {blocks.begin(), blocks.end()}});
  return loops;
}

void outline_loops(Module& module, FunctionId id, std::size_t largest) {
  Function function = std::move(module.functions[id]);
  const Liveness liveness(function);
  std::vector<bool> is_moved(function.blocks.size());
  for (const Loop& loop : find_loops(function)) {
    std::size_t size = 0;
    for (const BlockId block : loop.blocks) size += function.blocks[block].instructions.size();
    if (is_moved[loop.header] || size > largest) continue;
    for (const BlockId block : loop.blocks) is_moved[block] = true;
    Outliner outliner(function, liveness, loop);
    module.functions.push_back(outliner.make_function());
    outliner.replace_by_call(static_cast<FunctionId>(module.functions.size() - 1));
  }
  remove_unreachable_blocks(function);
  module.functions[id] = std::move(function);
}

}  // namespace pfl::ir
