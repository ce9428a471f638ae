#include "runtime/geometry/outline_geos.h"

#include <algorithm>

#include "runtime/geometry/outline_rings.h"

namespace pfl {
namespace {

GEOSGeometry* make_ring(const Ring& ring) {
  const auto size = static_cast<unsigned>(ring.size());
  GEOSCoordSequence* points = GEOSCoordSeq_create_r(geos(), size + 1, 2);
  for (unsigned i = 0; i <= size; ++i) GEOSCoordSeq_setXY_r(geos(), points, i, ring[i % size].x, ring[i % size].y);
  return GEOSGeom_createLinearRing_r(geos(), points);
}

Ring read_ring(const GEOSGeometry* line, bool is_hole) {
  const GEOSCoordSequence* points = GEOSGeom_getCoordSeq_r(geos(), line);
  unsigned size = 0;
  GEOSCoordSeq_getSize_r(geos(), points, &size);
  Ring ring(size == 0 ? 0 : size - 1);
  for (unsigned i = 0; i < ring.size(); ++i) GEOSCoordSeq_getXY_r(geos(), points, i, &ring[i].x, &ring[i].y);
  if ((ring_area(ring) < 0) != is_hole) std::ranges::reverse(ring);
  return ring;
}

void read_polygons(const GEOSGeometry* geometry, std::vector<Outline>& outlines) {
  const int type = GEOSGeomTypeId_r(geos(), geometry);
  if (type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION) {
    for (int i = 0; i < GEOSGetNumGeometries_r(geos(), geometry); ++i)
      read_polygons(GEOSGetGeometryN_r(geos(), geometry, i), outlines);
  } else if (type == GEOS_POLYGON && GEOSisEmpty_r(geos(), geometry) == 0) {
    Outline& outline = outlines.emplace_back();
    outline.rings.push_back(read_ring(GEOSGetExteriorRing_r(geos(), geometry), false));
    for (int i = 0; i < GEOSGetNumInteriorRings_r(geos(), geometry); ++i)
      outline.rings.push_back(read_ring(GEOSGetInteriorRingN_r(geos(), geometry, i), true));
  }
}

}  // namespace

GeosGeometry to_geos(const Outline& outline) {
  std::vector<GEOSGeometry*> rings(outline.rings.size());
  std::ranges::transform(outline.rings, rings.begin(), make_ring);
  return GeosGeometry(
      GEOSGeom_createPolygon_r(geos(), rings[0], rings.data() + 1, static_cast<unsigned>(rings.size() - 1)));
}

GeosGeometry to_geos(std::span<const Outline> outlines) {
  std::vector<GEOSGeometry*> polygons;
  for (const Outline& outline : outlines) polygons.push_back(to_geos(outline).release());
  return GeosGeometry(
      GEOSGeom_createCollection_r(geos(), GEOS_MULTIPOLYGON, polygons.data(), static_cast<unsigned>(polygons.size())));
}

std::vector<Outline> from_geos(const GEOSGeometry& geometry) {
  std::vector<Outline> outlines;
  read_polygons(&geometry, outlines);
  return outlines;
}

}  // namespace pfl
