// Brings the features of a file into the one frame that all layers of a scene share.
#pragma once

#include "runtime/io/geo/geojson_reader.h"
#include "runtime/io/geo/map_options.h"
#include "runtime/scene/features.h"

namespace pfl::geo {

/// Turns their points into (x, z) of the scene, and gives a fault to those that are far from the rest. A scene without
/// a georeference gets one.
void place_features(FeatureCollection& layer, Scene& scene, const MapOptions& options,
                    std::vector<std::string>& warnings);

}  // namespace pfl::geo
