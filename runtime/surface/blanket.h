// What settles on the open surfaces of objects, and where water drips from them.
#pragma once

#include <functional>

#include "runtime/surface/sheet.h"

namespace pfl {

/// In metres, at a point of that object, were it level and wide open. Where it is 0 or less, the surface stays bare.
using DepthField = std::function<double(const Vec3&, ObjectId)>;

/// A smooth mesh over the objects' own meshes, in world space. It thins towards a slope of `steepest` degrees and on
/// narrow things, fades under shelter, and bulges over edges. The depths have no part in how its points are spread.
Mesh blanket_over(const Shelter& shelter, std::span<const ObjectId> objects, const DepthField& depth, double steepest);

struct Drip {
  /// On the underside, and the level direction away from the edge.
  Vec3 position, outward;
  ObjectId object;
  std::uint64_t key;
};

/// About `spacing` apart, under the edges that open surfaces drain over, where those overhang a `fall` of free air
/// above the height `floor`.
std::vector<Drip> drips_of(const Shelter& shelter, std::span<const ObjectId> objects, double spacing, double fall,
                           double floor);

}  // namespace pfl
