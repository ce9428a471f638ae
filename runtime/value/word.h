// A word of an L-system: 16-bit symbols, and beside them only the arrays that it needs.
#pragma once

#include "runtime/base/buffer.h"
#include "runtime/value/context.h"

namespace pfl {

struct Word {
  static constexpr std::string_view type_name = "Word";

  const GeneratorTable* table = nullptr;
  Buffer<SymbolId> symbols;
  /// The parameters of each symbol in turn.
  Buffer<Slot> values;
  /// For each symbol; empty if the L-system leaves nothing to chance.
  Buffer<std::uint64_t> keys;
  /// For each symbol, how far it has grown; empty unless the last step was a fraction.
  Buffer<float> shares;
  /// See `detach`.
  std::vector<std::string> texts;

  float share_at(std::size_t index) const { return shares.empty() ? 1 : shares[index]; }
};

/// Lets the word outlast the cells of its parameters: the first slot of each such parameter becomes an index of
/// `texts`.
void detach(Context& context, Word& word);
/// Of a word that is detached.
std::string format_word(Context& context, const Word& word);

}  // namespace pfl
