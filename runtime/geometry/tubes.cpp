#include "runtime/geometry/tubes.h"

#include <algorithm>
#include <map>

#include "runtime/base/error.h"
#include "runtime/geometry/mesh_builder.h"
#include "runtime/geometry/tube_rings.h"
#include "runtime/math/directions.h"
#include "runtime/math/portable.h"

namespace pfl {
namespace {

constexpr std::size_t vertex_bytes = sizeof(Vec3) + sizeof(glm::vec3) + sizeof(glm::vec2);

bool has_width(std::span<const LineJoint> joints) {
  return std::ranges::any_of(joints, [](const LineJoint& joint) { return joint.width > 0; });
}

class TubeBuilder {
 public:
  explicit TubeBuilder(const Budget& budget) : budget_(budget) {}

  /// Creases add to this.
  void reserve(const CenterLines& lines) {
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    for (const CenterLine& line : lines.lines) {
      const std::size_t rings = line.count + (line.bulge > 0 ? 1U : 0U);
      vertices += (rings + 2) * (line.sides + 1);
      triangles += 2 * rings * line.sides;
    }
    make_room(vertices);
    mesh_.triangles.reserve(triangles);
  }

  void add(std::span<const TubeRing> rings, std::uint32_t sides) {
    choose_section(sides);
    add_cap(rings.front(), -1);
    double along = 0;
    std::uint32_t lower = add_ring(rings.front(), rings.front().onward, slope(rings, 0, 1), along);
    for (std::size_t i = 1; i < rings.size(); ++i) {
      const TubeRing& previous = rings[i - 1];
      const TubeRing& ring = rings[i];
      along += glm::length(Vec2(ring.distance - previous.distance, ring.radius - previous.radius));
      const bool is_last = i + 1 == rings.size();
      const bool is_crease = !is_last && glm::dot(previous.onward, ring.onward) < crease_cosine;
      const std::uint32_t upper = is_crease || is_last
                                      ? add_ring(ring, previous.onward, slope(rings, i - 1, i), along)
                                      : add_ring(ring, ring.forward, slope(rings, i - 1, i + 1), along);
      add_band(lower, previous.radius > 0, upper, ring.radius > 0);
      lower = is_crease ? add_ring(ring, ring.onward, slope(rings, i, i + 1), along) : upper;
    }
    add_cap(rings.back(), 1);
  }

  Mesh finish() && { return std::move(mesh_); }

 private:
  /// The normal of the outline between two rings: outwards, and along the tube.
  static Vec2 slope(std::span<const TubeRing> rings, std::size_t from, std::size_t to) {
    const Vec2 normal(rings[to].distance - rings[from].distance, rings[from].radius - rings[to].radius);
    const double length = glm::length(normal);
    return length > 0 ? normal / length : Vec2(1, 0);
  }

  void make_room(std::size_t added) {
    const std::size_t needed = mesh_.positions.size() + added;
    if (needed <= mesh_.positions.capacity()) return;
    const std::size_t room = needed + mesh_.positions.size() / 2;
    budget_.check_room(room, vertex_bytes + 2 * sizeof(Triangle), "points of tubes");
    if (room >= std::numeric_limits<std::uint32_t>::max()) fail("a mesh cannot have {} points", room);
    mesh_.positions.reserve(room);
    mesh_.normals.reserve(room);
    mesh_.uvs.reserve(room);
  }

  void choose_section(std::uint32_t sides) {
    std::vector<Vec2>& corners = sections_[sides];
    if (corners.empty()) {
      for (std::uint32_t i = 0; i <= sides; ++i) {
        const double angle = 360.0 * (i % sides) / sides;
        corners.emplace_back(portable::cos(angle), portable::sin(angle));
      }
    }
    corners_ = corners;
    sides_ = sides;
    side_length_ = glm::distance(corners[0], corners[1]);
  }

  void add_vertex(const Vec3& position, const Vec3& normal, const Vec2& uv) {
    mesh_.positions.push_back(position);
    mesh_.normals.emplace_back(normal);
    mesh_.uvs.emplace_back(uv);
  }

  /// Shaded and mapped as part of a tube that runs in `direction`.
  std::uint32_t add_ring(const TubeRing& ring, const Vec3& direction, const Vec2& slope, double along) {
    make_room(corners_.size());
    const auto first = static_cast<std::uint32_t>(mesh_.positions.size());
    const Vec3 right = unit_across(direction, carried(ring.right, ring.forward, direction));
    const Vec3 up = glm::cross(direction, right);
    for (std::uint32_t i = 0; i <= sides_; ++i) {
      const Vec2& corner = corners_[i];
      const Vec3 offset = ring.offset(ring.radial(corner));
      const double around = (i - sides_ / 2.0) * side_length_ * ring.radius;
      add_vertex(ring.center + offset, slope.x * (corner.x * right + corner.y * up) + slope.y * direction,
                 {around, -(along + glm::dot(offset, direction))});
    }
    return first;
  }

  void add_band(std::uint32_t lower, bool lower_is_open, std::uint32_t upper, bool upper_is_open) {
    for (std::uint32_t i = 0; i < sides_; ++i) {
      if (lower_is_open) add_face(lower + i, lower + i + 1, upper + i + 1);
      if (upper_is_open) add_face(lower + i, upper + i + 1, upper + i);
    }
  }

  /// The two mitres of a sharp bend meet at its sides.
  void add_face(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const std::vector<Vec3>& at = mesh_.positions;
    if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a]) mesh_.triangles.push_back({a, b, c});
  }

  void add_cap(const TubeRing& ring, double facing) {
    if (ring.radius <= 0) return;
    make_room(sides_);
    const auto first = static_cast<std::uint32_t>(mesh_.positions.size());
    for (std::uint32_t i = 0; i < sides_; ++i) {
      const Vec2& corner = corners_[facing > 0 ? i : sides_ - i];
      add_vertex(ring.center + ring.offset(ring.radial(corner)), facing * ring.forward,
                 ring.radius * Vec2(corner.x, -facing * corner.y));
      if (i >= 2) add_face(first, first + i - 1, first + i);
    }
  }

  const Budget& budget_;
  Mesh mesh_;
  std::map<std::uint32_t, std::vector<Vec2>> sections_;
  /// Of the present tube, on a circle of radius 1. The last is the first again, for the seam of the UVs.
  std::span<const Vec2> corners_;
  std::uint32_t sides_ = 0;
  double side_length_ = 0;
};

}  // namespace

std::uint32_t sides_for_width(double width) {
  constexpr std::array<std::pair<double, std::uint32_t>, 5> below{
      {{0.01, 3}, {0.025, 4}, {0.05, 6}, {0.15, 8}, {0.5, 12}}};
  for (const auto& [limit, sides] : below)
    if (width < limit) return sides;
  return 16;
}

bool is_loop(std::span<const LineJoint> joints) {
  return joints.size() > 3 && glm::distance(joints.front().position, joints.back().position) <
                                  1e-7 * glm::distance(joints[0].position, joints[1].position);
}

CenterLines lines_along(std::span<const std::vector<Vec3>> paths, double width, std::optional<std::int64_t> sides) {
  constexpr ArgumentChecks checks("lines");
  checks.positive("width", width);
  if (sides && (*sides < 3 || *sides > most_tube_sides))
    checks.reject("sides", fmt::format("be from 3 to {}", most_tube_sides), fmt::format("is {}", *sides));
  CenterLines lines;
  for (const std::vector<Vec3>& path : paths) {
    const std::string name = fmt::format("paths[{}]", lines.lines.size());
    checks.coordinates(name, path);
    const std::size_t first = lines.joints.size();
    for (const Vec3& point : path)
      if (lines.joints.size() == first || point != lines.joints.back().position) lines.joints.push_back({point, width});
    checks.enough_points(name, lines.joints.size() - first, 2);
    // Corners straight above and below a level line give it its full height.
    lines.lines.push_back({.first = first,
                           .count = static_cast<std::uint32_t>(lines.joints.size() - first),
                           .sides = sides ? static_cast<std::uint32_t>(*sides) : sides_for_width(width),
                           .across = {0, 1, 0}});
  }
  return lines;
}

Mesh tube_mesh(const CenterLines& lines, const Budget& budget) {
  TubeBuilder builder(budget);
  builder.reserve(lines);
  RingPlacer placer;
  for (const CenterLine& line : lines.lines) {
    budget.poll();
    const std::span<const LineJoint> joints = lines.joints_of(line);
    if (has_width(joints)) builder.add(placer.place(joints, line), line.sides);
  }
  return std::move(builder).finish();
}

}  // namespace pfl
