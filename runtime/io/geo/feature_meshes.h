// What a feature looks like before a filter has built on it. Its points are (x, z), near 0.
#pragma once

#include "runtime/io/geo/geojson_reader.h"
#include "runtime/scene/model.h"

namespace pfl::geo {

struct FeatureLook {
  Mesh mesh;
  Material material;
  /// Over the ground, so that what overlaps does not flicker.
  double lift = 0;
  /// What had to be repaired, if anything.
  std::string warning;
};

/// Polygons are flat, and lines are strips as wide as their tags say. Throws if a polygon is beyond repair.
FeatureLook look_of(const Feature& feature, bool is_lot, const Budget& budget);

}  // namespace pfl::geo
