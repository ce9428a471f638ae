#include "runtime/derive/lsystem/contexts.h"

#include <algorithm>
#include <ranges>

#include "runtime/derive/lsystem/cuts.h"

namespace pfl {
namespace {

constexpr std::string_view budget_label = "the contexts of this L-system";

}  // namespace

ContextIndex::ContextIndex(const Word& word, Budget& budget)
    : word_(word),
      parents_(budget, word.symbols.size(), budget_label),
      heirs_(budget, word.symbols.size() + 1, budget_label),
      branch_ends_(budget, word.symbols.size(), budget_label),
      offsets_(budget, word.symbols.size(), budget_label) {
  const auto size = static_cast<std::uint32_t>(word.symbols.size());
  std::vector<std::uint32_t> path = {nowhere};
  std::size_t offset = 0;
  for (std::uint32_t place = 0; place < size; ++place) {
    parents_[place] = path.back();
    offsets_[place] = std::exchange(offset, offset + info_at(place).width);
    switch (word.symbols[place]) {
      case branch_start: path.push_back(parents_[place]); break;
      case branch_end: path.pop_back(); break;
      default: path.back() = info_at(place).is_ignored ? path.back() : place;
    }
  }

  std::vector<std::uint32_t> ends = {size};
  heirs_[size] = nowhere;
  for (std::uint32_t place = size; place-- > 0;) {
    if (word.symbols[place] == branch_end) {
      ends.push_back(place);
      heirs_[place] = nowhere;
    } else if (word.symbols[place] == branch_start) {
      heirs_[place] = heirs_[ends.back() + 1];
      ends.pop_back();
    } else {
      heirs_[place] = info_at(place).is_ignored || is_shed(word, place) ? heirs_[place + 1] : place;
    }
    branch_ends_[place] = ends.back();
  }
}

bool ContextIndex::match(const Production& production, std::size_t place, std::vector<Slot>& arguments) const {
  if (!match_left(production.left, place, arguments)) return false;
  arguments.insert(arguments.end(), values_at(place), values_at(place) + info_at(place).width);
  return match_right(production.right, place + 1, arguments);
}

bool ContextIndex::match_left(std::span<const SymbolId> pattern, std::size_t place,
                              std::vector<Slot>& arguments) const {
  const auto start = std::ssize(arguments);
  for (const SymbolId wanted : pattern | std::views::reverse) {
    place = parents_[place];
    if (place == nowhere || word_.symbols[place] != wanted) return false;
    arguments.insert(arguments.begin() + start, values_at(place), values_at(place) + info_at(place).width);
  }
  return true;
}

bool ContextIndex::match_right(std::span<const SymbolId> pattern, std::size_t place,
                               std::vector<Slot>& arguments) const {
  const std::size_t size = word_.symbols.size();
  for (const SymbolId wanted : pattern) {
    if (wanted == branch_start) {
      while (place < size && info_at(place).is_ignored) ++place;
    } else {
      // A pattern closes only branches that it has opened, so there is such a place.
      place = wanted == branch_end ? branch_ends_[place] : heirs_[place];
    }
    if (place >= size || word_.symbols[place] != wanted || is_shed(word_, place)) return false;
    arguments.insert(arguments.end(), values_at(place), values_at(place) + info_at(place).width);
    ++place;
  }
  return true;
}

}  // namespace pfl
