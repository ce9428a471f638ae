// The features of a GeoJSON file, in its own coordinates.
#pragma once

#include <optional>

#include "runtime/base/datum.h"
#include "runtime/base/limits.h"
#include "runtime/geometry/linework.h"

namespace pfl::geo {

struct Feature {
  /// Its own, that of a property such as `osm_id`, or else its number from 1.
  std::string id;
  Datum::Record properties;
  /// Each has its outer ring first. They may wind either way, and be faulty.
  std::vector<std::vector<Ring>> polygons;
  std::vector<Polyline> lines;
  std::vector<Vec2> points;
  /// The lowest third coordinate.
  std::optional<double> altitude;
  /// Why it cannot be used, or empty.
  std::string fault;

  void for_each_point(const auto& visit) {
    for (std::vector<Ring>& polygon : polygons)
      for (Ring& ring : polygon)
        for (Vec2& point : ring) visit(point);
    for (Polyline& line : lines)
      for (Vec2& point : line) visit(point);
    for (Vec2& point : points) visit(point);
  }
};

struct FeatureCollection {
  std::vector<Feature> features;
  /// As `canonical_crs` gives it, if the file names one.
  std::optional<std::string> crs;
};

/// Throws only if the file as a whole is no GeoJSON.
FeatureCollection read_geojson(std::string_view bytes, const std::string& file_name, const Budget& budget);

}  // namespace pfl::geo
