// Evens out a blanket over the small steps below it, such as the tiles of a roof, whether or not its pieces are joined.
#pragma once

#include <vector>

#include "runtime/geometry/mesh.h"

namespace pfl {

/// Moves each point up or down towards a plane through those around it, and turns its normal to match. The deeper the
/// blanket, the further around it looks. `depths` has one for each point, and changes with it.
/// Each point goes as much of the way as its `freedom` says, from 0 to 1.
void settle(Mesh& blanket, std::vector<double>& depths, const std::vector<double>& freedom);

}  // namespace pfl
