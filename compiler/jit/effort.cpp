#include "compiler/jit/effort.h"

#include <algorithm>
#include <set>

#include "compiler/ir/loops.h"

namespace pfl::jit {
namespace {

bool has_loop(const ir::Function& function) {
  return std::ranges::any_of(function.blocks,
                             [](const ir::Block& block) { return block.instructions.back().op == ir::Op::Loop; });
}

}  // namespace

std::size_t size_of(const ir::Function& function) {
  std::size_t size = 0;
  for (const ir::Block& block : function.blocks) size += block.instructions.size();
  return size;
}

Effort effort_for(const ir::Function& function, Demand demand) {
  // A library has hundreds of productions, and each spends its time in the builtins and functions that it calls.
  if (function.is_rule || demand == Demand::Idle) return Effort::Translate;
  const std::size_t size = size_of(function);
  if (demand == Demand::Frequent && size <= largest_optimised) return Effort::Optimise;
  if (!has_loop(function)) return Effort::Translate;
  return size <= largest_small_function ? Effort::Optimise : Effort::OptimiseLoops;
}

std::vector<ir::FunctionId> called_in_loops(const ir::Function& function) {
  std::set<ir::FunctionId> callees;
  for (const ir::Loop& loop : ir::find_loops(function))
    for (const ir::BlockId block : loop.blocks)
      for (const ir::Instruction& one : function.blocks[block].instructions)
        if (one.op == ir::Op::Call) callees.insert(one.index);
  return {callees.begin(), callees.end()};
}

Demand demand_of_call(const ir::Function& caller, Demand of_caller, const ir::Function& callee, bool repeats) {
  using enum ir::Provenance::Role;
  if (of_caller == Demand::Idle || callee.is_recipe) return Demand::Idle;
  if (callee.provenance.is_imported) {
    // A filter's work is in its loops. Any other function may be in a loop of the next script.
    if (callee.provenance.role == Filter) return Demand::Rare;
    if (callee.provenance.role == Plain && !caller.provenance.is_imported) return Demand::Frequent;
  }
  return repeats ? Demand::Frequent : of_caller;
}

}  // namespace pfl::jit
