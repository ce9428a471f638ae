#include "compiler/jit/effort.h"

#include "compiler/ir/loops.h"

namespace pfl::jit {
namespace {

/// In instructions: the largest code that is optimised as a whole, if it runs a few times and if it may run often.
constexpr std::size_t largest_if_rare = 100;
constexpr std::size_t largest_if_frequent = 1500;

std::vector<bool> blocks_in_loops(const ir::Function& function) {
  std::vector<bool> is_in_loop(function.blocks.size());
  for (const ir::Loop& loop : ir::find_loops(function))
    for (const ir::BlockId block : loop.blocks) is_in_loop[block] = true;
  return is_in_loop;
}

/// By function: whether a loop, a closure or a recursion can lead to it.
std::vector<bool> find_frequent(const ir::Module& module, const std::vector<ir::FunctionId>& entries) {
  std::vector<ir::FunctionId> roots;
  for (const ir::FunctionId id : entries)
    if (id != module.entry) roots.push_back(id);
  for (const ir::FunctionId id : ir::reachable_from(module, entries)) {
    const ir::Function& function = module.functions[id];
    roots.insert(roots.end(), function.rules.begin(), function.rules.end());
    const std::vector<bool> is_in_loop = blocks_in_loops(function);
    for (ir::BlockId block = 0; block < function.blocks.size(); ++block) {
      for (const ir::Instruction& one : function.blocks[block].instructions) {
        // Ids are given in the order of first call, so each cycle has a call that goes no further up.
        const bool may_repeat = one.op == ir::Op::Call && (is_in_loop[block] || (one.extra && one.index <= id));
        if (may_repeat || one.op == ir::Op::NewClosure) roots.push_back(one.index);
      }
    }
  }
  std::vector<bool> is_frequent(module.functions.size());
  for (const ir::FunctionId id : ir::reachable_from(module, roots)) is_frequent[id] = true;
  return is_frequent;
}

/// By function: whether it always runs in its vector form, so that the plain one serves only to report a failure.
std::vector<bool> find_superseded(const ir::Module& module, const std::vector<ir::FunctionId>& entries,
                                  const ir::LanePlanner& lanes) {
  std::vector<bool> is_superseded(module.functions.size(), !lanes.closures().empty());
  if (lanes.closures().empty()) return is_superseded;
  std::vector<ir::FunctionId> pending = ir::reachable_from(module, entries);
  std::erase_if(pending, [&](ir::FunctionId id) { return lanes.runs_in_lanes(id); });
  for (const ir::FunctionId id : entries)
    if (module.functions[id].batching != ir::Batching::Always) pending.push_back(id);
  while (!pending.empty()) {
    const ir::FunctionId id = pending.back();
    pending.pop_back();
    if (!is_superseded[id]) continue;
    is_superseded[id] = false;
    for (const ir::Block& block : module.functions[id].blocks)
      for (const ir::Instruction& one : block.instructions)
        if (one.op == ir::Op::Call ||
            (one.op == ir::Op::NewClosure && module.functions[one.index].batching != ir::Batching::Always))
          pending.push_back(one.index);
  }
  return is_superseded;
}

/// By function: whether it serves only the library's recipes. They are many, and each runs a few times.
std::vector<bool> find_recipes(const ir::Module& module) {
  ir::Module cut = module;
  std::vector<ir::FunctionId> recipes;
  for (ir::FunctionId id = 0; id < module.functions.size(); ++id) {
    if (!module.functions[id].is_recipe) continue;
    recipes.push_back(id);
    cut.functions[id].blocks.clear();
  }
  std::vector<bool> is_in_recipe(module.functions.size());
  for (const ir::FunctionId id : ir::reachable_from(module, recipes)) is_in_recipe[id] = true;
  std::vector<ir::FunctionId> others;
  for (ir::FunctionId id = 0; id < is_in_recipe.size(); ++id)
    if (!is_in_recipe[id]) others.push_back(id);
  for (const ir::FunctionId id : ir::reachable_from(cut, others)) is_in_recipe[id] = module.functions[id].is_recipe;
  return is_in_recipe;
}

}  // namespace

EffortPlan plan_effort(const ir::Module& module, const std::vector<ir::FunctionId>& entries,
                       const ir::LanePlanner& lanes) {
  EffortPlan plan{module, {}, static_cast<ir::FunctionId>(module.functions.size()), entries};
  const std::vector<bool> is_frequent = find_frequent(module, entries);
  const std::vector<bool> is_superseded = find_superseded(module, entries, lanes);
  const std::vector<bool> is_in_recipe = find_recipes(module);
  for (ir::FunctionId id = 0; id < plan.first_loop; ++id) {
    // A library has hundreds of productions, and each spends its time in the builtins and functions that it calls.
    if (module.functions[id].is_rule || is_superseded[id] || is_in_recipe[id]) {
      plan.efforts.push_back(Effort::Translate);
      continue;
    }
    std::size_t size = 0;
    for (const ir::Block& block : module.functions[id].blocks) size += block.instructions.size();
    const bool is_small = size <= (is_frequent[id] ? largest_if_frequent : largest_if_rare);
    plan.efforts.push_back(is_small ? Effort::Optimise : Effort::Translate);
    if (!is_small) ir::outline_loops(plan.module, id, largest_if_frequent);
  }
  plan.efforts.resize(plan.module.functions.size(), Effort::Optimise);
  return plan;
}

}  // namespace pfl::jit
