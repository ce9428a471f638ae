// Which production rewrites a symbol: the first that matches, or if that has a weight, any weighted one that does.
#pragma once

#include <array>
#include <span>

#include "runtime/base/hash.h"
#include "runtime/derive/worker.h"
#include "runtime/math/unit_fraction.h"

namespace pfl {

/// The weight, or nothing if the condition fails. Draws from the current stream.
std::optional<double> weigh(Worker& worker, const Generator& generator, const Production& production, Slot* arguments);

/// Null if none matches. `arguments_for(production)` gives the slots for its code, the first left for the closure, or
/// null if its context does not fit. A rewriting's `key` decides the choice; start the successor's stream with it too.
template <typename ArgumentsFor>
const Production* choose(Worker& worker, const Generator& generator, std::span<const std::uint32_t> candidates,
                         std::uint64_t key, const ArgumentsFor& arguments_for) {
  const Production* chosen = nullptr;
  double total_weight = 0;
  bool has_weighted_match = false;
  for (std::uint64_t place = 0; const std::uint32_t index : candidates) {
    const Production& production = generator.table->productions[index];
    ++place;
    if (has_weighted_match && !production.is_weighted) continue;
    Slot* arguments = arguments_for(production);
    if (!arguments) continue;
    if (!production.guard) return &production;
    const std::uint64_t own_key = hash_combine(~key, place);
    worker.start_stream(own_key);
    const std::optional<double> weight = weigh(worker, generator, production, arguments);
    if (!weight) continue;
    if (!production.is_weighted) return &production;
    has_weighted_match = true;
    // Each takes over with its share of the weight so far, which needs no list of them.
    total_weight += *weight;
    if (unit_of(scramble(own_key)) * total_weight < *weight) chosen = &production;
  }
  return chosen;
}

}  // namespace pfl
