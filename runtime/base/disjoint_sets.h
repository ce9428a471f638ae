// Numbers that are joined into sets.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace pfl {

using Indices = std::vector<std::uint32_t>;

class DisjointSets {
 public:
  using Index = std::uint32_t;

  explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  /// The lowest number of its set.
  Index find(Index item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  void join(Index a, Index b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  /// The given items, set by set, in the order given.
  std::vector<Indices> sort_into_sets(const Indices& items) {
    std::vector<Indices> sets;
    Indices places(parents_.size());
    for (const Index item : items) {
      Index& place = places[find(item)];
      if (place == 0) {
        sets.emplace_back();
        place = static_cast<Index>(sets.size());
      }
      sets[place - 1].push_back(item);
    }
    return sets;
  }

 private:
  Indices parents_;
};

/// From 0 up to, but without, `count`.
inline Indices indices_below(std::size_t count) {
  Indices all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace pfl
