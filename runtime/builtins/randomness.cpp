// Draws from the current stream. Other distributions are in stdlib/prelude/randomness.pfl.
#include <cmath>

#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"

namespace pfl {

void add_randomness(Registry& registry) {
  registry.start_topic("Randomness", Effects::Draws);
  registry.add(
      {"rand()", "From 0 up to 1, or from `low` up to `high`, which is never reached.", "rand(2, 3) < 3", "true"},
      [](RunContext& run) { return run.streams.draw(); });
  registry.add({"rand(low, high)"}, [](RunContext& run, double low, double high) {
    const double share = run.streams.draw();
    const double value = std::isinf(high - low) ? low * (1 - share) + high * share : low + (high - low) * share;
    return value == high ? std::nextafter(high, low) : value;
  });
  registry.add({"chance(probability)", "True that often. What is true at one probability is true at any higher.",
                "chance(1)", "true"},
               [](RunContext& run, double probability) { return run.streams.draw() < probability; });
  registry.add({"shared_seed()",
                "A seed for noise that must run on from one object to the next. It is the same in every stream, and "
                "changes only with `--seed` or the seed that a map gives the object.",
                "shared_seed() == shared_seed()", "true"},
               [](RunContext& run) { return static_cast<Int>(run.streams.shared_key() >> 40U); });
}

}  // namespace pfl
