// Writes one function, block by block.
#pragma once

#include <map>
#include <span>

#include "compiler/ir/ir.h"

namespace pfl::ir {

/// The registers of one value, a slot each.
using Value = std::vector<Reg>;

/// A block that can be jumped to before it is written.
struct Label {
  std::uint32_t index;
};

class Builder {
 public:
  Builder(std::string name, std::span<const SlotKind> parameters, std::vector<SlotKind> results);

  SlotKind kind(Reg reg) const { return function_.registers[reg].kind; }
  Value fresh(std::span<const SlotKind> kinds);
  Reg constant(SlotKind kind, std::int64_t bits);
  Reg integer(std::int64_t value) { return constant(SlotKind::Int, value); }
  Reg real(double value);
  /// See `Register::is_index`. Each is a register of its own, so that the code is the same whichever are equal.
  Reg index(std::int64_t value);
  std::optional<std::int64_t> constant_in(Reg reg) const { return function_.registers[reg].constant; }

  void emit(Instruction instruction);
  /// Gives the instruction one new register as its result.
  Reg emit(SlotKind result, Instruction instruction);
  void assign(const Value& to, const Value& from);
  Value copy(const Value& from);

  Label new_label();
  /// Goes on in a new block, which the present one falls into.
  void start(Label label);
  /// What follows one of these is unreachable until the next `start`.
  void jump(Label label) { end_block({.op = Op::Jump, .targets = {label.index}}); }
  void loop(Label label, std::uint32_t place) { end_block({.op = Op::Loop, .place = place, .targets = {label.index}}); }
  void branch(Reg condition, Label yes, Label no);
  void leave(Value results) { end_block({Op::Return, {}, std::move(results)}); }
  void unreachable() { end_block({Op::Unreachable}); }

  Function finish();

 private:
  void end_block(Instruction terminator);

  Function function_;
  std::map<std::pair<SlotKind, std::int64_t>, Reg> constants_;
  /// By label. Until `finish`, targets are labels.
  std::vector<BlockId> blocks_;
};

}  // namespace pfl::ir
