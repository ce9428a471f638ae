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

Progress::Progress(std::string task, std::size_t total) : task_(std::move(task)), total_(total) {
  const std::lock_guard lock(running().mutex);
  running().all.push_back(this);
}

Progress::~Progress() {
  const std::lock_guard lock(running().mutex);
  std::erase(running().all, this);
}

std::string Progress::describe_latest() {
  const std::lock_guard lock(running().mutex);
  if (running().all.empty()) return {};
  const Progress& latest = *running().all.back();
  if (latest.total_ == 0) return latest.task_;
  return fmt::format("{} {}%", latest.task_, std::min<std::size_t>(100 * latest.done_ / latest.total_, 100));
}

}  // namespace pfl
