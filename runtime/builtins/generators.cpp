// Generators as values, and their words.
#include "runtime/builtins/topics.h"

namespace pfl {

void add_generators(Registry& registry) { registry.start_topic("Generators", Effects::None); }

}  // namespace pfl
