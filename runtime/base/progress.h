// How far a long piece of work has come, for whoever wants to show it.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>

#include "runtime/base/limits.h"

namespace pfl {

/// Lasts as long as one piece of work. Any thread may advance it.
class Progress {
 public:
  struct State {
    std::string task;
    /// From 0 to 1.
    std::optional<double> share;
  };

  /// The budget tells whose work it is. `task` is such as "baking". With a total of 0, there is no share.
  Progress(const Budget& run, std::string task, std::size_t total = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(std::size_t count = 1) { done_.fetch_add(count, std::memory_order_relaxed); }

  /// Of the work that began last and has not ended: in that run, or with null in any.
  static std::optional<State> latest(const Budget* run);
  /// Of the run that has been at work longest, which may have started others, as "baking 40%". Empty if there is no
  /// work.
  static std::string describe_latest();

 private:
  const Budget* run_;
  std::string task_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace pfl
