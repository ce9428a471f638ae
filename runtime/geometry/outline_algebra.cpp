#include "runtime/geometry/outline_algebra.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/geometry/outline_geos.h"
#include "runtime/geometry/outline_rings.h"

namespace pfl {
namespace {

/// Of the size of the outlines.
constexpr double sliver_share = 1e-7;

double extent_of(std::span<const Outline> outlines) { return glm::length(outline_bounds(outlines).size()); }

GeosGeometry checked(GEOSGeometry* result) {
  if (!result) fail("this outline is too intricate, or too small beside the distance, to be cut or offset");
  return GeosGeometry(result);
}

Outlines tidied(GEOSGeometry* result, double extent) {
  Outlines outlines;
  for (const Outline& outline : from_geos(*checked(result)))
    if (Outline tidy = straightened(outline, {sliver_share * extent}); !tidy.rings.empty())
      outlines.push_back(std::move(tidy));
  return outlines;
}

bool is_upright_rectangle(std::span<const Outline> outlines) {
  if (outlines.size() != 1 || outlines[0].rings.size() != 1 || outlines[0].rings[0].size() != 4) return false;
  const Ring& ring = outlines[0].rings[0];
  for (std::size_t i = 0; i < 4; ++i)
    if (ring[i].x != ring[(i + 1) % 4].x && ring[i].y != ring[(i + 1) % 4].y) return false;
  return true;
}

struct Side {
  Vec2 from, to, direction;
  double depth;
};

/// How far the band of a side runs on past a corner, where the outline turns to the left by an angle with that sine.
double overshoot(const Side& side, const Side& neighbour, double sine, double margin) {
  const double cosine = glm::dot(side.direction, neighbour.direction);
  if (sine > 0) {
    if (cosine <= 0 || neighbour.depth >= side.depth) return neighbour.depth > 0 && cosine > 0 ? 0 : margin;
    // At a blunt corner it goes on until it meets the neighbour, or the neighbour's band.
    const double reach = (side.depth * cosine - neighbour.depth) / sine;
    return std::clamp(reach, 0.0, glm::distance(neighbour.from, neighbour.to) * cosine) + margin;
  }
  if (neighbour.depth == 0 || sine == 0) return 0;
  return std::clamp((neighbour.depth - side.depth * cosine) / -sine, 0.0, std::max(side.depth, neighbour.depth));
}

void add_bands(Outlines& bands, const Ring& ring, const auto& depth_of, double extent) {
  std::vector<Side> sides;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2& to = ring[(i + 1) % ring.size()];
    const Vec2 direction = (to - ring[i]) / glm::distance(ring[i], to);
    sides.push_back({ring[i], to, direction, std::min<double>(depth_of(direction), 2 * extent)});
  }
  // Bands reach a hair beyond their edges, lest rounding leave a thread there.
  const double margin = sliver_share * extent / 10;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const Side& side = sides[i];
    if (side.depth <= 0) continue;
    const Side& before = sides[(i + sides.size() - 1) % sides.size()];
    const Side& after = sides[(i + 1) % sides.size()];
    const Vec2 from =
        side.from - side.direction * overshoot(side, before, wedge(before.direction, side.direction), margin);
    const Vec2 to = side.to + side.direction * overshoot(side, after, wedge(side.direction, after.direction), margin);
    const Vec2 inwards = left_of(side.direction);
    bands.push_back({{Ring{from - inwards * margin, to - inwards * margin, to + inwards * side.depth,
                           from + inwards * side.depth}}});
  }
}

}  // namespace

Outlines offset_outlines(std::span<const Outline> outlines, double distance) {
  const double extent = extent_of(outlines);
  // GEOS loses the whole outline in the rounding of so small a move.
  if (outlines.empty() || std::abs(distance) < sliver_share * extent) return {outlines.begin(), outlines.end()};
  if (is_upright_rectangle(outlines)) {
    const Bounds bounds = outline_bounds(outlines);
    if (std::min(bounds.size().x, bounds.size().y) + 2 * distance <= sliver_share * extent) return {};
    return {rectangle_outline(Vec2(bounds.min) - distance, Vec2(bounds.max) + distance)};
  }
  // Only a corner sharper than 23 degrees is cut off.
  constexpr double mitre_limit = 5;
  return tidied(GEOSBufferWithStyle_r(geos(), to_geos(outlines).get(), distance, 1, GEOSBUF_CAP_FLAT,
                                      GEOSBUF_JOIN_MITRE, mitre_limit),
                extent);
}

Outlines outlines_without(std::span<const Outline> outlines, std::span<const Outline> taken) {
  if (outlines.empty() || taken.empty()) return {outlines.begin(), outlines.end()};
  return tidied(GEOSDifference_r(geos(), to_geos(outlines).get(), to_geos(taken).get()), extent_of(outlines));
}

Outlines outlines_within(std::span<const Outline> outlines, std::span<const Outline> window) {
  if (outlines.empty() || window.empty()) return {};
  return tidied(GEOSIntersection_r(geos(), to_geos(outlines).get(), to_geos(window).get()), extent_of(outlines));
}

Outlines united_outlines(std::span<const Outline> outlines) {
  if (outlines.size() < 2) return {outlines.begin(), outlines.end()};
  return from_geos(*checked(GEOSUnaryUnion_r(geos(), to_geos(outlines).get())));
}

Outlines inside_of_ring(const Ring& ring) {
  const Outline outline{{ring}};
  GEOSMakeValidParams* method = GEOSMakeValidParams_create_r(geos());
  GEOSMakeValidParams_setMethod_r(geos(), method, GEOS_MAKE_VALID_STRUCTURE);
  GEOSGeometry* valid = GEOSMakeValidWithParams_r(geos(), to_geos(outline).get(), method);
  GEOSMakeValidParams_destroy_r(geos(), method);
  return tidied(valid, extent_of({&outline, 1}));
}

Outlines bands_along(std::span<const Outline> outlines, const DepthOfEdge& depth_of) {
  const double extent = extent_of(outlines);
  Outlines bands;
  for (const Outline& outline : outlines) add_bands(bands, outline.rings[0], depth_of, extent);
  return united_outlines(bands);
}

Outlines bands_along(const Outline& outline, std::span<const double> depths) {
  const double extent = extent_of({&outline, 1});
  std::size_t edge = 0;
  Outlines bands;
  for (const Ring& ring : outline.rings) add_bands(bands, ring, [&](const Vec2&) { return depths[edge++]; }, extent);
  return united_outlines(bands);
}

double distance_between(std::span<const Outline> first, std::span<const Outline> second) {
  double distance = 0;
  if (GEOSDistance_r(geos(), to_geos(first).get(), to_geos(second).get(), &distance) != 1)
    fail("these outlines are too intricate to be measured");
  return distance;
}

}  // namespace pfl
