#include "compiler/jit/links.h"

#include <algorithm>

namespace pfl::jit {
namespace {

using ir::Op;
using Kind = Link::Kind;

std::uint32_t first_place_in(const ir::Function& function) {
  std::uint32_t first = UINT32_MAX;
  for (const ir::Block& block : function.blocks)
    for (const ir::Instruction& one : block.instructions)
      if (ir::info(one.op).can_fail) first = std::min(first, one.place);
  return first;
}

/// Writes all that the machine code depends on, and gives out slots on the way.
class CanonicalWriter {
 public:
  CanonicalWriter(const ir::Function& function, LinkTable& table) : function_(function), table_(table) {}

  std::string write() {
    slot({Kind::FirstPlace});
    std::vector<SlotKind> variables;
    for (const ir::Register& reg : function_.registers) {
      ranks_.push_back(variables.size());
      if (!reg.constant) variables.push_back(reg.kind);
    }
    add_all(variables);
    add(function_.parameter_count);
    add_all(function_.results);
    for (const ir::Block& block : function_.blocks) {
      add(block.instructions.size());
      for (const ir::Instruction& one : block.instructions) add_instruction(one);
    }
    return std::move(bytes_);
  }

 private:
  void add(std::size_t number) { append_bytes(bytes_, static_cast<std::uint32_t>(number)); }
  void add_all(const auto& numbers) {
    add(numbers.size());
    for (const auto number : numbers) append_bytes(bytes_, number);
  }

  std::uint32_t slot(Link link) {
    const auto [entry, is_new] = table_.slots.try_emplace(link, static_cast<std::uint32_t>(table_.slots.size()));
    if (is_new && link.kind == Kind::Callee) table_.callees.push_back(link.number);
    return entry->second;
  }

  void add_instruction(const ir::Instruction& one) {
    std::uint32_t index = one.index;
    std::uint32_t extra = one.extra;
    switch (one.op) {
      case Op::LoadGlobal: index = slot({Kind::Global, index}); break;
      case Op::NewList: index = slot({Kind::Type, index}); break;
      case Op::NewClosure:
        index = slot({Kind::Closure, index});
        extra = slot({Kind::Type, extra});
        break;
      case Op::Call: index = slot({Kind::Callee, index}); break;
      case Op::CallClosure: index = slot({Kind::EntryPoints}); break;
      case Op::CallNative: index = slot({Kind::Native, index}); break;
      default: break;
    }
    append_bytes(bytes_, one.op);
    add(index);
    add(extra);
    if (ir::info(one.op).can_fail) add(one.place - table_.first_place);
    add_registers(one.results);
    add_registers(one.operands);
    add_all(one.targets);
  }

  /// Constants go by value, as the number of one's register depends on which others are equal to it, used or not.
  void add_registers(const std::vector<ir::Reg>& regs) {
    add(regs.size());
    for (const ir::Reg reg : regs) {
      const auto& [kind, constant, is_index] = function_.registers[reg];
      bytes_ += is_index ? 'x' : constant ? "ifr"[static_cast<std::size_t>(kind)] : 'v';
      if (constant && !is_index) {
        append_bytes(bytes_, *constant);
      } else {
        add(is_index ? slot({Kind::Index, reg}) : ranks_[reg]);
      }
    }
  }

  const ir::Function& function_;
  /// By register: how many before it are not constants.
  std::vector<std::size_t> ranks_;
  LinkTable& table_;
  std::string bytes_;
};

}  // namespace

LinkTable::LinkTable(const ir::Function& function) : first_place(first_place_in(function)) {
  const ir::Provenance& provenance = function.provenance;
  name = digest(provenance.file + '\0' + provenance.signature + '\0', CanonicalWriter(function, *this).write());
}

}  // namespace pfl::jit
