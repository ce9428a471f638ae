// What one run may use, and the account of what it has used.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pfl {

/// Each limit has a flag of the same name, which its message gives.
struct Limits {
  std::optional<double> max_seconds;
  std::size_t max_memory_mib = 4096;
  std::int64_t max_depth = 10'000;
  std::size_t max_objects = 10'000'000;
  /// In one word of an L-system, or derived by the grammars of one `spawn`.
  std::size_t max_symbols = 100'000'000;
  /// 0 for one on each core.
  unsigned threads = 0;
};

enum class StopReason : std::uint8_t { None, TimeIsUp, Interrupted };

/// Shared by all threads of a run.
class Budget {
 public:
  explicit Budget(const Limits& limits = {}) : limits_(limits) {}

  const Limits& limits() const { return limits_; }

  /// Call before allocating `count` items whose number comes from a script or a file. `what` names them.
  void charge(std::size_t count, std::size_t item_bytes, std::string_view what);
  void refund(std::size_t bytes) noexcept { used_.fetch_sub(bytes, std::memory_order_relaxed); }
  /// Gives back what has been charged beyond that many bytes, as nothing refunds a scene that is dropped whole.
  void refund_to(std::size_t bytes);
  /// A refund that is made for a scene which is dropped whole may come a second time, so the account can be below 0.
  std::size_t used() const;
  /// Throws as `charge` would, for memory that is given back soon.
  void check_room(std::size_t count, std::size_t item_bytes, std::string_view what) const;
  void check_objects(std::size_t count) const;

  /// Safe in a signal handler.
  void request_stop(StopReason reason) noexcept { stop_.store(reason, std::memory_order_relaxed); }
  /// Throws if the run is to stop. Long loops call it now and then.
  void poll() const {
    if (stop_.load(std::memory_order_relaxed) != StopReason::None) throw_stopped();
  }
  /// Generated code tests this byte itself, and calls `poll` when it is not zero.
  const std::atomic<StopReason>& stop_flag() const { return stop_; }

 private:
  [[noreturn]] void throw_stopped() const;

  Limits limits_;
  std::atomic<std::size_t> used_ = 0;
  std::atomic<StopReason> stop_ = StopReason::None;
};

}  // namespace pfl
