// How faces hang together: which of their edges are shared, and which faces a heap of edges bounds.
#pragma once

#include <optional>
#include <span>

#include "runtime/geometry/polyhedron.h"

namespace pfl {

/// With its face on the left, seen from outside.
struct HalfEdge {
  Vec3 from, to;
  std::uint32_t face = 0;
};

std::vector<HalfEdge> half_edges_of(std::span<const Face> faces);

struct Wiring {
  struct Edge {
    /// Indices of points.
    std::uint32_t from, to;
    std::uint32_t face;
    /// The face that runs along it the other way.
    std::optional<std::uint32_t> other_face;
  };

  std::vector<Vec3> points;
  std::vector<Edge> edges;

  bool is_closed() const;
};

/// Joins points that are within `tolerance`, and pairs the half-edges. One that ends halfway along another divides
/// that.
Wiring wire(std::span<const HalfEdge> halves, double tolerance);

/// The faces whose rings the half-edges make. These lie in one plane, and two that run against each other cancel.
/// The faces have no points but corners, and do not depend on the order of the half-edges.
std::vector<Face> faces_within(std::span<const HalfEdge> halves, const Vec3& normal, double tolerance);

/// Makes one face of those that share edges and lie in one plane, to within `flatness`, and finds whether they are
/// solid.
Polyhedron join_faces(std::span<const Face> faces, double tolerance, double flatness);

}  // namespace pfl
