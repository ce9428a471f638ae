// What went into a run, so that its result can be told from others and made again.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/datum.h"

namespace pfl {

struct Recipe {
  /// A loop can call a filter for each of a million objects.
  static constexpr std::size_t most_calls = 100;

  struct Call {
    std::string filter;
    /// Those that are plain data.
    Datum::Record arguments;
  };

  std::uint64_t seed = 0;
  /// The value of each `param`, whether it was given, drawn or left.
  Datum::Record parameters;
  /// The first calls of filters by the script's own statements, and how many there were.
  std::vector<Call> calls;
  std::size_t call_count = 0;
  /// Those of `note_value`.
  Datum::Record values;
};

}  // namespace pfl
