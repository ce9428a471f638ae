#include "compiler/ir/ir.h"

#include <set>

namespace pfl::ir {

Reg Function::add_register(SlotKind kind, std::optional<std::int64_t> constant) {
  registers.push_back({kind, constant});
  return static_cast<Reg>(registers.size() - 1);
}

std::vector<std::vector<BlockId>> predecessors(const Function& function) {
  std::vector<std::vector<BlockId>> all(function.blocks.size());
  for (BlockId block = 0; block < function.blocks.size(); ++block)
    for (const BlockId successor : function.blocks[block].successors()) all[successor].push_back(block);
  return all;
}

std::vector<FunctionId> reachable_from(const Module& module, std::vector<FunctionId> roots) {
  std::set<FunctionId> reached(roots.begin(), roots.end());
  while (!roots.empty()) {
    const Function& function = module.functions[roots.back()];
    roots.pop_back();
    for (const FunctionId rule : function.rules)
      if (reached.insert(rule).second) roots.push_back(rule);
    for (const Block& block : function.blocks)
      for (const Instruction& instruction : block.instructions)
        if ((instruction.op == Op::Call || instruction.op == Op::NewClosure) &&
            reached.insert(instruction.index).second)
          roots.push_back(instruction.index);
  }
  return {reached.begin(), reached.end()};
}

}  // namespace pfl::ir
