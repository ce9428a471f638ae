#include "runtime/surface/settling.h"

#include <algorithm>
#include <map>

#include "runtime/surface/sheet.h"

namespace pfl {
namespace {

/// In metres. What is shallower keeps its shape.
constexpr double least_depth = 0.03, longest_reach = 0.55;

/// Some of the blanket. Points that lie close together count as one, so that a fine mesh costs no more.
struct Lump {
  Vec3 position{0};
  double weight = 0;
};

using Cell = std::array<double, 3>;

Cell cell_of(const Vec3& point) {
  const Vec3 cell = glm::floor(point / longest_reach);
  return {cell.x, cell.y, cell.z};
}

std::map<Cell, std::vector<Lump>> lumps_of(const Mesh& mesh, const std::vector<double>& depths) {
  Welder welder(longest_reach / 5);
  std::vector<Lump> lumps;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.triangles[i];
    const double depth = std::min({depths[a], depths[b], depths[c]});
    if (depth < least_depth) continue;
    const Corners corners{mesh.positions[a], mesh.positions[b], mesh.positions[c]};
    const double weight = glm::length(area_normal(corners)) * depth + 1e-30;
    for (const Vec2& weights : {Vec2(1, 1), Vec2(4, 1), Vec2(1, 4)}) {
      const Vec3 point = point_at(corners, weights / 6.0);
      const std::uint32_t number = welder.number_of(point);
      if (number == lumps.size()) lumps.emplace_back();
      lumps[number].position += point * weight;
      lumps[number].weight += weight;
    }
  }
  std::map<Cell, std::vector<Lump>> cells;
  for (const auto& [sum, weight] : lumps) cells[cell_of(sum / weight)].push_back({sum / weight, weight});
  return cells;
}

/// By least squares: the height above the point, and the rises along x and z. Where the lumps lie in a row, as on a
/// rail, the rise across it stays that of the normal.
Vec3 plane_at(const std::map<Cell, std::vector<Lump>>& cells, const Vec3& point, const Vec3& normal, double reach) {
  Mat3 moments(0);
  Vec3 heights(0);
  const Cell middle = cell_of(point);
  for (int row = 0; row < 9; ++row) {
    const int across = row / 3;
    const Cell first{middle[0] + across - 1, middle[1] + row % 3 - 1, middle[2] - 1};
    const Cell last{first[0], first[1], middle[2] + 1};
    for (auto cell = cells.lower_bound(first); cell != cells.end() && cell->first <= last; ++cell) {
      for (const Lump& lump : cell->second) {
        const Vec3 gap = lump.position - point;
        const double nearness = 1 - glm::dot(gap, gap) / (reach * reach);
        if (nearness <= 0) continue;
        const Vec3 terms(1, gap.x, gap.z);
        const Vec3 weighted = terms * (lump.weight * nearness * nearness);
        moments += glm::outerProduct(weighted, terms);
        heights += weighted * gap.y;
      }
    }
  }
  const Vec3 own(0, -normal.x / std::max(normal.y, 0.2), -normal.z / std::max(normal.y, 0.2));
  if (moments[0][0] < 1e-12) return own;
  const double doubt = 0.002 * reach * reach * moments[0][0];
  moments[1][1] += doubt;
  moments[2][2] += doubt;
  return glm::inverse(moments) * (heights + own * doubt);
}

}  // namespace

void settle(Mesh& blanket, std::vector<double>& depths, const std::vector<double>& freedom) {
  const auto cells = lumps_of(blanket, depths);
  for (std::size_t i = 0; i < depths.size(); ++i) {
    if (depths[i] < least_depth || freedom[i] == 0) continue;
    const double reach = std::min(0.15 + 4 * depths[i], longest_reach);
    const Vec3 plane = plane_at(cells, blanket.positions[i], blanket.normals[i], reach);
    const double shift = freedom[i] * std::clamp(plane[0], -0.6 * depths[i], depths[i]);
    blanket.positions[i].y += shift;
    blanket.normals[i] = glm::normalize(Vec3(-plane[1], 1, -plane[2]));
    depths[i] += shift;
  }
}

}  // namespace pfl
