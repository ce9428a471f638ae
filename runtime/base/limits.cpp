#include "runtime/base/limits.h"

#include <algorithm>

#include "runtime/base/error.h"

namespace pfl {

std::size_t Budget::used() const {
  const auto balance = static_cast<std::ptrdiff_t>(used_.load(std::memory_order_relaxed));
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(balance, 0));
}

void Budget::check_room(std::size_t count, std::size_t item_bytes, std::string_view what) const {
  const std::size_t allowed = limits_.max_memory_mib << 20U;
  const std::size_t left = allowed - std::min(allowed, used());
  if (item_bytes == 0 || count <= left / item_bytes) return;
  throw Error(fmt::format("{} would pass the memory limit of {} MiB (--max-memory)", what, limits_.max_memory_mib),
              "if this size is intended, raise --max-memory");
}

void Budget::charge(std::size_t count, std::size_t item_bytes, std::string_view what) {
  check_room(count, item_bytes, what);
  used_.fetch_add(count * item_bytes, std::memory_order_relaxed);
}

void Budget::refund_to(std::size_t bytes) { refund(std::max(used(), bytes) - bytes); }

void Budget::check_objects(std::size_t count) const {
  if (count <= limits_.max_objects) return;
  throw Error(fmt::format("the scene would have more than {} objects (--max-objects)", limits_.max_objects),
              "if so many are intended, raise --max-objects");
}

void Budget::throw_stopped() const {
  if (stop_.load(std::memory_order_relaxed) == StopReason::Interrupted) throw Error("interrupted");
  throw Error(fmt::format("the run took longer than {} s (--max-seconds)", limits_.max_seconds.value_or(0)),
              "look for a loop that never ends, or raise --max-seconds");
}

}  // namespace pfl
