// Whether a mesh is closed, judged by the places of its vertices and not by their indices.
#pragma once

#include <algorithm>
#include <array>
#include <map>

#include "runtime/geometry/mesh.h"

namespace pfl::test {

using Place = std::array<double, 3>;

inline Place place(const Vec3& point) { return {point.x, point.y, point.z}; }

/// Edges that no other triangle runs back along, bit for bit.
inline std::size_t open_edges(const Mesh& mesh) {
  std::map<std::pair<Place, Place>, int> balance;
  for (const Triangle& triangle : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Place from = place(mesh.positions.at(triangle[i]));
      const Place to = place(mesh.positions.at(triangle[(i + 1) % 3]));
      balance[std::minmax(from, to)] += from < to ? 1 : -1;
    }
  }
  return static_cast<std::size_t>(std::ranges::count_if(balance, [](const auto& edge) { return edge.second != 0; }));
}

}  // namespace pfl::test
