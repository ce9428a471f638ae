#include "runtime/geometry/welding.h"

#include <algorithm>
#include <cmath>

#include "runtime/geometry/outline_geos.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/silhouette.h"

namespace pfl {
namespace {

GeosGeometry widened(const GeosGeometry& geometry, double distance) {
  constexpr double longest_mitre = 10;
  if (!geometry) return nullptr;
  return GeosGeometry(
      GEOSBufferWithStyle_r(geos(), geometry.get(), distance, 1, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, longest_mitre));
}

/// Quick, but null if the triangles overlap.
GeosGeometry within_border(std::span<const Vec2> corners) {
  double extent = 0;
  for (const Vec2& corner : corners) extent = std::max({extent, std::abs(corner.x), std::abs(corner.y)});
  if (!std::isnormal(extent)) return nullptr;
  const double step = std::ldexp(1.0, std::ilogb(extent) - 28);
  std::vector<Vec2> points;
  std::vector<Triangle> triangles;
  for (const Vec2& corner : corners) points.push_back(corner / step);
  for (std::uint32_t i = 0; i + 2 < corners.size(); i += 3) triangles.push_back({i, i + 1, i + 2});
  std::vector<Ring> rings;
  for (const std::vector<GridPoint>& loop : silhouette(points, triangles)) {
    Ring& ring = rings.emplace_back();
    for (const auto& [x, y] : loop) ring.push_back(Vec2(x, y) * step);
  }
  // Sorting many rings into one another would take longer than the union.
  if (rings.size() != 1) return nullptr;
  GeosGeometry polygon = to_geos(Outline{std::move(rings)});
  return polygon && GEOSisValid_r(geos(), polygon.get()) == 1 ? std::move(polygon) : nullptr;
}

/// In halves, as GEOS cannot be stopped.
GeosGeometry united(std::span<const Outline> parts, const Budget& budget) {
  constexpr std::size_t batch = 2048;
  budget.poll();
  if (parts.size() <= batch) {
    const GeosGeometry all = to_geos(parts);
    return GeosGeometry(all ? GEOSUnaryUnion_r(geos(), all.get()) : nullptr);
  }
  const GeosGeometry first = united(parts.first(parts.size() / 2), budget);
  const GeosGeometry second = united(parts.subspan(parts.size() / 2), budget);
  return GeosGeometry(first && second ? GEOSUnion_r(geos(), first.get(), second.get()) : nullptr);
}

/// Those that have an area, from left to right.
std::vector<Outline> as_outlines(std::span<const Vec2> corners, double least_area) {
  std::vector<Outline> parts;
  for (std::size_t i = 0; i + 2 < corners.size(); i += 3) {
    Ring ring{corners[i], corners[i + 1], corners[i + 2]};
    if (ring_area(ring) < 0) std::ranges::reverse(ring);
    if (ring_area(ring) > least_area) parts.push_back({{std::move(ring)}});
  }
  std::ranges::stable_sort(parts, {}, [](const Outline& part) { return part.rings[0][0].x; });
  return parts;
}

}  // namespace

std::vector<Outline> welded(std::span<const Vec2> corners, double crack, const Budget& budget) {
  constexpr std::size_t many_corners = 3000;
  GeosGeometry joined = corners.size() > many_corners ? within_border(corners) : nullptr;
  if (!joined) joined = united(as_outlines(corners, crack * crack * 1e-4), budget);
  const GeosGeometry closed = widened(widened(joined, crack / 2), -crack / 2);
  std::vector<Outline> outlines;
  if (!closed) return outlines;
  for (const Outline& outline : from_geos(*closed))
    if (Outline simple = straightened(outline, {.distance = crack / 10}); !simple.rings.empty())
      outlines.push_back(std::move(simple));
  return outlines;
}

}  // namespace pfl
