#include "runtime/derive/choice.h"

#include <cmath>

namespace pfl {

std::optional<double> weigh(Worker& worker, const Generator& generator, const Production& production, Slot* arguments) {
  std::array<Slot, 2> result{};
  worker.call(generator, production.guard.value(), arguments, result.data());
  if (!result[0].integer) return std::nullopt;
  const double weight = result[1].real;
  if (!std::isfinite(weight) || weight < 0)
    worker.fail_at(production, Error(fmt::format("a weight must be finite and 0 or more, but that of `{}` is {}",
                                                 generator.table->symbols[production.predecessor].name, weight)));
  return weight;
}

}  // namespace pfl
