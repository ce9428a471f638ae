// Solids and sheets of whole flat faces, which a grammar can cut and take apart as triangles could not be.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/math/vectors.h"

namespace pfl {

/// The underside and the rim of a roof's overhang, which are not to be taken for its slopes and gables.
enum class Trim : std::uint8_t { None, Soffit, Fascia };

struct Face {
  /// Seen from outside, the first runs anticlockwise, and the holes after it clockwise.
  std::vector<std::vector<Vec3>> rings;
  /// Outwards, of length 1.
  Vec3 normal{0};
  Trim trim = Trim::None;
};

struct Polyhedron {
  std::vector<Face> faces;
  /// Whether the faces enclose a volume.
  bool is_solid = false;
};

}  // namespace pfl
