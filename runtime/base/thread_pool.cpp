#include "runtime/base/thread_pool.h"

#include <chrono>
#include <system_error>

#include "runtime/base/error.h"
#include "runtime/base/stack.h"

namespace pfl {
namespace {

/// Waking a thread takes longer than many a round, so one stays awake for a moment if it may soon go on.
void stay_awake_until(const auto& is_due) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
  while (!is_due() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

}  // namespace

ThreadPool::ThreadPool(unsigned count, std::size_t stack_bytes) {
  const auto start = [this, stack_bytes](unsigned number) {
    try {
      run_on_stack(stack_bytes, [&] { serve(number); });
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the threads there are do all the work.
    }
  };
  try {
    for (unsigned number = 1; number <= count; ++number) threads_.emplace_back(start, number);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): likewise.
  }
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  has_work_.notify_all();
}

void ThreadPool::run(const std::function<void(unsigned)>& work) {
  std::unique_lock lock(mutex_);
  work_ = &work;
  ++round_;
  lock.unlock();
  has_work_.notify_all();
  work(0);
  lock.lock();
  work_ = nullptr;
  lock.unlock();
  stay_awake_until([this] { return busy_count_ == 0; });
  lock.lock();
  is_idle_.wait(lock, [this] { return busy_count_ == 0; });
}

void ThreadPool::serve(unsigned number) {
  std::unique_lock lock(mutex_);
  for (std::size_t last_round = 0;;) {
    has_work_.wait(lock, [&] { return is_closing_ || (work_ && round_ != last_round); });
    if (is_closing_) return;
    last_round = round_;
    const auto& work = *work_;
    ++busy_count_;
    lock.unlock();
    work(number);
    lock.lock();
    if (--busy_count_ == 0) is_idle_.notify_one();
    lock.unlock();
    stay_awake_until([&] { return round_ != last_round; });
    lock.lock();
  }
}

}  // namespace pfl
