// All that can change about objects, as text to compare. `std.testing` makes its snapshots of it.
#pragma once

#include "runtime/builtins/registry.h"

namespace pfl {

void add_snapshots(Registry& registry);

}  // namespace pfl
