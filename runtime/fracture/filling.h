// Triangles between loose edges in a plane.
#pragma once

#include <vector>

#include "runtime/geometry/proximity.h"

namespace pfl::fracture {

/// Points that are computed in two ways agree better than this.
constexpr double same_point = 1e-8;

struct Edge {
  Vec3 from, to;
};

/// Covers what lies to the left of the edges, seen from where the normal points. They come in any order, and form
/// rings.
std::vector<Corners> fill_rings(std::vector<Edge> edges, const Vec3& normal);

}  // namespace pfl::fracture
