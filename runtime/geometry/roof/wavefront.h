// The straight skeleton: the edges of an outline move to their left, and each sweeps out a facet.
#pragma once

#include <limits>

#include "runtime/base/limits.h"
#include "runtime/geometry/roof/facets.h"

namespace pfl::roof {

/// It ends where the next of its ring starts.
struct FrontEdge {
  NodeId start;
  /// Of length 1. It is kept, since the ends of a short edge give it badly.
  Vec2 direction;
  /// The edges of one gable have the same number, from 1. That of eaves is 0.
  std::size_t gable = 0;
};

/// Rings at one height. Where they touch, they share a node.
using Front = std::vector<std::vector<FrontEdge>>;

struct Motion {
  /// How far an edge moves, and the front rises, in a unit of time. The greater speed is 1.
  double eave_speed = 1, gable_speed = 0, rise = 1;
  double duration = std::numeric_limits<double>::infinity();
  /// Points that are nearer than this in the plan are one.
  double tolerance = 0;
};

/// Adds a facet for each edge, in order, to the surface that has the front's nodes, and returns what is left of the
/// front. Nothing if rounding has tangled it, which another tolerance may avoid. The time taken is about quadratic.
std::optional<Front> sweep(const Front& front, const Motion& motion, Surface& surface, const Budget& budget);

std::vector<Arc> arcs_of(const Front& front);
/// The same rings, with their other side to the left.
Front reversed(const Front& front);

}  // namespace pfl::roof
