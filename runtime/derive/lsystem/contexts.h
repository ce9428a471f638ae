// Finds the neighbours that a production's context asks for, in a word with branches.
#pragma once

#include "runtime/value/word.h"

namespace pfl {

class ContextIndex {
 public:
  /// Takes linear time. The word must outlive it.
  ContextIndex(const Word& word, Budget& budget);

  /// If the contexts fit at that place, appends the parameters of the left one, the symbol and the right one.
  bool match(const Production& production, std::size_t place, std::vector<Slot>& arguments) const;

 private:
  static constexpr std::uint32_t nowhere = ~std::uint32_t{0};

  bool match_left(std::span<const SymbolId> pattern, std::size_t place, std::vector<Slot>& arguments) const;
  bool match_right(std::span<const SymbolId> pattern, std::size_t place, std::vector<Slot>& arguments) const;
  const SymbolInfo& info_at(std::size_t place) const { return word_.table->symbols[word_.symbols[place]]; }
  const Slot* values_at(std::size_t place) const { return word_.values.data() + offsets_[place]; }

  const Word& word_;
  /// The nearest symbol that is not ignored: on the way to the root, and at or after a place along its branch.
  Buffer<std::uint32_t> parents_, heirs_;
  /// For each place, the `]` of the branch that it is in.
  Buffer<std::uint32_t> branch_ends_;
  Buffer<std::size_t> offsets_;
};

}  // namespace pfl
