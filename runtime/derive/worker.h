// One thread's means to run productions. All values that pass between workers are frozen.
#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "runtime/base/error.h"
#include "runtime/math/random.h"
#include "runtime/scene/scene.h"
#include "runtime/value/context.h"

namespace pfl {

class SceneIndex;
class Neighbours;
class Successor;
class Wardrobe;
struct Piece;
struct Pose;

class Worker {
 public:
  Worker(Context& own_context, RandomStreams& streams, const Scene& derived_in)
      : context(own_context), scene(derived_in), streams_(streams) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker() = default;

  /// Calls `work` with each index below `count`, on all threads; or on this one alone, if it is sharing work already.
  /// What is printed comes out in the order of the indices, and of several failures the one of the lowest index counts.
  /// Each worker starts with this one's `focus`.
  virtual void share(std::size_t count, const std::function<void(std::size_t, Worker&)>& work) = 0;
  /// Takes a turn with the other threads.
  virtual void with_index(const std::function<void(const SceneIndex&)>& work) = 0;
  /// Of a script's `Material`.
  virtual Material material_in(const Type* type, const Slot* value) = 0;

  /// Makes draws depend on this key alone.
  void start_stream(std::uint64_t key) { streams_.visit(key); }
  /// `arguments[0]` is left for the generator's closure. Throws Unwinding if the code fails.
  void call(const Generator& generator, std::uint32_t code, Slot* arguments, Slot* results) {
    arguments[0].cell = generator.closure;
    if (!context.engine->call(context, code, arguments, results)) throw Unwinding();
  }
  /// Lets the cells in a symbol's parameters last as long as the derivation, and be read by any thread.
  void freeze(const SymbolInfo& symbol, const Slot* values) {
    for (const std::uint32_t offset : symbol.ref_offsets) context.heap().freeze(values[offset].cell);
  }
  /// Likewise for anything else.
  template <typename T>
  const T* keep(T value) {
    return static_cast<const T*>(kept_.emplace_back(std::make_shared<const T>(std::move(value))).get());
  }

  /// Fails with the production as the place of the error.
  [[noreturn]] void fail_at(const Production& production, const Error& error);

  /// What the code that is running is about.
  struct Focus {
    /// What `scope`, `split` and `comp` describe. In an L-system, the piece that it was handed.
    const Piece* piece = nullptr;
    /// While the successor of a grammar runs: the same piece, for its operations to change, and what takes its steps.
    Piece* edited = nullptr;
    Successor* successor = nullptr;
    /// What `turtle` describes.
    const Pose* pose = nullptr;
    /// The masses and snap planes that earlier phases have left.
    const Neighbours* neighbours = nullptr;
  };

  Focus focus;
  /// The looks and inserts that this worker has made. See `wardrobe_of`.
  std::shared_ptr<Wardrobe> wardrobe;
  Context& context;
  /// Nothing changes it while productions run.
  const Scene& scene;

 private:
  RandomStreams& streams_;
  std::deque<std::shared_ptr<const void>> kept_;
};

/// The content of a `Shape`, an `Asset` or another opaque value.
template <typename T>
std::shared_ptr<const T> content_of(const Slot& value) {
  return std::static_pointer_cast<const T>(
      *static_cast<const std::shared_ptr<const void>*>(cell_in<Opaque>(value)->owner));
}

}  // namespace pfl
