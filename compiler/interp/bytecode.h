// The IR laid out flat for the interpreter: one step for each instruction, over a frame with no unused register.
#pragma once

#include "compiler/ir/ir.h"

namespace pfl::interp {

/// The IR's ops, and after them those that do the work of several: first a comparison with the branch on it.
using Opcode = std::uint32_t;

constexpr Opcode opcode(ir::Op op) { return static_cast<Opcode>(op); }
constexpr Opcode branch_on(ir::Op comparison) {
  return opcode(ir::Op::Unreachable) + 1 + opcode(comparison) - opcode(ir::Op::EqualInt);
}
/// c + a * b and c - a * b, each rounded twice.
constexpr Opcode add_product = branch_on(ir::Op::LessOrEqualFloat) + 1, subtract_product = add_product + 1;
/// The end of a loop over a range: if a < b, it adds c to a and loops.
constexpr Opcode count_on = subtract_product + 1;

/// `result` and the operands `a`, `b` and `c` are slots of the frame. A jump goes `index` steps on, and a branch that
/// is not taken `extra`. Calls and returns list their registers in `Routine::lists`: `b` operands from `a`, then `c`
/// results.
struct Step {
  Opcode code;
  std::uint32_t result, a, b, c;
  std::int32_t index, extra;
  std::uint32_t place;
};

/// A frame holds the parameters, the constants, the other registers, and then room to pass arguments and results in.
struct Routine {
  std::vector<Step> steps;
  std::vector<std::uint32_t> lists;
  std::vector<Slot> constants;
  std::uint32_t parameter_count = 0, register_count = 0, frame_size = 0;
};

Routine encode(const ir::Function& function);

}  // namespace pfl::interp
