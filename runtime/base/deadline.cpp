#include "runtime/base/deadline.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace pfl {

Deadline::Deadline(Budget& budget) {
  if (!budget.limits().max_seconds) return;
  // Longer would overflow the clock.
  constexpr double ten_years = 3e8;
  const std::chrono::duration<double> wait(std::min(*budget.limits().max_seconds, ten_years));
  watcher_ = std::jthread([&budget, wait](const std::stop_token& token) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never_notified;
    if (!never_notified.wait_for(lock, token, wait, [&] { return token.stop_requested(); }))
      budget.request_stop(StopReason::TimeIsUp);
  });
}

}  // namespace pfl
