#include "compiler/ir/builder.h"

#include <bit>

#include "runtime/base/error.h"

namespace pfl::ir {

Builder::Builder(std::string name, std::span<const SlotKind> parameters, std::vector<SlotKind> results)
    : function_{std::move(name), {}, static_cast<std::uint32_t>(parameters.size()), std::move(results), {Block{}}} {
  fresh(parameters);
}

Value Builder::fresh(std::span<const SlotKind> kinds) {
  Value value;
  for (const SlotKind one : kinds) value.push_back(function_.add_register(one));
  return value;
}

Reg Builder::constant(SlotKind kind, std::int64_t bits) {
  const auto [entry, is_new] = constants_.try_emplace({kind, bits});
  if (is_new) entry->second = function_.add_register(kind, bits);
  return entry->second;
}

Reg Builder::real(double value) { return constant(SlotKind::Float, std::bit_cast<std::int64_t>(value)); }

Reg Builder::index(std::int64_t value) {
  const Reg reg = function_.add_register(SlotKind::Int, value);
  function_.registers[reg].is_index = true;
  return reg;
}

void Builder::emit(Instruction instruction) { function_.blocks.back().instructions.push_back(std::move(instruction)); }

Reg Builder::emit(SlotKind result, Instruction instruction) {
  const Reg reg = function_.add_register(result);
  instruction.results = {reg};
  emit(std::move(instruction));
  return reg;
}

void Builder::assign(const Value& to, const Value& from) {
  if (to.size() != from.size()) throw InternalError("a value has the wrong number of slots");
  for (std::size_t i = 0; i < to.size(); ++i)
    if (to[i] != from[i]) emit({Op::Move, {to[i]}, {from[i]}});
}

Value Builder::copy(const Value& from) {
  Value to;
  for (const Reg reg : from) to.push_back(emit(kind(reg), {Op::Move, {}, {reg}}));
  return to;
}

Label Builder::new_label() {
  blocks_.push_back(0);
  return {static_cast<std::uint32_t>(blocks_.size() - 1)};
}

void Builder::start(Label label) {
  // An empty block was opened by a jump, or has a label that may as well name the same block.
  if (!function_.blocks.back().instructions.empty() || function_.blocks.size() == 1) jump(label);
  blocks_[label.index] = static_cast<BlockId>(function_.blocks.size() - 1);
}

void Builder::branch(Reg condition, Label yes, Label no) {
  if (const auto known = function_.registers[condition].constant) {
    jump(*known ? yes : no);
  } else {
    end_block({.op = Op::Branch, .operands = {condition}, .targets = {yes.index, no.index}});
  }
}

void Builder::end_block(Instruction terminator) {
  emit(std::move(terminator));
  function_.blocks.emplace_back();
}

Function Builder::finish() {
  emit({Op::Unreachable});
  for (Block& block : function_.blocks)
    for (BlockId& target : block.instructions.back().targets) target = blocks_[target];
  return std::move(function_);
}

}  // namespace pfl::ir
