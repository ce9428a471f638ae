// A polygon from a script's points, which may be in any state.
#pragma once

#include <span>
#include <string>

#include "runtime/base/limits.h"
#include "runtime/geometry/mesh.h"
#include "runtime/geometry/outline.h"

namespace pfl {

struct MadePolygon {
  Mesh mesh;
  /// What had to be repaired, if anything.
  std::string warning;
};

/// On the ground and facing up. Points are (x, z), in either winding. Throws if there is no area.
MadePolygon polygon_mesh(const Ring& points, std::span<const Ring> holes, const Budget& budget);

}  // namespace pfl
