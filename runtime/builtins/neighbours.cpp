// What a shape can ask about others.
#include "runtime/builtins/topics.h"

namespace pfl {

void add_neighbours(Registry& registry) { registry.start_topic("Neighbours", Effects::None); }

}  // namespace pfl
