#include "compiler/lower/closure_flow.h"

namespace pfl::lowering {
namespace {

using ir::Op;

/// What may become of a closure, as bits.
using Fates = unsigned;
constexpr Fates batched = 1, called = 2, lost = 4;

class Follower {
 public:
  Follower(const ir::Module& module, const std::set<std::uint32_t>& batch_calls)
      : module_(module), batch_calls_(batch_calls) {}

  Fates of(ir::FunctionId id, ir::Reg reg, int depth = 0) {
    constexpr int deepest = 64;
    // A cycle finds this first answer.
    const auto [entry, is_new] = known_.try_emplace({id, reg}, lost);
    if (!is_new || depth == deepest) return entry->second;
    Fates fates = 0;
    for (const auto& [one, operand] : readers(id, reg)) fates |= of_operand(id, *one, operand, depth + 1);
    return entry->second = fates;
  }

 private:
  using Readers = std::vector<std::pair<const ir::Instruction*, ir::Reg>>;

  /// The instructions that read a reference, each with the number of the operand.
  const Readers& readers(ir::FunctionId id, ir::Reg reg) {
    const auto [entry, is_new] = readers_.try_emplace(id);
    if (!is_new) return entry->second[reg];
    const ir::Function& function = module_.functions[id];
    for (const ir::Block& block : function.blocks)
      for (const ir::Instruction& one : block.instructions)
        for (ir::Reg i = 0; i < one.operands.size(); ++i)
          if (function.registers[one.operands[i]].kind == SlotKind::Ref)
            entry->second[one.operands[i]].emplace_back(&one, i);
    return entry->second[reg];
  }

  Fates of_operand(ir::FunctionId id, const ir::Instruction& one, ir::Reg operand, int depth) {
    switch (one.op) {
      case Op::Retain:
      case Op::Release: return 0;
      case Op::StoreCapture: return operand == 0 ? 0 : lost;
      case Op::Move: return of(id, one.results[0], depth);
      case Op::Call: return of(one.index, operand, depth);
      case Op::CallClosure: return operand == 0 ? called : lost;
      case Op::CallNative: return batch_calls_.contains(one.index) ? batched : lost;
      default: return lost;
    }
  }

  const ir::Module& module_;
  const std::set<std::uint32_t>& batch_calls_;
  std::map<std::pair<ir::FunctionId, ir::Reg>, Fates> known_;
  std::map<ir::FunctionId, std::map<ir::Reg, Readers>> readers_;
};

}  // namespace

std::map<ir::FunctionId, ir::Batching> follow_closures(const ir::Module& module,
                                                       const std::set<std::uint32_t>& batch_calls) {
  Follower follower(module, batch_calls);
  std::map<ir::FunctionId, Fates> fates;
  for (ir::FunctionId id = 0; id < module.functions.size(); ++id)
    for (const ir::Block& block : module.functions[id].blocks)
      for (const ir::Instruction& one : block.instructions)
        if (one.op == Op::NewClosure) fates[one.index] |= follower.of(id, one.results[0]);
  using enum ir::Batching;
  std::map<ir::FunctionId, ir::Batching> found;
  for (const auto& [id, all] : fates)
    if ((all & lost) == 0) found[id] = all == batched ? Always : all == (batched | called) ? Sometimes : Never;
  return found;
}

}  // namespace pfl::lowering
