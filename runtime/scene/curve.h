// Numbers that change over time, along straight lines between keys.
#pragma once

#include <span>
#include <vector>

#include "runtime/base/limits.h"

namespace pfl {

struct Curve {
  /// In seconds, ascending from 0. Each is a 32-bit float, as in a file, where no two may be equal.
  std::vector<double> times;
  /// The same count of numbers for each time.
  std::vector<double> values;
  /// If so, its last key is as its first. Otherwise it plays once, and stays at its last.
  bool repeats = false;

  std::size_t width() const { return values.size() / times.size(); }
  std::span<const double> key(std::size_t index) const { return std::span(values).subspan(index * width(), width()); }
  /// Leaves out a key that is no later than the last.
  void add_key(double time, std::span<const double> numbers);
  std::vector<double> at(double time) const;
};

/// As it plays in an animation of that length: a whole number of times, or once.
Curve fitted(const Curve& curve, double length, const Budget& budget);
/// Without the keys that are as both their neighbours.
Curve without_pauses(const Curve& curve);
/// One curve with the numbers of all, and a key wherever any has one.
Curve side_by_side(std::span<const Curve> curves, const Budget& budget);

}  // namespace pfl
