#include "runtime/builtins/profiler.h"

#include <set>

namespace pfl {
namespace {

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

void Profiler::Stack::enter(Site site, bool counts_as_call) {
  if (counts_as_call) ++sums_[site].calls;
  ++open_counts_[site];
  frames_.push_back({site, Clock::now()});
}

void Profiler::Stack::return_to(std::size_t depth) {
  const Clock::time_point now = Clock::now();
  while (frames_.size() > depth) {
    const Frame left = frames_.back();
    frames_.pop_back();
    const Clock::duration time = now - left.start;
    sums_[left.site].own += time - left.in_callees;
    // A recursion's time is all within its outermost call.
    if (--open_counts_[left.site] == 0) sums_[left.site].total += time;
    if (!frames_.empty()) frames_.back().in_callees += time;
  }
}

void Profiler::Stack::enter_query() {
  if (!frames_.empty()) ++frames_.back().open_queries;
}

void Profiler::Stack::leave_query_or_filter() {
  if (frames_.empty()) return;
  if (frames_.back().open_queries > 0) {
    --frames_.back().open_queries;
  } else {
    return_to(depth() - 1);
  }
}

Profiler::Profiler(std::size_t site_count) : site_count_(site_count), serial_(next_serial()) {}

Profiler::Stack& Profiler::stack() {
  thread_local std::uint64_t owner = 0;
  thread_local Stack* own = nullptr;
  if (owner != serial_) {
    const std::lock_guard lock(mutex_);
    own = &stacks_.emplace_back(site_count_);
    owner = serial_;
  }
  return *own;
}

std::atomic<std::int64_t>* Profiler::paint_account() {
  std::set<Site> open;
  for (const Stack::Frame& frame : stack().frames_) open.insert(frame.site);
  const std::lock_guard lock(mutex_);
  return &paint_accounts_[{open.begin(), open.end()}];
}

std::vector<Profiler::Sums> Profiler::sums() const {
  std::vector<Sums> all(site_count_);
  for (const Stack& one : stacks_) {
    for (Site site = 0; site < site_count_; ++site) {
      all[site].calls += one.sums_[site].calls;
      all[site].own += one.sums_[site].own;
      all[site].total += one.sums_[site].total;
    }
  }
  for (const auto& [sites, ticks] : paint_accounts_)
    for (const Site site : sites) all[site].paint += Clock::duration(ticks.load());
  return all;
}

}  // namespace pfl
