// Shape grammars in the classic sense.
#include "runtime/builtins/topics.h"

namespace pfl {

void add_figures(Registry& registry) { registry.start_topic("Figures", Effects::None); }

}  // namespace pfl
