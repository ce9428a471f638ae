#include "runtime/geometry/welding.h"

#include <algorithm>
#include <cmath>

#include "runtime/geometry/outline_geos.h"
#include "runtime/geometry/outline_rings.h"

namespace pfl {
namespace {

GeosGeometry widened(const GeosGeometry& geometry, double distance) {
  constexpr double longest_mitre = 10;
  if (!geometry) return nullptr;
  return GeosGeometry(
      GEOSBufferWithStyle_r(geos(), geometry.get(), distance, 1, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, longest_mitre));
}

}  // namespace

std::vector<Outline> welded(std::span<const Ring> convex, double crack) {
  std::vector<Outline> parts;
  for (const Ring& ring : convex) {
    const double area = ring_area(ring);
    if (std::abs(area) < crack * crack * 1e-4) continue;
    parts.push_back({{ring}});
    if (area < 0) std::ranges::reverse(parts.back().rings[0]);
  }
  const GeosGeometry all = to_geos(parts);
  const GeosGeometry joined(all ? GEOSUnaryUnion_r(geos(), all.get()) : nullptr);
  const GeosGeometry closed = widened(widened(joined, crack / 2), -crack / 2);
  std::vector<Outline> outlines;
  if (!closed) return outlines;
  for (const Outline& outline : from_geos(*closed))
    if (Outline simple = straightened(outline, {.distance = crack / 10}); !simple.rings.empty())
      outlines.push_back(std::move(simple));
  return outlines;
}

}  // namespace pfl
