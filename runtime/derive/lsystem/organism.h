// An L-system as it is being grown, and the keys of its symbols.
#pragma once

#include "runtime/base/hash.h"
#include "runtime/derive/lsystem/settings.h"
#include "runtime/derive/piece.h"

namespace pfl {

struct Organism {
  Generator generator;
  GrowthSettings settings;
  const Piece& start;
  std::uint64_t key;

  const GeneratorTable& table() const { return *generator.table; }
};

/// A symbol keeps its key while nothing rewrites it, so each occasion on which it might be has a key of its own.
/// Drawing is the same occasion after every step, so that a leaf stays as it is while the plant grows on.
enum class Occasion : std::uint8_t { Step, Decomposition, Drawing, Settings, Axiom };

constexpr std::uint64_t occasion_key(std::uint64_t key, Occasion occasion, std::uint64_t step = 0) {
  return hash_combine(key, step << 3U | static_cast<std::uint64_t>(occasion));
}

/// Of the symbol at that place of a successor.
constexpr std::uint64_t child_key(std::uint64_t occasion, std::size_t place) {
  return scramble(occasion + (place + 1) * 0x9e3779b97f4a7c15U);
}

/// Calls the body of a production whose arguments are ready, and freezes what it writes.
inline void write_parameters(Worker& worker, const Generator& generator, const Production& production,
                             std::uint64_t key, Slot* arguments, Slot* values) {
  if (!production.body) return;
  worker.start_stream(key);
  worker.call(generator, *production.body, arguments, values);
  for (const SymbolId id : production.successor) {
    const SymbolInfo& symbol = generator.table->symbols[id];
    worker.freeze(symbol, values);
    values += symbol.width;
  }
}

inline std::size_t parameter_width(const GeneratorTable& table, std::span<const SymbolId> symbols) {
  std::size_t width = 0;
  for (const SymbolId id : symbols) width += table.symbols[id].width;
  return width;
}

}  // namespace pfl
