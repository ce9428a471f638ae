// Measures of a roof that owe nothing to the way it is made.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "runtime/geometry/roofs.h"

namespace pfl::test {

/// From the winding of its rings. As long as the face is large.
inline Vec3 area_vector(const Face& face) {
  Vec3 doubled(0);
  for (const std::vector<Vec3>& ring : face.rings)
    for (std::size_t i = 2; i < ring.size(); ++i) doubled += glm::cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  return doubled / 2.0;
}

inline bool is_slope(const Face& face) { return face.normal.z > 0; }

struct RoofMeasures {
  bool is_closed = true, faces_outwards = true;
  double volume = 0, height = 0, warp = 0;
  /// In the plan.
  double slope_area = 0, soffit_area = 0, floor_area = 0;
  int slopes = 0, walls = 0;
};

inline RoofMeasures measure(const Polyhedron& roof) {
  RoofMeasures measures;
  using Point = std::tuple<double, double, double>;
  std::map<std::pair<Point, Point>, int> edges;
  for (const Face& face : roof.faces) {
    const Vec3 area = area_vector(face);
    measures.faces_outwards &= glm::dot(area, face.normal) > 0;
    measures.volume += glm::dot(area, face.rings[0][0] - roof.faces[0].rings[0][0]) / 3;
    measures.slopes += is_slope(face);
    measures.walls += face.normal.z == 0 && face.trim == Trim::None;
    if (is_slope(face)) measures.slope_area += area.z;
    if (face.trim == Trim::Soffit) measures.soffit_area -= area.z;
    if (face.normal.z == -1) measures.floor_area -= area.z;
    for (const std::vector<Vec3>& ring : face.rings)
      for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec3& a = ring[i];
        const Vec3& b = ring[(i + 1) % ring.size()];
        ++edges[{{a.x, a.y, a.z}, {b.x, b.y, b.z}}];
        --edges[{{b.x, b.y, b.z}, {a.x, a.y, a.z}}];
        measures.height = std::max(measures.height, a.z);
        measures.warp = std::max(measures.warp, std::abs(glm::dot(a - face.rings[0][0], face.normal)));
      }
  }
  measures.is_closed = std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; });
  return measures;
}

}  // namespace pfl::test
