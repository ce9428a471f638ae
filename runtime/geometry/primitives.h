// The meshes that scripts make. Faces point outwards, and the two sides of a seam have the same bits.
// Round parts are smooth, and edges that turn by more than 40 degrees are sharp. Textures are never mirrored:
// each flat face or cap shows the unit square, and so does the whole of a round side.
// A wrong argument is an Error that names the parameter and its value.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/base/limits.h"
#include "runtime/geometry/mesh.h"

namespace pfl {

/// From the origin to `size`.
Mesh box_mesh(const Vec3& size, const Budget& budget);
/// On the ground from the origin to (width, 0, depth), facing up.
Mesh rect_mesh(double width, double depth, const Budget& budget);

// `segments` is the number of steps about the y axis. Up to six give a prism or pyramid with flat sides.

/// Centred on the origin.
Mesh sphere_mesh(double radius, std::int64_t segments, const Budget& budget);
/// Stands on the origin, along +y.
Mesh cylinder_mesh(double radius, double height, std::int64_t segments, const Budget& budget);
/// Stands on the origin, along +y. One of the radii may be 0.
Mesh cone_mesh(double radius, double height, double top_radius, std::int64_t segments, const Budget& budget);
/// Turns (radius, y) points, listed in either direction, about the y axis. An end on the axis is closed,
/// and a profile that ends where it starts is a ring.
Mesh lathe_mesh(std::span<const Vec2> profile, std::int64_t segments, const Budget& budget);

/// Carries a closed outline, in either winding, along a path without twisting it. Corners are mitred and ends capped;
/// a path that ends where it starts is a ring. `scales` is empty or has a factor for each point of the path.
/// Looking along a level path, the outline's x is right and its y is up. Straight up, they are the world's x and z.
Mesh sweep_mesh(std::span<const Vec2> outline, std::span<const Vec3> path, std::span<const double> scales,
                const Budget& budget);

/// Each of `normals`, `uvs` and `colors` is empty or has an item for each point.
struct MeshLists {
  std::vector<Vec3> points;
  /// Polygons, as indices into `points`, anticlockwise when seen from outside.
  std::vector<std::vector<std::int64_t>> faces;
  std::vector<Vec3> normals;
  std::vector<Vec2> uvs;
  std::vector<Color> colors;
  /// Works out normals if none are given. Without either, faces are flat.
  bool smooth = false;
};

/// Keeps the points in their order, and leaves out triangles without area.
Mesh mesh_from_lists(const MeshLists& lists, const Budget& budget);

}  // namespace pfl
