// Surfaces of revolution: the lathe, and the sphere, cylinder and cone that it turns.
#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/geometry/contour.h"
#include "runtime/geometry/mesh_builder.h"
#include "runtime/geometry/primitives.h"
#include "runtime/math/portable.h"

namespace pfl {
namespace {

constexpr std::int64_t most_flat_sides = 6;

bool lies_on_axis(const ContourEdge& edge) { return edge.from.x == 0 && edge.to.x == 0; }
bool touches_axis(const ContourEdge& edge) { return edge.from.x == 0 || edge.to.x == 0; }
bool is_cap(const ContourEdge& edge) { return touches_axis(edge) && edge.from.y == edge.to.y; }

class Lathe {
 public:
  explicit Lathe(std::int64_t segments) : segments_(segments), has_flat_sides_(segments <= most_flat_sides) {}

  /// `edges` have the outside on their right.
  Mesh turn(std::span<const ContourEdge> edges, const ArgumentChecks& check, const Budget& budget) && {
    check.at_least("segments", segments_, 3);
    std::size_t rows = 1;
    for (const ContourEdge& edge : edges) rows += cuts(edge).size() + (edge.starts_smoothly ? 1 : 2);
    check.room(rows, static_cast<std::size_t>(segments_) + 1, budget);
    // The seam is at the back, so that the middle of a texture faces +z.
    for (std::int64_t half_step = 0; half_step < 2 * segments_; ++half_step) {
      const double degrees = 360 * share_of_turn(half_step);
      directions_.emplace_back(-portable::sin(degrees), 0, -portable::cos(degrees));
    }

    double side_length = 0;
    for (const ContourEdge& edge : edges)
      if (!is_cap(edge) && !lies_on_axis(edge)) side_length += edge.length();
    double covered = 0;
    bool follows_side = false;
    for (const ContourEdge& edge : edges) {
      budget.poll();
      const double from_v = 1 - covered / side_length;
      if (lies_on_axis(edge)) {
        follows_side = false;
      } else if (is_cap(edge)) {
        add_cap(edge);
        follows_side = false;
      } else {
        covered += edge.length();
        if (!follows_side || !edge.starts_smoothly) add_row({edge.from, edge.from_normal, from_v}, true);
        add_side(edge, from_v, 1 - covered / side_length);
        follows_side = edge.to.x != 0;
      }
    }
    return std::move(builder_).finish();
  }

 private:
  struct Row {
    Vec2 point, normal;
    double v;
  };

  std::vector<double> cuts(const ContourEdge& edge) const {
    // Where the narrow end faces along the axis, as on a dome, all its normals agree and nothing shows.
    const Vec2& narrow_normal = edge.from.x < edge.to.x ? edge.from_normal : edge.to_normal;
    const bool is_straight = edge.from_normal == edge.to_normal;
    if (has_flat_sides_ || std::abs(narrow_normal.x) <= (is_straight ? 0 : 0.5)) return {};
    return taper_cuts(edge.from.x, edge.to.x);
  }

  double share_of_turn(std::int64_t half_step) const {
    return static_cast<double>(half_step) / static_cast<double>(2 * segments_);
  }
  Vec3 direction(std::int64_t half_step) const {
    const auto count = static_cast<std::int64_t>(directions_.size());
    return directions_[static_cast<std::size_t>((half_step + count) % count)];
  }
  Vec3 turned(const Vec2& point, std::int64_t half_step) const {
    return point.x * direction(half_step) + Vec3(0, point.y, 0);
  }

  /// Flat sides have two vertices at each corner; the quads between those have no area, and are dropped.
  std::uint32_t row_size() const { return static_cast<std::uint32_t>(has_flat_sides_ ? 2 * segments_ : segments_ + 1); }

  void add_row(const Row& row, bool is_first) {
    for (std::int64_t column = 0; column < row_size(); ++column) {
      std::int64_t at = has_flat_sides_ ? column + column % 2 : 2 * column;
      // A pole has a vertex for each triangle, which belongs half-way between the other two.
      if (row.point.x == 0) at += is_first ? 1 : -1;
      const Vec3 normal =
          has_flat_sides_ ? turned({row.normal.x, row.normal.y * -direction(1).z}, column | 1) : turned(row.normal, at);
      builder_.add_vertex(turned(row.point, at), normal, {share_of_turn(at), row.v});
    }
    const std::uint32_t upper = builder_.vertex_count() - row_size();
    if (!is_first) builder_.add_strip(upper - row_size(), upper, row_size() - 1);
  }

  void add_side(const ContourEdge& edge, double from_v, double to_v) {
    for (const double t : cuts(edge))
      add_row(
          {glm::mix(edge.from, edge.to, t), glm::mix(edge.from_normal, edge.to_normal, t), glm::mix(from_v, to_v, t)},
          false);
    add_row({edge.to, edge.to_normal, to_v}, false);
  }

  void add_cap(const ContourEdge& edge) {
    const bool faces_up = edge.to.x == 0;
    const Vec2 rim = faces_up ? edge.from : edge.to;
    const Vec2 rim_normal = has_flat_sides_ ? edge.flat_normal() : faces_up ? edge.from_normal : edge.to_normal;
    const double up = faces_up ? 1 : -1;
    const std::uint32_t centre = builder_.vertex_count();
    builder_.add_vertex({0, rim.y, 0}, {0, up, 0}, {0.5, 0.5});
    for (std::uint32_t i = 0; i < segments_; ++i) {
      const std::int64_t at = 2 * std::int64_t{i};
      builder_.add_vertex(turned(rim, at), turned(rim_normal, at),
                          0.5 + 0.5 * Vec2(direction(at).x, up * direction(at).z));
    }
    for (std::uint32_t i = 0; i < segments_; ++i) {
      const std::uint32_t here = centre + 1 + i;
      const std::uint32_t next = i + 1 == segments_ ? centre + 1 : here + 1;
      builder_.add_triangle({centre, faces_up ? here : next, faces_up ? next : here});
    }
  }

  std::int64_t segments_;
  bool has_flat_sides_;
  /// Outwards, at each corner and half-way to the next.
  std::vector<Vec3> directions_;
  MeshBuilder builder_;
};

/// Where a curve meets the axis nearly level it is a dome, whose normal there is the axis. Any other end is a tip.
void round_poles(std::vector<ContourEdge>& edges) {
  for (std::size_t i = 0; i < edges.size(); ++i) {
    ContourEdge& edge = edges[i];
    const Vec2 normal = edge.flat_normal();
    const bool meets_mirror_smoothly = glm::dot(normal, Vec2(-normal.x, normal.y)) > crease_cosine;
    const Vec2 axis(0, normal.y > 0 ? 1 : -1);
    const bool ends_smoothly = edges[(i + 1) % edges.size()].starts_smoothly;
    if (edge.from.x == 0) edge.from_normal = meets_mirror_smoothly && ends_smoothly ? axis : normal;
    if (edge.to.x == 0) edge.to_normal = meets_mirror_smoothly && edge.starts_smoothly ? axis : normal;
  }
}

Mesh frustum(double radius, double height, double top_radius, std::int64_t segments, const ArgumentChecks& check,
             const Budget& budget) {
  check.positive("height", height);
  // Each edge has its own normal, so that the rims are sharp however low the cone is.
  std::vector<ContourEdge> edges;
  const std::array<Vec2, 4> points = {{{0, 0}, {radius, 0}, {top_radius, height}, {0, height}}};
  for (std::size_t i = 0; i + 1 < points.size(); ++i)
    if (points[i] != points[i + 1]) edges.push_back(contour_edges(std::span(points).subspan(i, 2)).front());
  return Lathe(segments).turn(edges, check, budget);
}

}  // namespace

Mesh sphere_mesh(double radius, std::int64_t segments, const Budget& budget) {
  const ArgumentChecks check("a sphere");
  check.positive("radius", radius);
  check.at_least("segments", segments, 3);
  // An even number of bands puts a row on the equator, so that the sphere is as wide as it is high.
  const std::size_t bands = (static_cast<std::size_t>(segments) + 3) / 4 * 2;
  check.room(bands + 1, static_cast<std::size_t>(segments) + 1, budget);
  const auto normal_at = [&](std::size_t row) {
    const double degrees = 180.0 * static_cast<double>(row) / static_cast<double>(bands);
    return Vec2(portable::sin(degrees), -portable::cos(degrees));
  };
  std::vector<ContourEdge> edges;
  for (std::size_t i = 0; i < bands; ++i) {
    ContourEdge edge{radius * normal_at(i), radius * normal_at(i + 1), normal_at(i), normal_at(i + 1), true};
    if (segments <= most_flat_sides) edge = {edge.from, edge.to, edge.flat_normal(), edge.flat_normal(), false};
    edges.push_back(edge);
  }
  return Lathe(segments).turn(edges, check, budget);
}

Mesh cylinder_mesh(double radius, double height, std::int64_t segments, const Budget& budget) {
  const ArgumentChecks check("a cylinder");
  check.positive("radius", radius);
  return frustum(radius, height, radius, segments, check, budget);
}

Mesh cone_mesh(double radius, double height, double top_radius, std::int64_t segments, const Budget& budget) {
  const ArgumentChecks check("a cone");
  if (top_radius != 0) {
    check.not_negative("top_radius", top_radius);
    check.positive("top_radius", top_radius);
  }
  if (radius != 0 || top_radius == 0) check.positive("radius", radius);
  return frustum(radius, height, top_radius, segments, check, budget);
}

Mesh lathe_mesh(std::span<const Vec2> profile, std::int64_t segments, const Budget& budget) {
  const ArgumentChecks check("a lathe");
  check.coordinates("profile", profile);
  check.room(profile.size(), 1, budget);
  double widest = 0;
  for (const Vec2& point : profile) widest = std::max(widest, point.x);
  std::vector<Vec2> points(profile.begin(), profile.end());
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (std::abs(points[i].x) <= same_point_share * widest) points[i].x = 0;
    if (points[i].x < 0) check.not_negative(fmt::format("profile[{}].x", i), points[i].x);
  }
  points = distinct_points(points);
  check.enough_points("profile", points.size(), 2);
  if (widest == 0) check.reject("profile", "leave the axis", "every radius is 0");
  // What encloses nothing is level, and faces up.
  const double area = swept_area(points);
  if (area < 0 || (area == 0 && points.front().x < points.back().x)) std::ranges::reverse(points);
  std::vector<ContourEdge> edges = contour_edges(points);
  round_poles(edges);
  return Lathe(segments).turn(edges, check, budget);
}

}  // namespace pfl
