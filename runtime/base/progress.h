// How far a long piece of work has come, for whoever wants to show it.
#pragma once

#include <atomic>
#include <cstddef>
#include <string>

namespace pfl {

/// Lasts as long as one piece of work. Any thread may advance it.
class Progress {
 public:
  /// `task` is such as "baking". With a total of 0, no share is shown.
  explicit Progress(std::string task, std::size_t total = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(std::size_t count = 1) { done_.fetch_add(count, std::memory_order_relaxed); }

  /// Of the work that began last in this process and has not ended, as "baking 40%". Empty if there is none.
  static std::string describe_latest();

 private:
  std::string task_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace pfl
