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
  explicit CanonicalWriter(LinkTable& table) : table_(table) {}

  std::string write(const ir::Function& function) {
    slot({Kind::FirstPlace});
    add(function.registers.size());
    for (ir::Reg reg = 0; const auto& [kind, constant, is_index] : function.registers) {
      add(static_cast<std::size_t>(kind) * 4 + (constant ? 2 : 0) + (is_index ? 1 : 0));
      if (constant) append_bytes(bytes_, is_index ? std::int64_t{slot({Kind::Index, reg})} : *constant);
      ++reg;
    }
    add(function.parameter_count);
    add_all(function.results);
    for (const ir::Block& block : function.blocks) {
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
    for (const auto* numbers : {&one.results, &one.operands, &one.targets}) add_all(*numbers);
  }

  LinkTable& table_;
  std::string bytes_;
};

}  // namespace

LinkTable::LinkTable(const ir::Function& function) : first_place(first_place_in(function)) {
  const ir::Provenance& provenance = function.provenance;
  name = digest(provenance.file + '\0' + provenance.signature + '\0', CanonicalWriter(*this).write(function));
}

}  // namespace pfl::jit
