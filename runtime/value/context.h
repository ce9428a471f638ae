// The state of running code, on either engine.
#pragma once

#include <new>
#include <optional>

#include "runtime/base/diagnostic.h"
#include "runtime/value/heap.h"
#include "runtime/value/tables.h"

namespace pfl {

/// The part of a Context that generated code reads and writes itself.
struct Machine {
  const std::atomic<StopReason>* stop_flag;
  /// Calls that may still nest.
  std::int64_t depth_left;
  std::uintptr_t stack_limit;
  Slot* globals;
  const NativeFunction* native_functions;
};

class Context;

/// The most items that one `Engine::call_batch` takes.
constexpr std::size_t batch_size = 256;

class Engine {
 public:
  virtual ~Engine() = default;
  /// Runs the entry or a closure's function, which takes over its arguments. Returns false after a failure.
  virtual bool call(Context& context, std::uint32_t function, const Slot* arguments, Slot* results) const = 0;

  /// The slots of one item of a batch, none of which holds a cell.
  struct BatchWidths {
    std::size_t arguments, results;
  };
  /// Calls a frozen closure for each of `count` items. Slot `s` of item `i` is at `[s * batch_size + i]`.
  virtual bool call_batch(Context& context, Closure* closure, BatchWidths widths, std::size_t count,
                          const Slot* arguments, Slot* results) const;
};

/// Thrown through a builtin when script code that it called has failed, and has recorded why.
struct Unwinding : std::exception {};

/// Enough for constants. A run has a RunContext, which adds the scene.
class Context : public Machine {
 public:
  /// Code may use `stack_bytes` below the caller's frame.
  Context(const Tables& tables, std::vector<Slot> initial_globals, Budget& budget, const Files& files,
          std::size_t stack_bytes);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  virtual ~Context() = default;

  static Context& of(Machine* machine) { return *static_cast<Context*>(machine); }

  const Tables& tables() const { return tables_; }
  Budget& budget() const { return budget_; }
  const Files& files() const { return files_; }
  Heap& heap() { return heap_; }
  const std::vector<Slot>& global_slots() const { return globals_; }
  Slot* global(std::uint32_t index) const { return globals + tables_.global_offsets[index]; }

  /// What the constructor was given.
  std::size_t stack_bytes() const { return stack_bytes_; }

  /// Called at each step of a walk over a value, which can be deep, and through sharing far larger than the heap.
  void check_progress() const;
  /// For a call that has found no depth or no stack left.
  [[noreturn]] void fail_too_deep() const;

  virtual std::string describe_object(std::int64_t id) const;
  virtual bool is_instance(std::int64_t id, const Type* object_type) const;

  /// Runs `work`, and records what it throws as the failure. No exception may cross generated code.
  template <typename Work>
  bool guard(const Work& work) noexcept {
    try {
      work();
      return true;
    } catch (...) {
      record_current_exception();
      return false;
    }
  }
  /// Each function that a failure passes through adds its place, the innermost first.
  void add_to_trace(std::uint32_t place) noexcept;
  /// Makes the failure of code that ran on another thread this context's own, with its trace.
  void take_failure(Context& other) noexcept;
  void forget_failure() noexcept;
  /// Reports the failure at the innermost place in the user's code, or else at `fallback`, with the calls that led
  /// there.
  void report_failure(Diagnostics& diagnostics, const Span& fallback = {}) const;

  /// Adds it to `warnings`, unless it is there.
  void warn_once(std::string_view warning);

  const Engine* engine = nullptr;
  std::vector<std::string> warnings;

 private:
  struct TraceStep {
    std::uint32_t place;
    std::size_t repeats;
  };

  void record_current_exception() noexcept;

  const Tables& tables_;
  std::vector<Slot> globals_;
  Budget& budget_;
  const Files& files_;
  std::size_t stack_bytes_;
  Heap heap_;
  std::exception_ptr failure_;
  std::vector<TraceStep> trace_;
  std::size_t calls_left_out_ = 0;
};

/// The user's view of what was thrown: an Error as it is, and anything else as a lack of memory or a fault of PFL's.
Error as_error(const std::exception_ptr& thrown);

/// A closure that a builtin was given: the runtime's only way to call a script.
class Callable {
 public:
  Callable(Context& context, Closure* closure) : context_(&context), closure_(closure) {}

  /// `arguments[0]` is left for the closure itself. The closure takes over the others. Throws Unwinding if it fails.
  void operator()(Slot* arguments, Slot* results) const;

 private:
  Context* context_;
  Closure* closure_;
};

}  // namespace pfl
