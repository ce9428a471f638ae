#include "runtime/surface/survey/edges.h"

#include <numbers>

#include "runtime/math/portable.h"

namespace pfl::surveying {
namespace {

constexpr double right_angle = std::numbers::pi / 2;
/// Gaps and steps that are smaller are sloppy modelling, and no edges.
constexpr double tolerance = 0.003;
/// A long edge is judged in stretches, as it may be covered in part.
constexpr double stretch = 0.25, most_stretches = 64;
/// In radians: the least turn that is sharp, and the same where the mesh's normals round it off.
constexpr double least_turn = 0.3, least_rounded_turn = 0.9;
/// A way off the surface counts this many times, so that the edges of a sill are not those of the wall behind it.
constexpr double depth_weight = 6;
/// Shorter edges are those of single tiles, and gather no water.
constexpr double shortest_gutter = 0.45;

/// How the surface turns at a point of a facet's edge.
double turn_at(const World& world, const Vec3& point, const Vec3& normal, const Vec3& outward, double size) {
  // The rays go round the edge: out above the face, down before it, and back below it. The sides are unequal, so that
  // no corner of their path lies on a mitre.
  const std::array<Vec3, 4> path{point + (normal * 0.8 - outward) * size, point + (normal * 0.8 + outward) * size,
                                 point + (outward - normal * 0.8) * size, point - (outward + normal * 0.8) * size};
  for (int side = 0; side < 3; ++side) {
    const double length = glm::distance(path[side], path[side + 1]);
    const Vec3 direction = (path[side + 1] - path[side]) / length;
    const std::optional<RayHit> hit = world.index().cast({path[side], direction, 0, length});
    if (!hit) continue;
    Vec3 other = world.facet(*hit).normal;
    if (glm::dot(other, direction) > 0) other = -other;
    const double turn = portable::atan2(glm::dot(other, outward), glm::dot(other, normal)) * right_angle / 90;
    if (side == 1 && std::abs(turn) > 0.01) {
      // Boxes that abut may show their buried sides through a crack.
      const Ray beyond{path[1] + outward * size, direction, 0, length};
      const std::optional<RayHit> next = world.index().cast(beyond);
      if (next && std::abs(glm::dot(world.facet(*next).normal, normal)) > 0.9999) return 0;
    }
    return turn;
  }
  return right_angle;
}

/// Whether the top edge of a wall or a sill ends here: its face does, or something rises from it.
bool is_end(const World& world, const Edge& edge, const Vec3& end, const Vec3& onward) {
  const Vec3 beyond = end + onward * 0.02;
  const auto has_face = [&](const Vec3& point) {
    return !world.is_clear(point + edge.normal * 0.01, -edge.normal, 0.02);
  };
  return !has_face(beyond - edge.outward * 0.005) || has_face(beyond + edge.outward * 0.02);
}

void add_edges(const World& world, const Facet& facet, int corner, std::vector<Edge>& edges) {
  const Vec3& from = facet.corners[corner];
  const Vec3& to = facet.corners[(corner + 1) % 3];
  const double length = glm::distance(from, to);
  const Vec3 along = (to - from) / length;
  Vec3 outward = glm::cross(along, facet.normal);
  const double breadth = glm::dot(from - facet.corners[(corner + 2) % 3], outward);
  if (breadth < 0) outward = -outward;
  const double size = std::clamp(std::abs(breadth) / 3, tolerance / 8, tolerance);
  const Corners normals = world.corner_normals(facet);
  const bool is_rounded = glm::dot(normals[corner] + normals[(corner + 1) % 3], outward) > 0.2;

  const std::size_t first = edges.size();
  const int count = static_cast<int>(std::min(std::ceil(length / stretch), most_stretches));
  double last_turn = 0;
  for (int i = 0; i < count; ++i) {
    const auto at = [&](double share) { return glm::mix(from, to, (i + share) / count); };
    // Off the middle, where the corners of other triangles tend to be.
    double turn = turn_at(world, at(0.47), facet.normal, outward, size);
    if (std::abs(turn) < (is_rounded ? least_rounded_turn : least_turn)) turn = 0;
    if (turn != 0 && std::abs(turn - last_turn) < 0.01) {
      edges.back().to = at(1);
    } else if (turn != 0) {
      edges.push_back({at(0), at(1), facet.normal, outward, turn});
    }
    last_turn = turn;
  }
  if (outward.y < 0.7) return;
  for (Edge& edge : std::span(edges).subspan(first)) {
    edge.starts = edge.turn > 0 && is_end(world, edge, edge.from, -along);
    edge.stops = edge.turn > 0 && is_end(world, edge, edge.to, along);
  }
}

/// From the nearest point of a line to a point.
inline Vec3 way_from(const Vec3& from, const Vec3& along, double inverse_square, const Vec3& point) {
  const Vec3 way = point - from;
  return way - along * std::clamp(glm::dot(way, along) * inverse_square, 0.0, 1.0);
}

double weighted_square(const Vec3& way, const Vec3& normal) {
  const double depth = glm::dot(way, normal) * depth_weight;
  return glm::dot(way, way) + depth * depth;
}

}  // namespace

Edges EdgeMap::of_triangle(std::uint32_t piece, std::uint32_t triangle) const {
  return by_triangle_.get({{piece, triangle, 0}}, [&]() -> Edges {
    const Facet facet = world_.facet(piece, triangle);
    if (facet.normal == Vec3(0) || !std::ranges::all_of(facet.corners, is_in_range)) return nullptr;
    std::vector<Edge> edges;
    for (int corner = 0; corner < 3; ++corner) add_edges(world_, facet, corner, edges);
    return edges.empty() ? nullptr : std::make_shared<const std::vector<Edge>>(std::move(edges));
  });
}

Edges EdgeMap::around(const Lattice& lattice, const glm::ivec3& cell) const {
  if (is_blind) return std::make_shared<const std::vector<Edge>>();
  return by_cell_.get({cell, lattice.level}, [&] {
    const Vec3 middle = lattice.middle(cell);
    const double reach = lattice.step * 0.867 + edge_reach;
    // Litter on a wide ground has most of the triangles, and what is smaller than a texel leaves no mark.
    const double smallest = lattice.level > 0 ? lattice.step / 32 : 0;
    std::vector<Edge> near;
    world_.around(middle, reach, [&](const RayHit& hit) {
      if (largest(world_.pieces()[hit.placement].box.size()) < smallest) return;
      const Edges edges = of_triangle(hit.placement, hit.triangle);
      if (!edges) return;
      for (const Edge& edge : *edges) {
        const Vec3 along = edge.to - edge.from;
        if (glm::length(way_from(edge.from, along, 1 / glm::dot(along, along), middle)) <= reach) near.push_back(edge);
      }
    });
    return std::make_shared<const std::vector<Edge>>(near);
  });
}

EdgeMap::Reader::Reader(const EdgeMap& map, double spacing, std::size_t probe_count)
    : map_(map),
      spacing_(spacing),
      coarse_(cells_for(spacing)),
      fine_(coarse_.step / 2),
      width_(std::clamp(2 * spacing, 0.04, edge_reach)),
      gathered_(probe_count),
      cells_(probe_count) {}

void EdgeMap::Reader::fit_cells_to(const Facet& facet) {
  triangle_ = facet.triangle;
  coarse_ = cells_for(std::min(spacing_, largest(corner_bounds(facet.corners).size()) / 16));
  fine_ = Lattice(coarse_.step / 2);
}

void EdgeMap::Reader::fill(std::vector<Candidate>& candidates, const Spot& spot, const glm::ivec3& cell) {
  const Facet& facet = *spot.facet;
  const glm::ivec3 outer(round_down(cell.x / 2.0), round_down(cell.y / 2.0), round_down(cell.z / 2.0));
  const Edges& edges = gathered_.get({outer, coarse_.level}, [&](Edges& slot) { slot = map_.around(coarse_, outer); });

  // A disc that holds what the cell has of the triangle.
  Vec3 middle = coarse_.middle(outer) + (Vec3(cell - 2 * outer) - 0.5) * fine_.step;
  middle -= facet.normal * glm::dot(middle - facet.corners[0], facet.normal);
  double radius = fine_.step * 0.867;
  if (const double size = glm::length(corner_bounds(facet.corners).size()); size < radius) {
    middle = point_at(facet.corners, Vec2(1.0 / 3));
    radius = size;
  }

  candidates.clear();
  const auto distance_to = [&](const Candidate& edge) {
    return glm::length(way_from(edge.from, edge.along, edge.inverse_square, middle));
  };
  double bound = edge_reach;
  for (const Edge& edge : *edges) {
    if (glm::dot(edge.normal, facet.normal) < 0.7) continue;
    const double before = glm::dot(edge.from - middle, facet.normal);
    const double after = glm::dot(edge.to - middle, facet.normal);
    if (before * after > 0 && std::min(std::abs(before), std::abs(after)) * depth_weight > edge_reach) continue;
    const Vec3 along = edge.to - edge.from;
    const bool sheds = edge.normal.y > 0.3 && edge.outward.y < -0.02 && glm::length(along) > shortest_gutter;
    const Candidate candidate{
        edge.from, along, 1 / glm::dot(along, along), edge.turn, sheds && edge.turn < 0, sheds && edge.turn > 0};
    const Vec3 way = way_from(edge.from, along, candidate.inverse_square, middle);
    if (glm::length(way) > edge_reach + radius) continue;
    const double depth = std::max(std::abs(before), std::abs(after)) * depth_weight;
    bound = std::min(bound, glm::length(way) + radius + depth);
    candidates.push_back(candidate);
  }
  std::erase_if(candidates, [&](const Candidate& edge) {
    return !edge.is_valley && !edge.is_eave && distance_to(edge) - radius > std::max(bound, width_);
  });
}

NearEdges EdgeMap::Reader::at(const Spot& spot) {
  if (map_.is_blind || largest(map_.world_.pieces()[spot.facet->piece].box.size()) < spacing_) return {};
  if (triangle_ != spot.facet->triangle) fit_cells_to(*spot.facet);
  glm::ivec3 cell(0);
  for (int axis = 0; axis < 3; ++axis) {
    const Between place = coarse_.locate(spot.position[axis]);
    cell[axis] = 2 * place.node + (place.share < 0.5 ? 0 : 1);
  }
  const auto& candidates = cells_.get(spot.key(cell), [&](std::vector<Candidate>& slot) { fill(slot, spot, cell); });
  if (candidates.empty()) return {};
  Vec3 squares(edge_reach * edge_reach);
  double convex = 0;
  double concave = 0;
  for (const Candidate& edge : candidates) {
    const double square =
        weighted_square(way_from(edge.from, edge.along, edge.inverse_square, spot.position), spot.normal);
    squares.x = std::min(squares.x, square);
    if (edge.is_valley) squares.y = std::min(squares.y, square);
    if (edge.is_eave) squares.z = std::min(squares.z, square);
    if (square >= width_ * width_) continue;
    const double bend = edge.turn / width_ * ramp(width_, 0, std::sqrt(square));
    convex = std::max(convex, bend);
    concave = std::min(concave, bend);
  }
  return {std::sqrt(squares.x), std::sqrt(squares.y), std::sqrt(squares.z), convex + concave};
}

std::vector<float> vertex_curvatures(const World& world, std::uint32_t piece) {
  const Mesh& mesh = *world.pieces()[piece].placed.mesh;
  std::vector<Vec2> sums(mesh.positions.size(), Vec2(0));
  for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    const Facet facet = world.facet(piece, triangle);
    if (facet.normal == Vec3(0)) continue;
    const Corners normals = world.corner_normals(facet);
    // Half the divergence of the normals, times twice the area.
    const Vec3 area = area_normal(facet.corners);
    const double weight = glm::length(area);
    double spread = 0;
    for (int i = 0; i < 3; ++i)
      spread += glm::dot(normals[i], glm::cross(area, facet.corners[(i + 2) % 3] - facet.corners[(i + 1) % 3]));
    for (const std::uint32_t vertex : mesh.triangles[triangle]) sums[vertex] += Vec2(spread / weight / 2, weight);
  }
  std::vector<float> curvatures;
  curvatures.reserve(sums.size());
  for (const Vec2& sum : sums) curvatures.push_back(sum.y > 0 ? static_cast<float>(sum.x / sum.y) : 0);
  return curvatures;
}

}  // namespace pfl::surveying
