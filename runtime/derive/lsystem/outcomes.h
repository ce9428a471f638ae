// What can become of a symbol in one rewriting.
#pragma once

#include "runtime/value/productions.h"

namespace pfl {

struct Outcome {
  static constexpr std::uint32_t no_heir = ~std::uint32_t{0};

  /// Null if the symbol stays as it is.
  const Production* production = nullptr;
  std::vector<SymbolId> symbols;
  /// The slots of the old symbol's parameters, and of those of `symbols`.
  std::uint32_t old_width = 0, width = 0;
  /// The symbol that carries the old one on: the first like it outside all branches. It takes over the old one's key.
  std::uint32_t heir = no_heir, heir_offset = 0;
  /// In a fraction of a step the heir grows from the old parameters to its own. Where there is none, or they are no
  /// floats, the old symbol stays first among `symbols`, and withers while the others grow.
  bool withers = false;
};

/// Numbers the outcomes, so that a rewriting can note one for each symbol in 16 bits.
class Outcomes {
 public:
  Outcomes(const GeneratorTable& table, bool has_heirs, bool is_fraction);

  const Outcome& operator[](std::uint16_t number) const { return all_[number]; }
  static std::uint16_t staying(SymbolId symbol) { return symbol; }
  std::uint16_t applying(const Production& production) const {
    return static_cast<std::uint16_t>(table_.symbols.size() +
                                      static_cast<std::size_t>(&production - table_.productions.data()));
  }
  std::size_t size() const { return all_.size(); }

 private:
  const GeneratorTable& table_;
  std::vector<Outcome> all_;
};

}  // namespace pfl
