// The steps of a successor in a grammar.
#include "runtime/builtins/topics.h"

namespace pfl {

void add_successors(Registry& registry) { registry.start_topic("Grammars", Effects::None); }

}  // namespace pfl
