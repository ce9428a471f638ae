#include "runtime/derive/lsystem/cuts.h"

#include <algorithm>

#include "runtime/derive/lsystem/rewriting.h"

namespace pfl {
namespace {

/// Calls `visit(place, values, is_shed)` for each symbol.
void find_shed(const Word& word, const std::vector<bool>& is_cut, const auto& visit) {
  const Slot* values = word.values.data();
  // Of the branches that were opened since the cut. Below 0 outside what is shed.
  int depth = -1;
  for (std::size_t place = 0; place < word.symbols.size(); ++place) {
    const SymbolId id = word.symbols[place];
    if (depth >= 0) {
      depth += int{id == branch_start} - int{id == branch_end};
    } else if (is_cut[id]) {
      depth = 0;
    }
    visit(place, std::span(values, word.table->symbols[id].width), depth >= 0);
    values += word.table->symbols[id].width;
  }
}

}  // namespace

std::vector<bool> find_cut_symbols(const GeneratorTable& table) {
  std::vector<bool> is_cut;
  is_cut.reserve(table.symbols.size());
  for (const SymbolInfo& symbol : table.symbols) is_cut.push_back(symbol.name == "%");
  return is_cut;
}

bool cut_branches(Budget& budget, Word& word, double fraction) {
  const std::vector<bool> is_cut = find_cut_symbols(*word.table);
  if (std::ranges::count(is_cut, true) == 0 ||
      std::ranges::none_of(word.symbols, [&](SymbolId id) { return is_cut[id]; }))
    return false;
  if (fraction < 1) {
    word.shares = {budget, word.symbols.size(), "the word"};
    find_shed(word, is_cut, [&](std::size_t place, std::span<const Slot>, bool is_shed) {
      // Below 1 however small the fraction, as that is what keeps the step from rewriting it.
      word.shares[place] = is_shed ? std::min(static_cast<float>(1 - fraction), 0.999999F) : 1;
    });
    return true;
  }

  std::size_t symbol_count = 0;
  std::size_t value_count = 0;
  find_shed(word, is_cut, [&](std::size_t, std::span<const Slot> values, bool is_shed) {
    symbol_count += is_shed ? 0 : 1;
    value_count += is_shed ? 0 : values.size();
  });
  Word rest = make_word(budget, *word.table, symbol_count, value_count, false);
  std::size_t next = 0;
  Slot* next_value = rest.values.data();
  find_shed(word, is_cut, [&](std::size_t place, std::span<const Slot> values, bool is_shed) {
    if (is_shed) return;
    if (!rest.keys.empty()) rest.keys[next] = word.keys[place];
    rest.symbols[next++] = word.symbols[place];
    next_value = std::ranges::copy(values, next_value).out;
  });
  word = std::move(rest);
  return true;
}

}  // namespace pfl
