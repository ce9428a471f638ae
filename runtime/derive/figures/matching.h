// Subshape recognition: every way in which one figure is part of another, whatever lines that was drawn with.
#pragma once

#include "runtime/derive/figures/registration.h"

namespace pfl::figures {

struct Match {
  Similarity similarity;
  /// The same for all matches, of any left side, that cover the same part of the figure. Never negative.
  std::int64_t place = 0;
};

/// In the order of where they are. Of those that differ only by a symmetry of both `left` and `right`, the one that
/// turns least is kept; without `right`, all are. Throws if there could be endlessly many.
std::vector<Match> find_matches(const Figure& figure, const Figure& left, const Figure* right, const Freedoms& freedoms,
                                const Budget& budget);

}  // namespace pfl::figures
