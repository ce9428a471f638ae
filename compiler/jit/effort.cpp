#include "compiler/jit/effort.h"

#include <algorithm>

#include "compiler/ir/loops.h"

namespace pfl::jit {
namespace {

using Role = ir::Provenance::Role;

std::vector<bool> blocks_in_loops(const ir::Function& function) {
  std::vector<bool> is_in_loop(function.blocks.size());
  for (const ir::Loop& loop : ir::find_loops(function))
    for (const ir::BlockId block : loop.blocks) is_in_loop[block] = true;
  return is_in_loop;
}

bool has_loop(const ir::Function& function) {
  return std::ranges::any_of(function.blocks,
                             [](const ir::Block& block) { return block.instructions.back().op == ir::Op::Loop; });
}

/// Finds the functions that a loop, a closure or a recursion leads to directly.
class RepeatFinder {
 public:
  explicit RepeatFinder(const ir::Module& module) : module_(module), visits_(module.functions.size()) {}

  void visit(ir::FunctionId id) {
    if (visits_[id] == Visit::Open) repeated.push_back(id);
    if (visits_[id] != Visit::New) return;
    visits_[id] = Visit::Open;
    const ir::Function& function = module_.functions[id];
    repeated.insert(repeated.end(), function.rules.begin(), function.rules.end());
    const std::vector<bool> is_in_loop = blocks_in_loops(function);
    for (ir::BlockId block = 0; block < function.blocks.size(); ++block) {
      for (const ir::Instruction& one : function.blocks[block].instructions) {
        if (one.op == ir::Op::NewClosure) repeated.push_back(one.index);
        if (one.op != ir::Op::Call) continue;
        if (is_in_loop[block] || is_import_of_function(function, one.index)) repeated.push_back(one.index);
        visit(one.index);
      }
    }
    visits_[id] = Visit::Done;
  }

  std::vector<ir::FunctionId> repeated;

 private:
  enum class Visit : std::uint8_t { New, Open, Done };

  /// The next script may call it in a loop.
  bool is_import_of_function(const ir::Function& caller, ir::FunctionId callee) const {
    const ir::Provenance& called = module_.functions[callee].provenance;
    return !caller.provenance.is_imported && called.is_imported && called.role == Role::Plain;
  }

  const ir::Module& module_;
  std::vector<Visit> visits_;
};

/// By function: whether `roots` lead to it, by way of none for which `is_barrier` holds.
std::vector<bool> find_reached(const ir::Module& module, std::vector<ir::FunctionId> roots, const auto& is_barrier) {
  std::vector<bool> is_reached(module.functions.size());
  while (!roots.empty()) {
    const ir::FunctionId id = roots.back();
    roots.pop_back();
    const ir::Function& function = module.functions[id];
    if (is_reached[id] || is_barrier(function)) continue;
    is_reached[id] = true;
    roots.insert(roots.end(), function.rules.begin(), function.rules.end());
    for (const ir::Block& block : function.blocks)
      for (const ir::Instruction& one : block.instructions)
        if (one.op == ir::Op::Call || one.op == ir::Op::NewClosure) roots.push_back(one.index);
  }
  return is_reached;
}

/// By function: whether it may run often. An imported filter counts as rare, as its work is in its loops.
std::vector<bool> find_frequent(const ir::Module& module, const std::vector<ir::FunctionId>& entries) {
  RepeatFinder finder(module);
  for (const ir::FunctionId id : entries)
    if (id != module.entry) finder.repeated.push_back(id);
  for (const ir::FunctionId id : ir::reachable_from(module, entries)) finder.visit(id);
  return find_reached(module, finder.repeated, [](const ir::Function& function) {
    return function.provenance.is_imported && function.provenance.role == Role::Filter;
  });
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

}  // namespace

std::size_t size_of(const ir::Function& function) {
  std::size_t size = 0;
  for (const ir::Block& block : function.blocks) size += block.instructions.size();
  return size;
}

std::vector<Effort> plan_effort(const ir::Module& module, const std::vector<ir::FunctionId>& entries,
                                const ir::LanePlanner& lanes) {
  const std::vector<bool> is_frequent = find_frequent(module, entries);
  const std::vector<bool> is_superseded = find_superseded(module, entries, lanes);
  // The library's recipes are many, and each runs a few times.
  const std::vector<bool> is_outside_recipes =
      find_reached(module, entries, [](const ir::Function& function) { return function.is_recipe; });
  std::vector<Effort> efforts(module.functions.size(), Effort::Translate);
  for (ir::FunctionId id = 0; id < efforts.size(); ++id) {
    const ir::Function& function = module.functions[id];
    // A library has hundreds of productions, and each spends its time in the builtins and functions that it calls.
    if (function.is_rule || is_superseded[id] || !is_outside_recipes[id]) continue;
    const std::size_t size = size_of(function);
    if (is_frequent[id] && size <= largest_optimised) {
      efforts[id] = Effort::Optimise;
    } else if (has_loop(function)) {
      efforts[id] = size <= largest_small_function ? Effort::Optimise : Effort::OptimiseLoops;
    }
  }
  return efforts;
}

}  // namespace pfl::jit
