#include "compiler/interp/bytecode.h"

#include <algorithm>

namespace pfl::interp {
namespace {

using ir::Op;

/// The steps that it takes over stay in place, for any other jump to them.
void fuse_with_count(Step& branch) {
  if (branch.code != branch_on(Op::LessInt)) return;
  const Step* taken = &branch + branch.index;
  if (taken[0].code != opcode(Op::AddWrapping) || taken[0].result != branch.a || taken[0].a != branch.a ||
      taken[1].code != opcode(Op::Loop))
    return;
  branch.code = count_on;
  branch.c = taken[0].b;
  branch.index += 1 + taken[1].index;
  branch.place = taken[1].place;
}

class Encoder {
 public:
  explicit Encoder(const ir::Function& function)
      : function_(function), slots_(function.registers.size()), reads_(function.registers.size()) {}

  Routine run() {
    assign_slots();
    for (const ir::Block& block : function_.blocks) {
      block_starts_.push_back(size());
      for (const ir::Instruction& instruction : block.instructions) encode(instruction);
    }
    for (const auto& [at, targets] : jumps_) {
      Step& step = routine_.steps[static_cast<std::size_t>(at)];
      step.index = block_starts_[targets.front()] - at;
      step.extra = block_starts_[targets.back()] - at;
    }
    for (Step& step : routine_.steps) fuse_with_count(step);
    return std::move(routine_);
  }

 private:
  std::int32_t size() const { return static_cast<std::int32_t>(routine_.steps.size()); }

  void assign_slots() {
    std::vector<bool> is_used(function_.registers.size());
    for (const ir::Block& block : function_.blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        for (const ir::Reg reg : instruction.results) is_used[reg] = true;
        for (const ir::Reg reg : instruction.operands) ++reads_[reg];
      }
    }
    std::uint32_t next = 0;
    for (; next < function_.parameter_count; ++next) slots_[next] = next;
    for (ir::Reg reg = next; reg < slots_.size(); ++reg) {
      if (!function_.registers[reg].constant || reads_[reg] == 0) continue;
      routine_.constants.push_back({*function_.registers[reg].constant});
      slots_[reg] = next++;
    }
    for (ir::Reg reg = function_.parameter_count; reg < slots_.size(); ++reg)
      if (is_used[reg]) slots_[reg] = next++;
    routine_.parameter_count = function_.parameter_count;
    routine_.register_count = routine_.frame_size = next;
  }

  bool fuse_with_comparison(const ir::Instruction& branch) {
    if (size() == block_starts_.back() || reads_[branch.operands[0]] > 1) return false;
    Step& last = routine_.steps.back();
    if (last.code < opcode(Op::EqualInt) || last.code > opcode(Op::LessOrEqualFloat) ||
        last.result != slots_[branch.operands[0]])
      return false;
    last.code = branch_on(static_cast<Op>(last.code));
    jumps_.emplace_back(size() - 1, branch.targets);
    return true;
  }

  bool fuse_with_product(const ir::Instruction& sum) {
    if (size() == block_starts_.back() || routine_.steps.back().code != opcode(Op::MultiplyFloat)) return false;
    Step& last = routine_.steps.back();
    const auto is_product = [&](ir::Reg reg) { return slots_[reg] == last.result && reads_[reg] == 1; };
    const bool is_second = is_product(sum.operands[1]);
    if (!is_second && (sum.op != Op::AddFloat || !is_product(sum.operands[0]))) return false;
    last.code = sum.op == Op::AddFloat ? add_product : subtract_product;
    last.result = slots_[sum.results[0]];
    last.c = slots_[sum.operands[is_second ? 0 : 1]];
    return true;
  }

  void encode(const ir::Instruction& instruction) {
    const Op op = instruction.op;
    if (op == Op::Jump && instruction.targets[0] == block_starts_.size()) return;
    if (op == Op::Branch && fuse_with_comparison(instruction)) return;
    if ((op == Op::AddFloat || op == Op::SubtractFloat) && fuse_with_product(instruction)) return;
    if (!instruction.targets.empty()) jumps_.emplace_back(size(), instruction.targets);

    Step step{opcode(op),
              0,
              0,
              0,
              0,
              static_cast<std::int32_t>(instruction.index),
              static_cast<std::int32_t>(instruction.extra),
              instruction.place};
    if (op == Op::Call || op == Op::CallClosure || op == Op::CallNative || op == Op::Return) {
      step.a = static_cast<std::uint32_t>(routine_.lists.size());
      step.b = static_cast<std::uint32_t>(instruction.operands.size());
      step.c = static_cast<std::uint32_t>(instruction.results.size());
      for (const ir::Reg reg : instruction.operands) routine_.lists.push_back(slots_[reg]);
      for (const ir::Reg reg : instruction.results) routine_.lists.push_back(slots_[reg]);
      routine_.frame_size = std::max(routine_.frame_size, routine_.register_count + step.b + step.c);
    } else {
      const auto slot = [&](const std::vector<ir::Reg>& regs, std::size_t i) {
        return i < regs.size() ? slots_[regs[i]] : 0;
      };
      step.result = slot(instruction.results, 0);
      step.a = slot(instruction.operands, 0);
      step.b = slot(instruction.operands, 1);
      step.c = slot(instruction.operands, 2);
    }
    routine_.steps.push_back(step);
  }

  const ir::Function& function_;
  Routine routine_;
  /// By register.
  std::vector<std::uint32_t> slots_, reads_;
  std::vector<std::int32_t> block_starts_;
  std::vector<std::pair<std::int32_t, std::vector<ir::BlockId>>> jumps_;
};

}  // namespace

Routine encode(const ir::Function& function) { return Encoder(function).run(); }

}  // namespace pfl::interp
