#include "runtime/geometry/outline_polygon.h"

#include <algorithm>
#include <optional>

#include "runtime/base/error.h"
#include "runtime/geometry/crossings.h"
#include "runtime/geometry/mesh_builder.h"
#include "runtime/geometry/outline_algebra.h"
#include "runtime/geometry/outline_geos.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/polyhedron_faces.h"

namespace pfl {
namespace {

constexpr ArgumentChecks check("a polygon");

/// Seen from above, z runs downwards.
Vec2 seen_from_above(const Vec2& point) { return {point.x, -point.y}; }

Ring tidy_ring(const std::string& name, const Ring& points) {
  check.coordinates(name, points);
  Outline given{{points}};
  Ring& ring = given.rings[0];
  std::ranges::transform(ring, ring.begin(), seen_from_above);
  check.enough_points(name, ring.size(), 3);
  Outline tidy = straightened(given, {tolerance_for(outline_bounds({&given, 1}).size())});
  if (tidy.rings.empty()) check.reject(name, "enclose an area", "lie on one line");
  return std::move(tidy.rings[0]);
}

/// Points in no order cross millions of times, and their repair would take hours and mean nothing.
void refuse_tangle(const Outline& outline, const Budget& budget) {
  constexpr std::size_t most_crossings = 1000;
  if (has_more_crossings(outline.rings, most_crossings, 0, budget))
    throw Error(fmt::format("the outline of this polygon crosses itself more than {} times", most_crossings),
                "list the points in their order around it");
}

/// A place, as (x, z), where it is not a valid polygon.
std::optional<Vec2> fault_in(const Outline& outline) {
  GEOSGeometry* found = nullptr;
  if (GEOSisValidDetail_r(geos(), to_geos(outline).get(), 0, nullptr, &found) == 1) return std::nullopt;
  Vec2 place = outline.rings[0][0];
  if (const GeosGeometry point{found}) {
    GEOSGeomGetX_r(geos(), point.get(), &place.x);
    GEOSGeomGetY_r(geos(), point.get(), &place.y);
  }
  return seen_from_above(place) + 0.0;
}

std::string describe_fault(const Outline& outline, const Vec2& place) {
  if (const std::optional<Vec2> own = fault_in({{outline.rings[0]}}))
    return fmt::format("the outline of a polygon crosses itself at ({:.8g}, {:.8g}), so all that it goes round is used",
                       own->x, own->y);
  return fmt::format(
      "a hole of a polygon crosses an edge or lies outside at ({:.8g}, {:.8g}), so what no hole covers is used",
      place.x, place.y);
}

Outlines repaired(const Outline& outline) {
  Outlines holes;
  for (const Ring& ring : std::span(outline.rings).subspan(1))
    std::ranges::move(inside_of_ring(ring), back_inserter(holes));
  Outlines rest = outlines_without(inside_of_ring(outline.rings[0]), united_outlines(holes));
  if (rest.empty()) check.reject("holes", "leave some area", "cover it all");
  return rest;
}

}  // namespace

MadePolygon polygon_mesh(const Ring& points, std::span<const Ring> holes, const Budget& budget) {
  Outlines outlines(1);
  std::vector<Ring>& rings = outlines[0].rings;
  rings.push_back(tidy_ring("points", points));
  for (std::size_t i = 0; i < holes.size(); ++i) rings.push_back(tidy_ring(fmt::format("holes[{}]", i), holes[i]));
  for (std::size_t i = 0; i < rings.size(); ++i)
    if ((ring_area(rings[i]) < 0) == (i == 0)) std::reverse(rings[i].begin() + 1, rings[i].end());

  MadePolygon made;
  if (const std::optional<Vec2> fault = fault_in(outlines[0])) {
    refuse_tangle(outlines[0], budget);
    made.warning = describe_fault(outlines[0], *fault);
    outlines = repaired(outlines[0]);
  }
  const Frame ground{.axes = plane_axes({0, 1, 0})};
  for (const Outline& outline : outlines) add_face_to_mesh(made.mesh, face_of(outline, ground));
  // Like `rect`, it shows the unit square.
  const Bounds bounds = mesh_bounds(made.mesh);
  for (std::size_t i = 0; i < made.mesh.uvs.size(); ++i) {
    const Vec3 offset = made.mesh.positions[i] - bounds.min;
    made.mesh.uvs[i] = Vec2(offset.x / bounds.size().x, offset.z / bounds.size().z);
  }
  return made;
}

}  // namespace pfl
