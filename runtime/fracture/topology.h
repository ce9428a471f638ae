// Which faces share corners and edges.
#pragma once

#include <functional>
#include <span>

#include "runtime/base/disjoint_sets.h"
#include "runtime/fracture/solid.h"

namespace pfl::fracture {

/// Moves the corners that are nearly in one place to the first of them, and numbers each by that one: three to a face.
std::vector<Triangle> weld(Faces& faces);

/// Is given two faces that share an edge, and how many do so in all.
using JoinTest = std::function<bool(std::uint32_t, std::uint32_t, std::size_t)>;

/// Sorts the `chosen` triangles into the sets that hang together by edges which pass the test.
std::vector<Indices> joined_sets(std::span<const Triangle> triangles, const Indices& chosen, const JoinTest& joins);

/// The edge that starts at a corner of a face.
struct FaceEdge {
  std::uint32_t face, corner;
};

/// The edges that no other of the chosen triangles runs back along. None if they are closed.
std::vector<FaceEdge> open_edges(std::span<const Triangle> triangles, const Indices& chosen);

Faces faces_at(const Faces& faces, const Indices& chosen);
/// Those that share corners.
std::vector<Faces> connected_sets(Faces faces);

}  // namespace pfl::fracture
