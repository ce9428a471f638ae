#include "runtime/geometry/triangulate.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "runtime/geometry/crossings.h"
#include "runtime/geometry/outline_geos.h"
#include "runtime/math/planar.h"

namespace pfl {
namespace {

/// The sine of an angle that is no more than rounding.
constexpr double straight_sine = 1e-7;

/// A point of the outline in its plane. Outlines run anticlockwise there, within a unit of the origin.
struct Corner {
  Vec2 point;
  std::uint32_t index;
};
using Loop = std::vector<Corner>;

double turn_sine(const Vec2& a, const Vec2& b, const Vec2& c) {
  return doubled_area(a, b, c) / (glm::distance(a, b) * glm::distance(b, c));
}

void drop_repeats(Loop& ring) {
  const auto repeats = std::ranges::unique(ring, {}, &Corner::point);
  ring.erase(repeats.begin(), repeats.end());
  if (ring.size() > 1 && ring.front().point == ring.back().point) ring.pop_back();
}

/// Empty if the outline spans no plane.
Loop flatten(std::span<const Vec3> outline) {
  Vec3 farthest(0);
  for (const Vec3& point : outline) {
    const Vec3 offset = point - outline[0];
    if (!std::isfinite(glm::dot(offset, offset))) return {};
    if (glm::dot(offset, offset) > glm::dot(farthest, farthest)) farthest = offset;
  }
  const double extent = glm::length(farthest);
  if (extent == 0) return {};
  const auto local = [&](std::size_t i) { return (outline[i] - outline[0]) / extent; };

  Vec3 normal(0);
  Vec3 largest(0);
  for (std::size_t i = 2; i < outline.size(); ++i) {
    const Vec3 part = glm::cross(local(i - 1), local(i));
    normal += part;
    if (glm::dot(part, part) > glm::dot(largest, largest)) largest = part;
  }
  // The lobes of a figure of eight cancel.
  if (glm::length(normal) < straight_sine * glm::length(largest)) normal = largest;
  constexpr double no_area = 1e-14;
  if (glm::length(normal) < no_area) return {};
  normal = glm::normalize(normal);

  // Axes that follow the world's keep the straight edges of walls and floors exactly straight.
  const Vec3 right = glm::normalize(glm::cross(std::abs(normal.y) < 0.9 ? Vec3(0, 1, 0) : Vec3(0, 0, 1), normal));
  const Vec3 up = glm::cross(normal, right);
  Loop ring;
  ring.reserve(outline.size());
  for (std::uint32_t i = 0; i < outline.size(); ++i)
    ring.push_back({{glm::dot(local(i), right), glm::dot(local(i), up)}, i});
  drop_repeats(ring);
  return ring;
}

bool is_strictly_convex(const Loop& ring) {
  int lowest_points = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2& a = ring[i].point;
    const Vec2& b = ring[(i + 1) % ring.size()].point;
    const Vec2& c = ring[(i + 2) % ring.size()].point;
    if (!(turn_sine(a, b, c) > straight_sine)) return false;
    if (b.y < a.y && b.y <= c.y) ++lowest_points;
  }
  // A pentagram also turns left at every corner, but goes round twice.
  return lowest_points == 1;
}

std::vector<Triangle> fan(const Loop& ring) {
  std::vector<Triangle> triangles;
  triangles.reserve(ring.size() - 2);
  for (std::size_t i = 2; i < ring.size(); ++i)
    if (doubled_area(ring[0].point, ring[i - 1].point, ring[i].point) != 0)
      triangles.push_back({ring[0].index, ring[i - 1].index, ring[i].index});
  return triangles;
}

/// Nothing if GEOS gives up, or if its triangles do not add up to the ring.
std::optional<std::vector<Triangle>> constrained_delaunay(const Loop& ring) {
  if (ring.size() < 3) return std::nullopt;
  Outline outline{{Ring(ring.size())}};
  std::ranges::transform(ring, outline.rings[0].begin(), &Corner::point);
  // GEOS would take minutes to give up on a long tangle.
  if (has_more_crossings(outline.rings, 0, straight_sine, Budget())) return std::nullopt;
  const GeosGeometry polygon = to_geos(outline);
  const GeosGeometry pieces(polygon ? GEOSConstrainedDelaunayTriangulation_r(geos(), polygon.get()) : nullptr);
  if (!pieces) return std::nullopt;

  std::map<std::pair<double, double>, std::uint32_t> index_at;
  double uncovered = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    index_at.try_emplace({ring[i].point.x, ring[i].point.y}, ring[i].index);
    uncovered += doubled_area(ring[0].point, ring[i].point, ring[(i + 1) % ring.size()].point);
  }
  const double tolerance = 1e-6 * uncovered;

  std::vector<Triangle> triangles;
  const int count = GEOSGetNumGeometries_r(geos(), pieces.get());
  for (int piece = 0; piece < count; ++piece) {
    const GEOSGeometry* shell = GEOSGetExteriorRing_r(geos(), GEOSGetGeometryN_r(geos(), pieces.get(), piece));
    const GEOSCoordSequence* points = GEOSGeom_getCoordSeq_r(geos(), shell);
    std::array<Vec2, 3> at{};
    Triangle triangle{};
    for (unsigned i = 0; i < 3; ++i) {
      GEOSCoordSeq_getXY_r(geos(), points, i, &at[i].x, &at[i].y);
      const auto found = index_at.find({at[i].x, at[i].y});
      if (found == index_at.end()) return std::nullopt;
      triangle[i] = found->second;
    }
    const double area = doubled_area(at[0], at[1], at[2]);
    if (area < 0) std::swap(triangle[1], triangle[2]);
    if (area != 0) triangles.push_back(triangle);
    uncovered -= std::abs(area);
  }
  if (std::abs(uncovered) > tolerance) return std::nullopt;
  return triangles;
}

Loop snapped(Loop ring, double step) {
  for (Corner& corner : ring) corner.point = glm::round(corner.point / step) * step;
  drop_repeats(ring);
  return ring;
}

/// Takes out the places where the outline goes out and comes back along the same line, which GEOS cannot clip.
Loop without_spikes(const Loop& ring) {
  const auto is_spike = [](const Corner& a, const Corner& b, const Corner& c) {
    return glm::dot(b.point - a.point, c.point - b.point) <= 0 &&
           !(std::abs(turn_sine(a.point, b.point, c.point)) > straight_sine);
  };
  Loop kept;
  for (const Corner& corner : ring) {
    while (kept.size() >= 2 && is_spike(kept[kept.size() - 2], kept.back(), corner)) kept.pop_back();
    kept.push_back(corner);
  }
  std::size_t first = 0;
  while (kept.size() - first >= 3) {
    if (is_spike(kept[kept.size() - 2], kept.back(), kept[first])) {
      kept.pop_back();
    } else if (is_spike(kept.back(), kept[first], kept[first + 1])) {
      ++first;
    } else {
      break;
    }
  }
  return {kept.begin() + static_cast<std::ptrdiff_t>(first), kept.end()};
}

}  // namespace

std::vector<Triangle> triangulate(std::span<const Vec3> outline) {
  if (outline.size() < 3) return {};
  if (outline.size() == 3) return {{0, 1, 2}};
  const Loop ring = flatten(outline);
  if (ring.size() < 3) return {};
  if (is_strictly_convex(ring)) return fan(ring);
  if (auto triangles = constrained_delaunay(without_spikes(ring))) return std::move(*triangles);
  // Edges that should touch cross by a hair once they have been through 32-bit floats. A grid joins them again.
  for (const double step : {0x1p-18, 0x1p-13})
    if (auto triangles = constrained_delaunay(without_spikes(snapped(ring, step)))) return std::move(*triangles);
  return fan(ring);
}

}  // namespace pfl
