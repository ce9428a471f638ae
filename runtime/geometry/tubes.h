// Centre lines with widths, and the tubes around them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/base/limits.h"
#include "runtime/geometry/mesh.h"

namespace pfl {

struct LineJoint {
  Vec3 position;
  /// A diameter.
  double width;
};

/// At least two consecutive joints, not all in one place.
struct CenterLine {
  std::size_t first = 0;
  std::uint32_t count = 0, sides = 3;
  /// Where the first corner of the first ring lies, if that is across the line.
  glm::vec3 across{1, 0, 0};
  /// How far the end bulges, up to its radius. That fills the notch of a fork.
  float bulge = 0;
};

struct CenterLines {
  std::vector<LineJoint> joints;
  std::vector<CenterLine> lines;

  std::span<const LineJoint> joints_of(const CenterLine& line) const {
    return std::span(joints).subspan(line.first, line.count);
  }
};

constexpr std::int64_t most_tube_sides = 1024;

/// From 3 for a twig to 16 for a trunk.
std::uint32_t sides_for_width(double width);
/// Whether it ends where it starts, but for rounding, and encloses something.
bool is_loop(std::span<const LineJoint> joints);

/// Throws if the width or a point is out of range, or a path has no two different points.
CenterLines lines_along(std::span<const std::vector<Vec3>> paths, double width, std::optional<std::int64_t> sides);

/// A closed tube for each line that has any width, with normals, and UVs in metres. Bends are mitred, and those beyond
/// a right angle are cut off square. Throws if the budget has no room for it.
Mesh tube_mesh(const CenterLines& lines, const Budget& budget);

}  // namespace pfl
