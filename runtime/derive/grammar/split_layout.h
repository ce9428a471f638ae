// Where a split cuts: from the sizes that are written to lengths along an axis.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/base/limits.h"

namespace pfl {

struct SplitPart {
  enum class Kind : std::uint8_t { Absolute, Fraction, Floating, Repeat };

  Kind kind = Kind::Absolute;
  double size = 0;
  /// Of a repeat: how many of the parts after it are within it, at any depth.
  std::uint32_t inner_count = 0;
  /// Among those that are no repeat.
  std::uint32_t number = 0;
};

struct Stretch {
  double from, to;
  /// The number of its part.
  std::uint32_t part;
};

/// Gives a size that differs from 0 only by rounding as 0. Throws if it is negative or not finite.
double checked_split_size(double size);

/// A part of a scope's axis.
struct Section {
  double from, to;
};

/// Appends stretches that follow each other from the section's start, none of them empty. The last ends exactly where
/// the section does, unless the parts are too short. Fractions are of `length`.
/// Throws if a repeat has no size, or would make more pieces than the limits allow.
void lay_out(std::span<const SplitPart> parts, double length, Section section, const Budget& budget,
             std::vector<Stretch>& stretches);

}  // namespace pfl
