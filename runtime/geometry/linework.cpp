#include "runtime/geometry/linework.h"

#include "runtime/base/error.h"
#include "runtime/geometry/outline_geos.h"

namespace pfl {
namespace {

GeosGeometry lines_for_geos(std::span<const Polyline> lines) {
  std::vector<GEOSGeometry*> parts;
  parts.reserve(lines.size());
  for (const Polyline& line : lines) {
    GEOSCoordSequence* points = GEOSCoordSeq_create_r(geos(), static_cast<unsigned>(line.size()), 2);
    for (unsigned i = 0; i < line.size(); ++i) GEOSCoordSeq_setXY_r(geos(), points, i, line[i].x, line[i].y);
    parts.push_back(GEOSGeom_createLineString_r(geos(), points));
  }
  return GeosGeometry(
      GEOSGeom_createCollection_r(geos(), GEOS_MULTILINESTRING, parts.data(), static_cast<unsigned>(parts.size())));
}

std::vector<Outline> outlines_of(const GeosGeometry& result) {
  if (!result) throw Error("these lines are too tangled to tell their outlines", "look for lines that almost coincide");
  return from_geos(*result);
}

}  // namespace

std::vector<Outline> enclosed_outlines(std::span<const Polyline> lines) {
  if (lines.empty()) return {};
  const GeosGeometry all = lines_for_geos(lines);
  const GEOSGeometry* input = all.get();
  return outlines_of(GeosGeometry(GEOSPolygonize_r(geos(), &input, 1)));
}

std::vector<Outline> widened_lines(std::span<const Polyline> lines, double width) {
  if (lines.empty()) return {};
  // GEOS cuts a mitre short with the platform's trigonometry, so that is left to the caller.
  constexpr double no_mitre_limit = 1e6;
  constexpr int segments_of_an_arc = 1;
  return outlines_of(
      GeosGeometry(GEOSBufferWithStyle_r(geos(), lines_for_geos(lines).get(), width / 2, segments_of_an_arc,
                                         GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, no_mitre_limit)));
}

bool is_simple(const Outline& outline) { return GEOSisValid_r(geos(), to_geos(outline).get()) == 1; }

Vec2 point_inside(const Outline& outline) {
  Vec2 point = outline.rings[0][0];
  if (const GeosGeometry found{GEOSPointOnSurface_r(geos(), to_geos(outline).get())}) {
    GEOSGeomGetX_r(geos(), found.get(), &point.x);
    GEOSGeomGetY_r(geos(), found.get(), &point.y);
  }
  return point;
}

}  // namespace pfl
