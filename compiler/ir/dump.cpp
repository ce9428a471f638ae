// The IR as text, for `--dump ir`. A register's letter gives its kind: int, float or reference.
#include <bit>
#include <numeric>

#include <fmt/core.h>

#include "compiler/ir/ir.h"
#include "runtime/base/text.h"

namespace pfl::ir {
namespace {

std::string spell(const Function& function, const std::vector<Reg>& regs) {
  std::string text;
  for (const Reg reg : regs) {
    const auto& [kind, constant, is_index] = function.registers[reg];
    if (!text.empty()) text += ", ";
    if (!constant) {
      text += fmt::format("{}{}", "ifr"[static_cast<std::size_t>(kind)], reg);
    } else if (kind == SlotKind::Float) {
      text += format_float(std::bit_cast<double>(*constant)) + "f";
    } else {
      text += kind == SlotKind::Ref ? "null" : std::to_string(*constant);
    }
  }
  return text;
}

std::string subject(const Module& module, const Tables& tables, const Instruction& instruction) {
  switch (instruction.op) {
    case Op::Call:
    case Op::NewClosure: return fmt::format(" @{}.{}", module.functions[instruction.index].name, instruction.index);
    case Op::CallNative: return fmt::format(" @{}", tables.native_calls[instruction.index].name);
    case Op::NewList: return " " + tables.types[instruction.index]->spelling();
    case Op::LoadGlobal:
    case Op::LoadItem:
    case Op::TakeItem:
    case Op::StoreItem:
    case Op::LoadCapture:
    case Op::StoreCapture: return fmt::format(" .{}", instruction.index);
    default: return {};
  }
}

std::string spell(const Module& module, const Tables& tables, const Function& function,
                  const Instruction& instruction) {
  std::string text = instruction.results.empty() ? "" : spell(function, instruction.results) + " = ";
  text += std::string(info(instruction.op).name) + subject(module, tables, instruction);
  if (!instruction.operands.empty()) text += " " + spell(function, instruction.operands);
  for (const BlockId target : instruction.targets) text += fmt::format(" -> b{}", target);
  if (!info(instruction.op).can_fail) return text;
  const Span& span = tables.places[instruction.place].span;
  return fmt::format("{:56}  # line {}", text, span.file->line_of(span.begin));
}

std::string describe_batching(const Function& function, FunctionId id, const Tables& tables) {
  if (function.batching == Batching::Never) return "";
  std::string slots;
  for (unsigned slot = 0; slot < 64; ++slot)
    if ((tables.read_arguments[id] >> slot & 1U) != 0) slots += fmt::format("{}{}", slots.empty() ? "" : ", ", slot);
  return fmt::format("  # in batches, reads [{}]", slots);
}

}  // namespace

std::string dump(const Module& module, const Tables& tables) {
  std::string text;
  for (FunctionId id = 0; id < module.functions.size(); ++id) {
    const Function& function = module.functions[id];
    std::vector<Reg> parameters(function.parameter_count);
    std::iota(parameters.begin(), parameters.end(), 0);
    text += fmt::format("{}fn @{}.{}({}){}\n", id > 0 ? "\n" : "", function.name, id, spell(function, parameters),
                        describe_batching(function, id, tables));
    for (BlockId block = 0; block < function.blocks.size(); ++block) {
      text += fmt::format("b{}:\n", block);
      for (const Instruction& instruction : function.blocks[block].instructions)
        text += fmt::format("  {}\n", spell(module, tables, function, instruction));
    }
  }
  return text;
}

}  // namespace pfl::ir
