#include "runtime/geometry/charts.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "runtime/geometry/box_index.h"
#include "runtime/geometry/proximity.h"
#include "runtime/math/planar.h"

namespace pfl {
namespace {

constexpr std::uint32_t nothing = std::numeric_limits<std::uint32_t>::max();
/// The cosine of 40 degrees. No length is shortened by more than this when a chart is projected.
constexpr double least_alignment = 0.766;
/// Bounds the time of the search for overlaps, which is quadratic in a fan.
constexpr std::size_t most_facets = 1024;
constexpr double least_area = 1e-14;

/// Of the corners, after the turn that makes `along` the x axis.
struct Extent {
  Vec2 along{1, 0}, low{0}, size{0};

  Extent(std::span<const Facet> facets, const Vec2& direction) : along(direction) {
    low = Vec2(std::numeric_limits<double>::infinity());
    Vec2 high = -low;
    for (const Facet& facet : facets) {
      for (const Vec2& corner : facet.corners) {
        low = glm::min(low, turned(corner));
        high = glm::max(high, turned(corner));
      }
    }
    size = high - low;
  }
  Vec2 turned(const Vec2& point) const { return {glm::dot(point, along), wedge(along, point)}; }
  double room(double margin) const { return (size.x + margin) * (size.y + margin); }
};

Chart placed(std::vector<Facet> facets, const Extent& extent) {
  for (Facet& facet : facets)
    for (Vec2& corner : facet.corners) corner = extent.turned(corner) - extent.low;
  return {std::move(facets), extent.size};
}

/// Turned so that it takes little room, and lies rather than stands.
Chart fitted(std::vector<Facet> facets) {
  constexpr double worth_turning = 0.95;
  Extent best(facets, {1, 0});
  const std::array<Vec2, 3> largest = std::ranges::max_element(facets, {}, &Facet::area)->corners;
  for (std::size_t i = 0; i < 3; ++i) {
    const Extent other(facets, glm::normalize(largest[(i + 1) % 3] - largest[i]));
    if (other.room(0) < best.room(0) * worth_turning) best = other;
  }
  if (best.size.y > best.size.x) best = Extent(facets, left_of(best.along));
  return placed(std::move(facets), best);
}

/// Adds the chart or its pieces, and gives the room that they take.
double add_cut(Chart chart, const ChartRules& rules, std::vector<Chart>& charts) {
  constexpr double dense_enough = 0.6;
  constexpr double worth_a_seam = 0.75;
  const double room = (chart.size.x + rules.margin) * (chart.size.y + rules.margin);
  const double waste = chart.size.x * chart.size.y - chart.area();
  // Cutting a quadrangle along its diagonal makes nothing shorter.
  const bool is_too_long = chart.size.x > rules.longest_side && chart.facets.size() > 2;
  if (chart.facets.size() > 1 && (is_too_long || waste > room * (1 - dense_enough))) {
    std::vector<Facet> facets = chart.facets;
    std::ranges::stable_sort(facets, {},
                             [](const Facet& one) { return one.corners[0].x + one.corners[1].x + one.corners[2].x; });
    const auto middle = facets.begin() + static_cast<std::ptrdiff_t>(facets.size() / 2);
    const std::size_t before = charts.size();
    double pieces = add_cut(fitted({facets.begin(), middle}), rules, charts);
    pieces += add_cut(fitted({middle, facets.end()}), rules, charts);
    if (pieces < room * (is_too_long ? 1 / worth_a_seam : worth_a_seam)) return pieces;
    charts.resize(before);
  }
  charts.push_back(std::move(chart));
  return room;
}

class Unwrapper {
 public:
  Unwrapper(const Mesh& mesh, const Mat4& frame, std::span<const std::uint32_t> triangles, const ChartRules& rules)
      : mesh_(mesh), frame_(frame), rules_(rules) {
    const double side = glm::determinant(Mat3(frame)) < 0 ? -1 : 1;
    faces_.reserve(triangles.size());
    for (const std::uint32_t triangle : triangles) {
      const Vec3 normal = area_normal(placed_corners(mesh, frame, triangle));
      const double area = glm::length(normal);
      if (std::isfinite(area) && area > least_area) faces_.push_back({triangle, normal * (side / area), area});
    }
    link_neighbours();
  }

  std::vector<Chart> charts(const Budget& budget) {
    std::vector<std::uint32_t> seeds(faces_.size());
    std::iota(seeds.begin(), seeds.end(), 0);
    std::ranges::stable_sort(seeds, std::greater(), [&](std::uint32_t face) { return faces_[face].area; });
    std::vector<Chart> found;
    for (const std::uint32_t seed : seeds) {
      budget.poll();
      if (!faces_[seed].is_taken) add_cut(fitted(flattened(grown_from(seed))), rules_, found);
    }
    // Triangles that follow each other tend to lie together, and so then do the charts.
    std::ranges::sort(found, {}, [](const Chart& chart) { return chart.facets[0].triangle; });
    return found;
  }

 private:
  struct Face {
    std::uint32_t triangle;
    Vec3 normal;
    double area;
    std::array<std::uint32_t, 3> neighbours{nothing, nothing, nothing};
    bool is_taken = false;
  };
  /// Its ends are positions, as vertices are split wherever a normal or a UV changes.
  struct Edge {
    std::array<float, 3> low, high;
    std::uint32_t face;
    std::uint8_t corner;
    bool is_reversed;
  };

  std::vector<Edge> sorted_edges() const {
    std::vector<Edge> edges;
    edges.reserve(faces_.size() * 3);
    for (std::uint32_t face = 0; face < faces_.size(); ++face) {
      const auto end = [&](std::size_t corner) {
        const glm::vec3 point(mesh_.positions[mesh_.triangles[faces_[face].triangle][corner % 3]]);
        return std::array{point.x, point.y, point.z};
      };
      for (std::uint8_t corner = 0; corner < 3; ++corner) {
        const std::array<float, 3> from = end(corner);
        const std::array<float, 3> to = end(corner + 1);
        edges.push_back({std::min(from, to), std::max(from, to), face, corner, to < from});
      }
    }
    std::ranges::sort(edges, {},
                      [](const Edge& edge) { return std::tie(edge.low, edge.high, edge.face, edge.corner); });
    return edges;
  }

  void link_neighbours() {
    constexpr std::size_t most_at_an_edge = 8;
    const std::vector<Edge> edges = sorted_edges();
    for (std::size_t i = 0; i < edges.size(); ++i) {
      for (std::size_t j = i + 1; j < std::min(edges.size(), i + most_at_an_edge); ++j) {
        if (edges[i].low != edges[j].low || edges[i].high != edges[j].high) break;
        link(edges[i], edges[j]);
      }
    }
  }

  void link(const Edge& a, const Edge& b) {
    Face& first = faces_[a.face];
    Face& second = faces_[b.face];
    if (a.is_reversed == b.is_reversed || glm::dot(first.normal, second.normal) < least_alignment) return;
    if (first.neighbours[a.corner] != nothing || second.neighbours[b.corner] != nothing) return;
    if (rules_.may_join && !rules_.may_join({first.triangle, a.corner}, {second.triangle, b.corner})) return;
    first.neighbours[a.corner] = b.face;
    second.neighbours[b.corner] = a.face;
  }

  std::vector<std::uint32_t> grown_from(std::uint32_t seed) {
    std::vector<std::uint32_t> members{seed};
    faces_[seed].is_taken = true;
    for (std::size_t next = 0; next < members.size() && members.size() < most_facets; ++next) {
      for (const std::uint32_t other : faces_[members[next]].neighbours) {
        if (other == nothing || faces_[other].is_taken) continue;
        if (glm::dot(faces_[other].normal, faces_[seed].normal) < least_alignment) continue;
        faces_[other].is_taken = true;
        members.push_back(other);
      }
    }
    return members;
  }

  /// Projects along the first one's normal. Those that would overlap an earlier one are left for another chart.
  std::vector<Facet> flattened(const std::vector<std::uint32_t>& members) {
    const Vec3 normal = faces_[members[0]].normal;
    const Vec3 right = glm::normalize(glm::cross(std::abs(normal.y) < 0.99 ? Vec3(0, 1, 0) : Vec3(0, 0, -1), normal));
    const Vec3 down = glm::cross(right, normal);
    const Vec3 origin = placed_corners(mesh_, frame_, faces_[members[0]].triangle)[0];
    std::vector<Facet> facets(members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
      facets[i].triangle = faces_[members[i]].triangle;
      const Corners corners = placed_corners(mesh_, frame_, facets[i].triangle);
      for (std::size_t k = 0; k < 3; ++k)
        facets[i].corners[k] = {glm::dot(corners[k] - origin, right), glm::dot(corners[k] - origin, down)};
    }
    if (facets.size() > 2) release_overlapping(members, facets);
    return facets;
  }

  void release_overlapping(const std::vector<std::uint32_t>& members, std::vector<Facet>& facets) {
    std::vector<BoxIndex::Entry> entries(facets.size());
    for (std::uint32_t i = 0; i < facets.size(); ++i) {
      entries[i].id = i;
      for (const Vec2& corner : facets[i].corners) entries[i].box.include(Vec3(corner, 0));
    }
    const BoxIndex index(entries);
    std::vector<Facet> kept;
    kept.reserve(facets.size());
    for (std::uint32_t i = 0; i < facets.size(); ++i) {
      const auto is_in_the_way = [&](std::uint32_t other) {
        return other < i && faces_[members[other]].is_taken && overlap(facets[i], facets[other]);
      };
      faces_[members[i]].is_taken = std::ranges::none_of(index.touching(entries[i].box), is_in_the_way);
      if (faces_[members[i]].is_taken) kept.push_back(facets[i]);
    }
    facets = std::move(kept);
  }

  const Mesh& mesh_;
  const Mat4& frame_;
  const ChartRules& rules_;
  std::vector<Face> faces_;
};

/// Whether all of `b` is on the outer side of an edge of `a`.
bool is_parted_by_an_edge(const Facet& a, const Facet& b) {
  constexpr double tolerance = 1e-6;
  const double side = doubled_area(a.corners[0], a.corners[1], a.corners[2]) < 0 ? -1 : 1;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec2 edge = (a.corners[(i + 1) % 3] - a.corners[i]) * side;
    const double slack = tolerance * glm::dot(edge, edge);
    if (std::ranges::all_of(b.corners, [&](const Vec2& point) { return wedge(edge, point - a.corners[i]) <= slack; }))
      return true;
  }
  return false;
}

void add_clipped(const Facet& facet, const ChartPlane& plane, std::vector<Facet>& facets) {
  std::array<double, 3> heights{};
  for (std::size_t i = 0; i < 3; ++i) heights[i] = plane(facet.corners[i], facet.triangle, facet.weights[i]);
  std::array<Vec2, 4> corners{};
  std::array<glm::vec2, 4> weights{};
  std::size_t count = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t next = (i + 1) % 3;
    const auto add = [&](double share) {
      corners[count] = glm::mix(facet.corners[i], facet.corners[next], share);
      weights[count++] = glm::mix(facet.weights[i], facet.weights[next], static_cast<float>(share));
    };
    if (heights[i] >= 0) add(0);
    if ((heights[i] >= 0) != (heights[next] >= 0)) add(heights[i] / (heights[i] - heights[next]));
  }
  for (std::size_t i = 2; i < count; ++i) {
    const Facet piece{
        facet.triangle, {corners[0], corners[i - 1], corners[i]}, {weights[0], weights[i - 1], weights[i]}};
    if (piece.area() > least_area) facets.push_back(piece);
  }
}

}  // namespace

double Facet::area() const { return std::abs(doubled_area(corners[0], corners[1], corners[2])) / 2; }

double Chart::area() const {
  double sum = 0;
  for (const Facet& facet : facets) sum += facet.area();
  return sum;
}

std::vector<Chart> unwrap(const Mesh& mesh, const Mat4& frame, std::span<const std::uint32_t> triangles,
                          const ChartRules& rules, const Budget& budget) {
  return Unwrapper(mesh, frame, triangles, rules).charts(budget);
}

bool overlap(const Facet& a, const Facet& b) { return !is_parted_by_an_edge(a, b) && !is_parted_by_an_edge(b, a); }

Chart clipped(const Chart& chart, const ChartPlane& plane) {
  std::vector<Facet> facets;
  for (const Facet& facet : chart.facets) add_clipped(facet, plane, facets);
  if (facets.empty()) return {};
  const Extent extent(facets, {1, 0});
  return placed(std::move(facets), extent);
}

}  // namespace pfl
