// An outline carried along a path.
#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/geometry/contour.h"
#include "runtime/geometry/hull.h"
#include "runtime/geometry/mesh_builder.h"
#include "runtime/geometry/path_frames.h"
#include "runtime/geometry/primitives.h"
#include "runtime/geometry/triangulate.h"

namespace pfl {
namespace {

constexpr ArgumentChecks check("a sweep");

struct Path {
  std::vector<Vec3> points;
  std::vector<double> scales;

  bool is_ring() const { return points.front() == points.back(); }
};

/// A mitre grows without bound as the turn nears 180 degrees. At this limit it is 140 times the outline.
void check_turn(const Vec3& before, const Vec3& corner, const Vec3& after, std::size_t index) {
  if (glm::dot(glm::normalize(corner - before), glm::normalize(after - corner)) < -0.9999)
    check.reject("path", "not turn straight back", fmt::format("does at point {}", index));
}

void check_same_scale(double first, double second, std::size_t index) {
  if (std::abs(first - second) > same_point_share * std::max(first, second))
    check.reject("scales", "agree where the path repeats a point",
                 fmt::format("has {} and {} for point {}", format_float(first), format_float(second), index));
}

/// Without repeated points, and closed exactly if it is closed at all.
Path checked_path(std::span<const Vec3> points, std::span<const double> scales) {
  check.coordinates("path", points);
  check.one_per_point("scales", scales.size(), points.size());
  const double tolerance = same_point_share * glm::length(bounds_of(points).size());
  Path path;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double scale = scales.empty() ? 1 : scales[i];
    if (!scales.empty()) check.not_negative(fmt::format("scales[{}]", i), scale);
    const std::size_t count = path.points.size();
    if (count > 0 && glm::distance(path.points.back(), points[i]) <= tolerance) {
      check_same_scale(path.scales.back(), scale, i);
      continue;
    }
    if (count > 1) check_turn(path.points[count - 2], path.points.back(), points[i], i - 1);
    path.points.push_back(points[i]);
    path.scales.push_back(scale);
  }
  check.enough_points("path", path.points.size(), 2);
  if (std::ranges::max(path.scales) == 0) check.reject("scales", "have an item that is more than 0", "all are 0");
  if (glm::distance(path.points.front(), path.points.back()) <= tolerance) {
    check_same_scale(path.scales.front(), path.scales.back(), 0);
    check_turn(path.points[path.points.size() - 2], path.points[0], path.points[1], 0);
    path.points.back() = path.points.front();
    path.scales.back() = path.scales.front();
  }
  return path;
}

/// Anticlockwise, with the first point again at the end.
std::vector<Vec2> checked_outline(std::span<const Vec2> outline) {
  check.coordinates("outline", outline);
  std::vector<Vec2> points = distinct_points(outline);
  if (!points.empty() && (points.size() == 1 || points.back() != points.front())) points.push_back(points.front());
  check.enough_points("outline", points.empty() ? 0 : points.size() - 1, 3);
  if (swept_area(points) < 0) std::ranges::reverse(points);
  return points;
}

class Sweep {
 public:
  Sweep(std::span<const Vec2> outline, Path path)
      : edges_(contour_edges(outline)), path_(std::move(path)), frames_(path_frames(path_.points)) {
    distances_.push_back(0);
    for (std::size_t leg = 0; leg < leg_count(); ++leg) distances_.push_back(distances_.back() + leg_length(leg));
    for (const ContourEdge& edge : edges_) {
      perimeter_ += edge.length();
      reach_ = std::max(reach_, glm::length(edge.from));
    }
    for (const ContourEdge& edge : edges_) cap_points_.emplace_back(edge.from, 0);
    cap_ = triangulate(cap_points_);
    check_cap(swept_area(outline));
  }

  Mesh build(const Budget& budget) && {
    add_columns();
    std::size_t rows = 1;
    for (const ContourEdge& edge : edges_) rows += edge.starts_smoothly ? 1 : 2;
    check.room(rows + 1, columns_.size() + 2, budget);
    double covered = 0;
    for (const ContourEdge& edge : edges_) {
      budget.poll();
      if (covered == 0 || !edge.starts_smoothly) add_row(edge.from, edge.from_normal, 1 - covered / perimeter_);
      covered += edge.length();
      add_row(edge.to, edge.to_normal, 1 - covered / perimeter_);
      const auto size = static_cast<std::uint32_t>(columns_.size());
      builder_.add_strip(builder_.vertex_count() - 2 * size, builder_.vertex_count() - size, size - 1);
    }
    if (!path_.is_ring()) {
      add_cap(columns_.front(), true);
      add_cap(columns_.back(), false);
    }
    return std::move(builder_).finish();
  }

 private:
  /// One of the two legs at a point of the path.
  struct Side {
    PathFrame frame;
    double length;
    /// The change of scale for each unit of length.
    double taper;

    Vec3 normal(const Vec2& point, const Vec2& outward) const {
      return glm::normalize(frame.across(outward) - frame.forward * taper * glm::dot(point, outward));
    }
  };

  /// A copy of the outline. A sharp corner has two in the same place, and the quads between them are dropped.
  struct Column {
    Vec3 centre;
    /// The outline's axes, scaled and sheared into the plane of the mitre.
    Vec3 x, y;
    /// The legs that shade it.
    Side first, second;
    double u;

    Vec3 position(const Vec2& point) const { return centre + point.x * x + point.y * y; }
  };

  std::size_t leg_count() const { return frames_.legs.size(); }
  double leg_length(std::size_t leg) const { return glm::distance(path_.points[leg], path_.points[leg + 1]); }

  Side side(std::size_t leg, std::size_t point) const {
    const double length = leg_length(leg);
    return {frames_.legs[leg].rolled(frames_.closing_roll * distances_[point] / distances_.back()), length,
            (path_.scales[leg + 1] - path_.scales[leg]) / length};
  }

  bool is_smooth(const Side& before, const Side& after) const {
    const auto slope = [&](const Side& leg) { return glm::normalize(Vec2(1, leg.taper * reach_)); };
    return glm::dot(before.frame.forward, after.frame.forward) > crease_cosine &&
           glm::dot(slope(before), slope(after)) > crease_cosine;
  }

  void add_columns() {
    const std::size_t last = leg_count();
    const bool is_round = std::ranges::any_of(edges_, &ContourEdge::starts_smoothly);
    for (std::size_t i = 0; i <= last; ++i) {
      const bool wraps = path_.is_ring() && (i == 0 || i == last);
      const Side before = wraps ? side(last - 1, last) : side(i == 0 ? 0 : i - 1, i);
      const Side after = wraps ? side(0, 0) : side(std::min(i, last - 1), i);
      const PathFrame& frame = after.frame;
      const Vec3 mitre = before.frame.forward + frame.forward;
      const auto on_mitre = [&](const Vec3& axis) {
        return path_.scales[i] * (axis - frame.forward * (glm::dot(axis, mitre) / glm::dot(frame.forward, mitre)));
      };
      const auto column = [&](const Side& first, const Side& second) {
        return Column{path_.points[i],
                      on_mitre(frame.right),
                      on_mitre(frame.up),
                      first,
                      second,
                      distances_[i] / distances_.back()};
      };
      const bool smooth = is_smooth(before, after);
      if (i > 0) {
        const Column end = column(before, smooth ? after : before);
        if (is_round) add_cuts(taper_cuts(path_.scales[i - 1], path_.scales[i]), end);
        columns_.push_back(end);
      }
      if (i == 0 || (i < last && !smooth)) columns_.push_back(column(smooth ? before : after, after));
    }
  }

  /// Between the last column and `end`.
  void add_cuts(std::span<const double> cuts, const Column& end) {
    const Column start = columns_.back();
    for (const double t : cuts)
      columns_.push_back({glm::mix(start.centre, end.centre, t), glm::mix(start.x, end.x, t),
                          glm::mix(start.y, end.y, t), start.second, end.first, glm::mix(start.u, end.u, t)});
  }

  void add_row(const Vec2& point, const Vec2& outward, double v) {
    for (const Column& column : columns_) {
      // Weighting by length keeps a long leg straight beside a tight bend.
      const Vec3 normal = column.first.normal(point, outward) * column.first.length +
                          column.second.normal(point, outward) * column.second.length;
      builder_.add_vertex(column.position(point), normal, {column.u, v});
    }
  }

  /// The triangles of an outline that crosses itself overlap, and so add up to more than it encloses.
  void check_cap(double enclosed) const {
    const double covered = mesh_area({.positions = cap_points_, .triangles = cap_});
    if (covered <= same_point_share * same_point_share * perimeter_ * perimeter_)
      check.reject("outline", "enclose an area", "its points lie on one line");
    if (covered > 1.001 * enclosed) check.reject("outline", "not cross itself", "does");
  }

  void add_cap(const Column& column, bool is_start) {
    const Bounds bounds = bounds_of(cap_points_);
    const std::uint32_t first = builder_.vertex_count();
    for (const Vec3& point : cap_points_) {
      const Vec2 share = Vec2(point - bounds.min) / Vec2(bounds.size());
      builder_.add_vertex(column.position(point), column.first.frame.forward * (is_start ? -1.0 : 1.0),
                          {is_start ? share.x : 1 - share.x, 1 - share.y});
    }
    for (const auto& [a, b, c] : cap_)
      builder_.add_triangle({first + a, first + (is_start ? b : c), first + (is_start ? c : b)});
  }

  std::vector<ContourEdge> edges_;
  Path path_;
  PathFrames frames_;
  /// Along the path, to each of its points.
  std::vector<double> distances_;
  double perimeter_ = 0;
  /// How far the outline gets from the path.
  double reach_ = 0;
  std::vector<Vec3> cap_points_;
  std::vector<Triangle> cap_;
  std::vector<Column> columns_;
  MeshBuilder builder_;
};

}  // namespace

Mesh sweep_mesh(std::span<const Vec2> outline, std::span<const Vec3> path, std::span<const double> scales,
                const Budget& budget) {
  // Before any vertex is made, each point of the path costs about as much as this many.
  constexpr std::size_t working_rows = 10;
  check.room(outline.size() + working_rows, path.size(), budget);
  const std::vector<Vec2> points = checked_outline(outline);
  return Sweep(points, checked_path(path, scales)).build(budget);
}

}  // namespace pfl
