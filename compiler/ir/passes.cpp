#include "compiler/ir/passes.h"

#include <algorithm>

#include "compiler/ir/liveness.h"

namespace pfl::ir {
namespace {

bool borrows(const Instruction& instruction, Reg reg) {
  for (std::size_t i = 0; i < instruction.operands.size(); ++i)
    if (instruction.operands[i] == reg && !instruction.consumes(i)) return true;
  return false;
}

/// For `t = op …; x = move t`, where that is the last use of t.
bool write_directly(const Function& function, Instruction& instruction, const Instruction& move) {
  const Reg target = move.results[0];
  if (instruction.results != move.operands) return false;
  // The old value would be released after it has been overwritten.
  if (function.registers[target].kind == SlotKind::Ref && borrows(instruction, target)) return false;
  instruction.results[0] = target;
  return true;
}

bool only_calls(const Function& function, const std::vector<bool>& allowed) {
  return std::ranges::all_of(function.blocks, [&](const Block& block) {
    return std::ranges::none_of(block.instructions, [&](const Instruction& instruction) {
      return instruction.op == Op::CallClosure || (instruction.op == Op::Call && !allowed[instruction.index]);
    });
  });
}

}  // namespace

void finish(Module& module) {
  for (Function& function : module.functions) {
    remove_unreachable_blocks(function);
    propagate_copies(function);
    remove_dead_code(function);
    count_references(function);
  }
  mark_guarded_calls(module);
}

void remove_unreachable_blocks(Function& function) {
  std::vector<bool> is_reached(function.blocks.size());
  for (std::vector<BlockId> pending = {0}; !pending.empty();) {
    const BlockId block = pending.back();
    pending.pop_back();
    if (is_reached[block]) continue;
    is_reached[block] = true;
    std::ranges::copy(function.blocks[block].successors(), std::back_inserter(pending));
  }
  std::vector<Block> kept;
  std::vector<BlockId> new_ids(function.blocks.size());
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    new_ids[block] = static_cast<BlockId>(kept.size());
    if (is_reached[block]) kept.push_back(std::move(function.blocks[block]));
  }
  for (Block& block : kept)
    for (BlockId& target : block.instructions.back().targets) target = new_ids[target];
  function.blocks = std::move(kept);
}

void propagate_copies(Function& function) {
  // A register is a copy of `source` while neither has been assigned since, and only within one block.
  struct Copy {
    Reg source = 0;
    std::size_t made_at = 0;
  };
  std::vector<Copy> copies(function.registers.size());
  std::vector<std::size_t> assigned_at(function.registers.size());
  std::size_t now = 0;
  for (Block& block : function.blocks) {
    const std::size_t block_start = now;
    for (Instruction& instruction : block.instructions) {
      ++now;
      for (Reg& reg : instruction.operands) {
        const auto [source, made_at] = copies[reg];
        if (made_at > block_start && assigned_at[reg] == made_at && assigned_at[source] < made_at) reg = source;
      }
      for (const Reg reg : instruction.results) assigned_at[reg] = now;
      if (instruction.op == Op::Move) copies[instruction.results[0]] = {instruction.operands[0], now};
    }
  }
}

void remove_dead_code(Function& function) {
  const Liveness liveness(function);
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    std::vector<Instruction>& instructions = function.blocks[id].instructions;
    std::set<Reg> live = liveness.at_end(id);
    std::vector<Instruction> kept;
    for (std::size_t i = instructions.size(); i-- > 0;) {
      Instruction& instruction = instructions[i];
      if (info(instruction.op).is_pure && !live.contains(instruction.results[0])) continue;
      if (instruction.op == Op::Move) {
        if (instruction.results == instruction.operands) continue;
        if (i > 0 && !live.contains(instruction.operands[0]) &&
            write_directly(function, instructions[i - 1], instruction))
          continue;
      }
      liveness.step_back(instruction, live);
      kept.push_back(instruction);
    }
    instructions.assign(std::make_move_iterator(kept.rbegin()), std::make_move_iterator(kept.rend()));
  }
}

void mark_guarded_calls(Module& module) {
  constexpr int deepest_unguarded = 3;
  std::vector<bool> is_shallow(module.functions.size());
  for (int depth = 0; depth < deepest_unguarded; ++depth) {
    const std::vector<bool> known = is_shallow;
    for (FunctionId id = 0; id < known.size(); ++id) is_shallow[id] = only_calls(module.functions[id], known);
  }
  for (Function& function : module.functions)
    for (Block& block : function.blocks)
      for (Instruction& instruction : block.instructions)
        if (instruction.op == Op::Call) instruction.extra = !is_shallow[instruction.index];
}

void inline_globals(Module& module, const std::map<std::uint32_t, std::int64_t>& known) {
  for (Function& function : module.functions) {
    for (Block& block : function.blocks) {
      for (Instruction& instruction : block.instructions) {
        const auto found = instruction.op == Op::LoadGlobal ? known.find(instruction.index) : known.end();
        if (found == known.end()) continue;
        const Reg constant = function.add_register(function.registers[instruction.results[0]].kind, found->second);
        instruction = {Op::Move, instruction.results, {constant}};
      }
    }
  }
}

}  // namespace pfl::ir
