#include "runtime/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace pfl {

unsigned thread_count(const Limits& limits) {
  static const unsigned cores = std::max(std::thread::hardware_concurrency(), 1U);
  return limits.threads == 0 ? cores : std::min(limits.threads, cores);
}

void parallel_for(const Budget& budget, std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  std::size_t failed_index = count;
  const auto work_until_done = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        budget.poll();
        work(index);
      } catch (...) {
        next = count;
        const std::lock_guard lock(mutex);
        if (index < failed_index) failure = std::current_exception();
        failed_index = std::min(failed_index, index);
      }
    }
  };
  std::vector<std::jthread> others;
  try {
    while (others.size() + 1 < std::min<std::size_t>(thread_count(budget.limits()), count))
      others.emplace_back(work_until_done);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads there are do all the work.
  }
  work_until_done();
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pfl
