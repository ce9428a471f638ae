// The operations of grammars on a shape and its scope.
#include "runtime/builtins/topics.h"

namespace pfl {

void add_operations(Registry& registry) { registry.start_topic("Operations", Effects::None); }

}  // namespace pfl
