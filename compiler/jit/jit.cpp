#include "compiler/jit/jit.h"

#include <cmath>
#include <cstring>

#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>

#include "compiler/jit/backend.h"
#include "compiler/jit/llvm_errors.h"
#include "compiler/jit/object_cache.h"
#include "compiler/jit/symbols.h"
#include "runtime/value/support.h"

namespace pfl {
namespace {

namespace orc = llvm::orc;

using EntryPoint = bool (*)(Machine* machine, const Slot* arguments, Slot* results);
using BatchEntryPoint = bool (*)(Machine* machine, Closure* closure, std::size_t count, const Slot* arguments,
                                 Slot* results);

/// Generated code can call these and the builtins, and nothing else in the process.
orc::SymbolMap runtime_symbols(orc::ExecutionSession& session) {
  orc::SymbolMap symbols;
  const auto bind = [&](const char* name, auto* function) {
    symbols[session.intern(name)] = {orc::ExecutorAddr::fromPtr(function),
                                     llvm::JITSymbolFlags::Exported | llvm::JITSymbolFlags::Callable};
  };
  bind(jit::symbol::raise, &support::raise);
  bind(jit::symbol::add_to_trace, &support::add_to_trace);
  bind(jit::symbol::destroy, &support::destroy);
  bind(jit::symbol::new_list, &support::new_list);
  bind(jit::symbol::new_closure, &support::new_closure);
  bind(jit::symbol::make_writable, &support::make_writable);
  // What LLVM itself may call where the CPU has no instruction.
  bind("memcpy", &::memcpy);
  bind("memmove", &::memmove);
  bind("memset", &::memset);
  using Rounding = double (*)(double);
  for (const auto& [name, function] :
       {std::pair<const char*, Rounding>{"floor", ::floor}, {"ceil", ::ceil}, {"round", ::round}, {"trunc", ::trunc}})
    bind(name, function);
  return symbols;
}

class Jit final : public Engine {
 public:
  Jit() : session_(jit::value_or_throw(orc::SelfExecutorProcessControl::Create())), linker_(session_) {}
  Jit(const Jit&) = delete;
  Jit& operator=(const Jit&) = delete;
  ~Jit() override { llvm::consumeError(session_.endSession()); }

  void link(const std::vector<std::string>& objects) {
    orc::JITDylib& library = session_.createBareJITDylib("script");
    jit::throw_if_failed(library.define(orc::absoluteSymbols(runtime_symbols(session_))));
    for (const std::string& object : objects)
      jit::throw_if_failed(linker_.add(library, llvm::MemoryBuffer::getMemBufferCopy(object)));
    const auto find = [&](const char* name) {
      return jit::value_or_throw(session_.lookup({&library}, name)).getAddress();
    };
    entry_points_ = find(jit::symbol::entry_points).toPtr<const EntryPoint*>();
    batch_entry_points_ = find(jit::symbol::batch_entry_points).toPtr<const BatchEntryPoint*>();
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
  orc::ExecutionSession session_;
  orc::ObjectLinkingLayer linker_;
  const EntryPoint* entry_points_ = nullptr;
  const BatchEntryPoint* batch_entry_points_ = nullptr;
};

}  // namespace

std::unique_ptr<Engine> make_jit(const ir::Module& module, const std::vector<ir::FunctionId>& entries,
                                 const Path& cache_folder) {
  const jit::CacheEntry cached(cache_folder, module, entries);
  std::vector<std::string> objects = cached.load();
  if (objects.empty()) {
    objects = jit::compile(module, entries, jit::Output::ObjectFile);
    cached.store(objects);
  }
  auto engine = std::make_unique<Jit>();
  engine->link(objects);
  return engine;
}

std::string dump_llvm(const ir::Module& module, const std::vector<ir::FunctionId>& entries) {
  std::string text;
  for (const std::string& part : jit::compile(module, entries, jit::Output::LlvmIr))
    text += (text.empty() ? "" : "\n") + part;
  return text;
}

}  // namespace pfl
