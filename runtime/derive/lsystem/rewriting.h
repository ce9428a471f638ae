// One rewriting of all the symbols of a word at once, on all threads.
#pragma once

#include "runtime/derive/lsystem/organism.h"
#include "runtime/value/word.h"

namespace pfl {

struct Round {
  /// A step, or a decomposition after it.
  Occasion occasion;
  /// From 1. The axiom is decomposed in step 0.
  std::uint64_t step;
  /// How much of the step is taken. What it adds grows that far, and what it replaces withers that far.
  double fraction = 1;
};

/// Returns one of the productions that applied, or null if none did.
const Production* rewrite(Worker& worker, const Organism& organism, const Round& round, Word& word);

/// Room for so many symbols and parameters.
Word make_word(Budget& budget, const GeneratorTable& table, std::size_t symbol_count, std::size_t value_count,
               bool has_shares);

}  // namespace pfl
