#include "runtime/base/progress.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include <fmt/core.h>

namespace pfl {
namespace {

struct Running {
  std::mutex mutex;
  std::vector<const Progress*> all;
};

Running& running() {
  static Running one;
  return one;
}

}  // namespace

Progress::Progress(const Budget& run, std::string task, std::size_t total)
    : run_(&run), task_(std::move(task)), total_(total) {
  const std::lock_guard lock(running().mutex);
  running().all.push_back(this);
}

Progress::~Progress() {
  const std::lock_guard lock(running().mutex);
  std::erase(running().all, this);
}

std::optional<Progress::State> Progress::latest(const Budget* run) {
  const std::lock_guard lock(running().mutex);
  const auto found = std::find_if(running().all.rbegin(), running().all.rend(),
                                  [run](const Progress* one) { return !run || one->run_ == run; });
  if (found == running().all.rend()) return std::nullopt;
  const Progress& work = **found;
  if (work.total_ == 0) return State{work.task_};
  return State{work.task_, std::min(static_cast<double>(work.done_) / static_cast<double>(work.total_), 1.0)};
}

std::string Progress::describe_latest() {
  const Budget* oldest = nullptr;
  if (const std::lock_guard lock(running().mutex); !running().all.empty()) oldest = running().all[0]->run_;
  const State state = latest(oldest).value_or(State{});
  return state.share ? fmt::format("{} {}%", state.task, static_cast<int>(100 * *state.share)) : state.task;
}

}  // namespace pfl
