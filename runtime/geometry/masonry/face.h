// The flat faces of walls, as a mason sees them: with their corners, nooks and openings.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "runtime/base/limits.h"
#include "runtime/geometry/mesh.h"
#include "runtime/geometry/outline_algebra.h"
#include "runtime/math/planar.h"

namespace pfl::masonry {

/// Where a face meets another at an angle. The face lies to its left.
struct Seam {
  Vec2 from, to;
  /// How far the plane that halves the angle leans beyond the seam, for each metre above the face.
  double lean = 0;
  /// The cosine between the two normals.
  double agreement = 1;
  std::size_t neighbour = 0;

  Vec2 direction() const { return glm::normalize(to - from); }
};

struct Opening {
  Vec2 low, high;
  /// Of its head, if that is round.
  double rise = 0;
};

struct Face {
  /// Of the mesh that has its largest triangle.
  std::size_t owner = 0;
  /// On a wall `right` is level, and `up` is as long as it must be to rise by 1, so that courses line up.
  Vec3 origin, right, up, normal;
  /// Without the openings.
  Outlines region;
  /// Of the region, with a z of 0.
  Bounds extent;
  /// Faces that only bend gently into each other, as round a tower, form one run, through which x goes on.
  std::size_t run = 0;
  Vec2 run_span;
  /// Convex seams, round which stones are mitred; and concave ones, of which they keep clear.
  std::vector<Seam> folds, nooks;
  std::vector<Opening> openings;

  bool is_top() const { return normal.y > steepest_top; }
  Vec3 point(const Vec2& at, double height = 0) const { return origin + right * at.x + up * at.y + normal * height; }
  /// With the height as z.
  Vec3 coordinates(const Vec3& point) const {
    const Vec3 offset = point - origin;
    return {glm::dot(offset, right), glm::dot(offset, up) / glm::dot(up, up), glm::dot(offset, normal)};
  }

  /// The y of a normal, beyond which a face is no wall.
  static constexpr double steepest_top = 0.5;
};

/// The cosine of 32 degrees. A sharper fold is a corner.
constexpr double corner_agreement = 0.85;

/// What lies between two distances to the left of a line.
inline Outline band_beside(const Vec2& from, const Vec2& to, double near, double far) {
  const Vec2 left = left_of(glm::normalize(to - from));
  return {{Ring{from + left * near, to + left * near, to + left * far, from + left * far}}};
}

/// Triangles that lie in one plane and touch are one face, whichever meshes they come from. Undersides, slivers and
/// what lies back to back with another face are left out. On walls, y is the height above the lowest of them.
std::vector<Face> flat_faces(std::span<const Mesh> meshes, const Budget& budget);

struct Site {
  /// In world space.
  std::vector<Mesh> walls;
  /// The points of each window and door.
  std::vector<std::vector<Vec3>> fittings;
  /// How far the top of a wall is widened on all sides.
  double overhang = 0;
  /// Given a point just in front of a face.
  std::function<bool(const Face&, const Vec3&)> is_exposed;
};

/// The exposed faces of walls, and their narrow tops, with all their fields set. The reveals of openings are left out.
std::vector<Face> survey_faces(const Site& site, const Budget& budget);

/// Of a long strip with the same area and perimeter.
double strip_width(const Face& face);

/// Calls `visit(from, to)` for each edge.
template <typename Visit>
void for_each_edge(std::span<const Outline> outlines, const Visit& visit) {
  for (const Outline& outline : outlines)
    for (const Ring& ring : outline.rings)
      for (std::size_t i = 0; i < ring.size(); ++i) visit(ring[i], ring[(i + 1) % ring.size()]);
}

}  // namespace pfl::masonry
