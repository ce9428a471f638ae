// What one task of a derivation has used, and what it leaves besides objects. It is here that a runaway is stopped.
#pragma once

#include <atomic>

#include "runtime/derive/grammar/step.h"
#include "runtime/derive/neighbours.h"
#include "runtime/scene/reports.h"

namespace pfl {

/// Of all tasks of one derivation. The memory is refunded when this ends.
struct Totals {
  explicit Totals(Budget& run_budget) : budget(run_budget) {}
  Totals(const Totals&) = delete;
  Totals& operator=(const Totals&) = delete;
  ~Totals() { budget.refund(static_cast<std::size_t>(bytes.load())); }

  Budget& budget;
  std::atomic<std::size_t> symbols = 0, objects = 0;
  std::atomic<std::int64_t> bytes = 0;
};

/// It adds to the totals in batches, so that threads seldom touch the same memory.
class Ledger {
 public:
  struct Rule {
    const GeneratorTable* table = nullptr;
    const Production* production = nullptr;
  };

  Ledger(Totals& totals, bool wants_traces);

  /// As "`Facade` of `House`".
  std::string rule_name() const;

  /// These three throw if a limit is passed.
  void count(const Step& step) {
    ++symbols_;
    if (step.made_class()) ++objects_;
    if (step.depth > limits_.max_depth) fail_too_deep();
    if (settled_symbols_ + symbols_ > limits_.max_symbols || settled_objects_ + objects_ > limits_.max_objects)
      settle();
    use(step.bytes);
  }
  void use(std::size_t bytes) {
    bytes_ += static_cast<std::int64_t>(bytes);
    if (bytes_ > batch_bytes || symbols_ > batch_symbols) settle();
  }
  void settle();
  void release(std::size_t bytes) { bytes_ -= static_cast<std::int64_t>(bytes); }

  /// Makes the piece's solid known to later phases. Null if nothing will ask, or if it is no solid.
  const MassLink* add_mass(Worker& worker, const Piece& piece, std::span<const Selector> face_selectors);
  void add_plane(SnapPlane plane);
  void report(const Site* site, std::string_view name, double value);

  /// The one at work, which a message about a limit names.
  Rule rule;
  Traces traces;
  std::map<const Site*, Reports> reports;

 private:
  static constexpr std::size_t batch_symbols = 1024;
  static constexpr std::int64_t batch_bytes = 64 << 10;

  [[noreturn]] void fail_too_deep() const;
  void check_counts() const;

  Totals& totals_;
  const Limits& limits_;
  bool wants_traces_;
  /// The totals when it last settled, and what it has counted since.
  std::size_t settled_symbols_, settled_objects_;
  std::size_t symbols_ = 0, objects_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace pfl
