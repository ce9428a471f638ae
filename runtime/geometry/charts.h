// Lays triangles out flat, in charts that nearly keep their lengths and in which none overlap.
#pragma once

#include <functional>
#include <span>

#include "runtime/base/limits.h"
#include "runtime/geometry/mesh.h"

namespace pfl {

/// A triangle of a mesh, or a piece of one.
struct Facet {
  std::uint32_t triangle = 0;
  /// In the chart, in metres. Seen from the front, x runs to the right and y downwards.
  std::array<Vec2, 3> corners{};
  /// Where they are in the triangle: the weights of its second and third vertices.
  std::array<glm::vec2, 3> weights{{{0, 0}, {1, 0}, {0, 1}}};

  double area() const;
  /// The triangle's weights at the point that has these of the facet's own second and third corners.
  Vec2 weights_at(const Vec2& own) const {
    return Vec2(weights[0]) + Vec2(weights[1] - weights[0]) * own.x + Vec2(weights[2] - weights[0]) * own.y;
  }
};

struct Chart {
  std::vector<Facet> facets;
  /// Of the rectangle from the origin that holds them.
  Vec2 size{0};

  double area() const;
};

/// A triangle's edge from its corner of that number to the next.
struct TriangleSide {
  std::uint32_t triangle, corner;
};

struct ChartRules {
  /// What each chart will take up around it. A sparse chart is cut if its pieces then take less room.
  double margin = 0;
  /// A longer chart is cut, as far as its triangles allow.
  double longest_side = 0;
  /// Whether two triangles may share a chart across their common edge. Empty if all may.
  std::function<bool(TriangleSide, TriangleSide)> may_join;
};

/// Lengths are those after `frame`. Triangles without area are left out.
std::vector<Chart> unwrap(const Mesh& mesh, const Mat4& frame, std::span<const std::uint32_t> triangles,
                          const ChartRules& rules, const Budget& budget);

/// Whether they share more than an edge.
bool overlap(const Facet& a, const Facet& b);

/// A linear function of a point, given in the chart and by its weights in a triangle.
using ChartPlane = std::function<double(const Vec2& point, std::uint32_t triangle, const Vec2& weights)>;

/// What lies where the function is not negative. It may have no facets.
Chart clipped(const Chart& chart, const ChartPlane& plane);

}  // namespace pfl
