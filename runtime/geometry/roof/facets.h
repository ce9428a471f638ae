// A surface under construction: planes, each with an unordered heap of the arcs that bound it.
#pragma once

#include <compare>
#include <optional>

#include "runtime/base/limits.h"
#include "runtime/geometry/polyhedron.h"

namespace pfl::roof {

using NodeId = std::size_t;
using Path = std::vector<NodeId>;

/// Seen from outside, its facet is to the left.
struct Arc {
  NodeId from, to;

  Arc reversed() const { return {to, from}; }
  auto operator<=>(const Arc&) const = default;
};

struct Facet {
  Vec3 normal{0};
  Trim trim = Trim::None;
  /// An arc and its reverse cancel, so facets are joined by joining their arcs.
  std::vector<Arc> arcs;
};

struct Surface {
  std::vector<Vec3> nodes;
  std::vector<Facet> facets;

  NodeId add_node(const Vec3& point) {
    nodes.push_back(point);
    return nodes.size() - 1;
  }
  Vec2 plan(NodeId node) const { return nodes[node]; }
};

/// Sorted, and without the arcs that cancel or lead nowhere.
std::vector<Arc> net_arcs(std::vector<Arc> arcs);

/// Splits sorted arcs into loops that pass no node twice. Nothing if a path has a loose end.
std::optional<std::vector<Path>> loops_of(const std::vector<Arc>& arcs);

/// Joins the arcs into faces. Nothing unless these are closed, and each is flat, wound about its normal and free of
/// crossings, to within `tolerance`. Slopes that pass also tile their plan, as their signed areas add up to it.
std::optional<Polyhedron> solid_of(Surface surface, double tolerance, const Budget& budget);

}  // namespace pfl::roof
