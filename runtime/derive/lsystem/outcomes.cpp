#include "runtime/derive/lsystem/outcomes.h"

#include <algorithm>

#include "runtime/derive/lsystem/organism.h"

namespace pfl {
namespace {

void find_heir(const GeneratorTable& table, Outcome& outcome) {
  int depth = 0;
  for (std::uint32_t place = 0, offset = 0; place < outcome.symbols.size(); ++place) {
    const SymbolId id = outcome.symbols[place];
    depth += int{id == branch_start} - int{id == branch_end};
    if (depth == 0 && id == outcome.production->predecessor) {
      outcome.heir = place;
      outcome.heir_offset = offset;
      return;
    }
    offset += table.symbols[id].width;
  }
}

bool has_only_floats(const SymbolInfo& symbol) {
  return std::ranges::all_of(symbol.parameters, [](const Type* type) {
    return std::ranges::count(type->slots, SlotKind::Float) == std::ssize(type->slots);
  });
}

}  // namespace

Outcomes::Outcomes(const GeneratorTable& table, bool has_heirs, bool is_fraction) : table_(table) {
  all_.reserve(table.symbols.size() + table.productions.size());
  for (const SymbolInfo& symbol : table.symbols)
    all_.push_back({nullptr, {static_cast<SymbolId>(all_.size())}, symbol.width, symbol.width});
  for (const Production& production : table.productions) {
    const SymbolInfo& old = table.symbols[production.predecessor];
    Outcome& outcome = all_.emplace_back(Outcome{&production, production.successor, old.width});
    if (has_heirs) find_heir(table, outcome);
    outcome.withers = is_fraction && (outcome.heir == Outcome::no_heir || !has_only_floats(old));
    if (outcome.withers) outcome.symbols.insert(outcome.symbols.begin(), production.predecessor);
    outcome.width = static_cast<std::uint32_t>(parameter_width(table, outcome.symbols));
  }
}

}  // namespace pfl
