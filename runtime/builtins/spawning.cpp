// Deriving generators into the scene.
#include "runtime/builtins/topics.h"

namespace pfl {

void add_spawning(Registry& registry) { registry.start_topic("Generators", Effects::None); }

}  // namespace pfl
