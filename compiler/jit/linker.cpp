#include "compiler/jit/linker.h"

#include <cmath>
#include <cstring>

#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#if LLVM_VERSION_MAJOR >= 20
#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#endif
#if LLVM_VERSION_MAJOR >= 21
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>
#endif

#include "compiler/jit/llvm_errors.h"
#include "compiler/jit/symbols.h"
#include "runtime/value/support.h"

namespace pfl::jit {
namespace {

namespace orc = llvm::orc;

using EntryPoint = bool (*)(Machine* machine, const Slot* arguments, Slot* results);
using BatchEntryPoint = bool (*)(Machine* machine, Closure* closure, std::size_t count, const Slot* arguments,
                                 Slot* results);

// A place comes as the slot of its function's first, and the count from there. Adding them here keeps the code for
// each of the many checks short.
void raise_at(Machine* machine, const std::uint64_t* first_place, std::uint32_t offset, support::Fault fault,
              std::int64_t first, std::int64_t second) noexcept {
  support::raise(machine, static_cast<std::uint32_t>(*first_place) + offset, fault, first, second);
}

void add_to_trace_at(Machine* machine, const std::uint64_t* first_place, std::uint32_t offset) noexcept {
  support::add_to_trace(machine, static_cast<std::uint32_t>(*first_place) + offset);
}

/// Generated code can call these and the builtins, and nothing else in the process.
orc::SymbolMap runtime_symbols(orc::ExecutionSession& session) {
  orc::SymbolMap symbols;
  const auto bind = [&](const char* name, auto* function) {
    symbols[session.intern(name)] = {orc::ExecutorAddr::fromPtr(function),
                                     llvm::JITSymbolFlags::Exported | llvm::JITSymbolFlags::Callable};
  };
  bind(symbol::raise, &raise_at);
  bind(symbol::add_to_trace, &add_to_trace_at);
  bind(symbol::destroy, &support::destroy);
  bind(symbol::new_list, &support::new_list);
  bind(symbol::new_closure, &support::new_closure);
  bind(symbol::make_writable, &support::make_writable);
  // What LLVM itself may call where the CPU has no instruction.
  bind("memcpy", &::memcpy);
  bind("memmove", &::memmove);
  bind("memset", &::memset);
  bind("fma", static_cast<double (*)(double, double, double)>(::fma));
  using Rounding = double (*)(double);
  for (const auto& [name, function] :
       {std::pair<const char*, Rounding>{"floor", ::floor}, {"ceil", ::ceil}, {"round", ::round}, {"trunc", ::trunc}})
    bind(name, function);
  return symbols;
}

class Jit final : public Engine {
 public:
  Jit() : session_(value_or_throw(orc::SelfExecutorProcessControl::Create())), linker_(session_) {}
  Jit(const Jit&) = delete;
  Jit& operator=(const Jit&) = delete;
  ~Jit() override { llvm::consumeError(session_.endSession()); }

  void link(const UnitPlan& plan, const std::vector<std::shared_ptr<const Pack>>& packs) {
    orc::JITDylib& runtime = session_.createBareJITDylib("runtime");
    throw_if_failed(runtime.define(orc::absoluteSymbols(runtime_symbols(session_))));
    std::map<Digest, orc::ExecutorAddr> units;
    std::multimap<Digest, std::uint64_t*> tables;
    for (std::size_t number = 0; const auto& pack : packs) {
      orc::JITDylib& library = session_.createBareJITDylib(std::to_string(number++));
      library.addToLinkOrder(runtime);
      throw_if_failed(linker_.add(library, llvm::MemoryBuffer::getMemBufferCopy(pack->object_file)));
      const auto find = [&](const char* name) {
        return value_or_throw(session_.lookup({&library}, name)).getAddress();
      };
      const auto* addresses = find(symbol::units).toPtr<const std::uint64_t*>();
      for (const Digest& key : pack->units) units.emplace(key, *addresses++);
      auto* slots = find(symbol::links).toPtr<std::uint64_t*>();
      for (const auto& [name, first_slot] : pack->tables) tables.emplace(name, slots + first_slot);
    }

    entry_points_.resize(plan.function_count());
    batch_entry_points_.resize(plan.function_count());
    std::vector<orc::ExecutorAddr> callees(plan.function_count());
    for (const Unit& unit : plan.units()) {
      const orc::ExecutorAddr address = units.at(unit.key);
      switch (unit.use) {
        case Unit::Use::Direct: callees[unit.function] = address; break;
        case Unit::Use::Entry: entry_points_[unit.function] = address.toPtr<EntryPoint>(); break;
        case Unit::Use::Batch: batch_entry_points_[unit.function] = address.toPtr<BatchEntryPoint>();
      }
    }
    for (const auto& [id, table] : plan.all_links())
      for (auto [copy, end] = tables.equal_range(table.name); copy != end; ++copy)
        fill(copy->second, table, plan.function(id), callees);
  }

  bool call(Context& context, std::uint32_t function, const Slot* arguments, Slot* results) const override {
    return entry_points_[function](&context, arguments, results);
  }

  bool call_batch(Context& context, Closure* closure, BatchWidths widths, std::size_t count, const Slot* arguments,
                  Slot* results) const override {
    if (const BatchEntryPoint in_lanes = batch_entry_points_[closure->function]) {
      const std::int64_t depth_left = context.depth_left;
      if (in_lanes(&context, closure, count, arguments, results)) return true;
      // Only item by item is the first failure found, with its trace.
      context.forget_failure();
      context.depth_left = depth_left;
    }
    return Engine::call_batch(context, closure, widths, count, arguments, results);
  }

 private:
  void fill(std::uint64_t* slots, const LinkTable& table, const ir::Function& function,
            const std::vector<orc::ExecutorAddr>& callees) const {
    for (const auto& [link, slot] : table.slots) {
      switch (link.kind) {
        case Link::Kind::FirstPlace: slots[slot] = table.first_place; break;
        case Link::Kind::Index:
          slots[slot] = static_cast<std::uint64_t>(function.registers[link.number].constant.value());
          break;
        case Link::Kind::Callee: slots[slot] = callees[link.number].getValue(); break;
        case Link::Kind::EntryPoints: slots[slot] = orc::ExecutorAddr::fromPtr(entry_points_.data()).getValue(); break;
        default: slots[slot] = link.number;
      }
    }
  }

  orc::ExecutionSession session_;
  orc::ObjectLinkingLayer linker_;
  /// By function. The second is null for one that has no vector form.
  std::vector<EntryPoint> entry_points_;
  std::vector<BatchEntryPoint> batch_entry_points_;
};

}  // namespace

std::unique_ptr<Engine> link(const UnitPlan& plan, const std::vector<std::shared_ptr<const Pack>>& packs) {
  auto engine = std::make_unique<Jit>();
  engine->link(plan, packs);
  return engine;
}

}  // namespace pfl::jit
