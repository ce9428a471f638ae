// The symbol `%`, which sheds the rest of its branch.
#pragma once

#include "runtime/value/word.h"

namespace pfl {

/// By symbol: whether it is `%`.
std::vector<bool> find_cut_symbols(const GeneratorTable& table);

/// Takes out each `%` with what follows it in its branch. In a fraction of a step that only withers so far.
/// Returns whether there was any.
bool cut_branches(Budget& budget, Word& word, double fraction);

/// Between that and the step. Neither productions nor contexts see such a symbol.
inline bool is_shed(const Word& word, std::size_t place) { return word.share_at(place) < 1; }

}  // namespace pfl
