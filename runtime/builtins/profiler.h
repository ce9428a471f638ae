// Adds up the time that the threads of a run spend at each site: a filter, a generator, a rule or the script itself.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

namespace pfl {

class Profiler {
 public:
  using Site = std::uint32_t;
  using Clock = std::chrono::steady_clock;

  struct Sums {
    std::size_t calls = 0;
    Clock::duration own{}, total{}, paint{};
  };

  /// The sites that one thread is within.
  class Stack {
   public:
    explicit Stack(std::size_t site_count) : sums_(site_count), open_counts_(site_count) {}

    std::size_t depth() const { return frames_.size(); }
    void enter(Site site, bool counts_as_call = true);
    /// Leaves all sites beyond that depth, as a failure does not leave its own.
    void return_to(std::size_t depth);
    /// A filter ends as a query does, by leaving its random stream. So those of queries are counted.
    void enter_query();
    void leave_query_or_filter();

   private:
    friend Profiler;
    struct Frame {
      Site site;
      Clock::time_point start;
      Clock::duration in_callees{};
      std::size_t open_queries = 0;
    };

    std::vector<Frame> frames_;
    /// By site.
    std::vector<Sums> sums_;
    std::vector<std::size_t> open_counts_;
  };

  explicit Profiler(std::size_t site_count);

  /// The calling thread's.
  Stack& stack();
  /// Where the bake adds up the ticks of `Clock` for paint that the calling thread notes now.
  std::atomic<std::int64_t>* paint_account();
  /// By site, over all threads. None may be within a site.
  std::vector<Sums> sums() const;

 private:
  std::size_t site_count_;
  /// No other profiler of the process has the same.
  std::uint64_t serial_;
  std::mutex mutex_;
  std::deque<Stack> stacks_;
  /// By the sites that were open, in order of number.
  std::map<std::vector<Site>, std::atomic<std::int64_t>> paint_accounts_;
};

}  // namespace pfl
