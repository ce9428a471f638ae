// Threads that wait for work, for loops too short and too many to start threads for each.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace pfl {

class ThreadPool {
 public:
  /// Starts up to `count` threads, as far as the system allows.
  ThreadPool(unsigned count, std::size_t stack_bytes);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  /// Calls `work(0)` here, and `work(n)` on each nth thread that wakes before that returns. Waits for those calls,
  /// none of which may throw.
  void run(const std::function<void(unsigned)>& work);

 private:
  void serve(unsigned number);

  std::mutex mutex_;
  std::condition_variable has_work_, is_idle_;
  const std::function<void(unsigned)>* work_ = nullptr;
  /// Changed under the mutex, and also watched without it.
  std::atomic<std::size_t> round_ = 0, busy_count_ = 0;
  bool is_closing_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace pfl
