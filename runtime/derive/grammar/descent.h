// Walks a derivation depth first, in the order written, with a list in place of the stack.
#pragma once

#include "runtime/derive/grammar/successor.h"

namespace pfl {

class Descent {
 public:
  Descent(Worker& worker, Ledger& ledger) : successor_(worker, ledger, steps_) {}

  /// It comes next, after those added since the last call of `next`.
  void add(Step step) { steps_.push_back(std::move(step)); }
  /// See `Successor::rewrite`. The steps of the successor come next.
  bool rewrite(Step& step) { return successor_.rewrite(step); }

  /// After rewriting the start of a grammar: what it says of its own object, or null.
  const Labels* take_own_labels() { return successor_.take_own_labels(); }

  /// Null at the end. It lasts until more steps are added.
  Step* next() {
    if (steps_.size() > known_count()) siblings_.push_back({known_count(), steps_.size()});
    while (!siblings_.empty() && siblings_.back().next == siblings_.back().end) siblings_.pop_back();
    steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(known_count()), steps_.end());
    return siblings_.empty() ? nullptr : &steps_[siblings_.back().next++];
  }

 private:
  /// The steps of one successor that have not had their turn.
  struct Siblings {
    std::size_t next, end;
  };

  std::size_t known_count() const { return siblings_.empty() ? 0 : siblings_.back().end; }

  std::vector<Step> steps_;
  std::vector<Siblings> siblings_;
  Successor successor_;
};

}  // namespace pfl
