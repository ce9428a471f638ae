// Outlines grown, shrunk and cut out of each other. The outlines of one list do not overlap. Results have no slivers.
#pragma once

#include <functional>
#include <span>

#include "runtime/geometry/outline.h"

namespace pfl {

using Outlines = std::vector<Outline>;

/// With mitred corners. A negative distance shrinks them, so that they may fall apart or vanish.
Outlines offset_outlines(std::span<const Outline> outlines, double distance);
Outlines outlines_without(std::span<const Outline> outlines, std::span<const Outline> taken);
Outlines outlines_within(std::span<const Outline> outlines, std::span<const Outline> window);
/// These may overlap.
Outlines united_outlines(std::span<const Outline> outlines);
/// What a ring that may cross itself goes round.
Outlines inside_of_ring(const Ring& ring);

/// Given the direction of an edge of an outer ring.
using DepthOfEdge = std::function<double(const Vec2& direction)>;

/// Covers what lies within its depth of each edge, up to the edges next to it. It also reaches beyond the outlines.
Outlines bands_along(std::span<const Outline> outlines, const DepthOfEdge& depth_of);
/// The same with a depth for each edge of each ring, in their order.
Outlines bands_along(const Outline& outline, std::span<const double> depths);

/// 0 if they touch. Neither list may be empty.
double distance_between(std::span<const Outline> first, std::span<const Outline> second);

}  // namespace pfl
