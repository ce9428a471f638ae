// A GeoJSON file as objects of a scene. docs/geodata.md says what becomes of what.
#pragma once

#include "runtime/base/files.h"
#include "runtime/io/geo/map_options.h"
#include "runtime/scene/scene.h"

namespace pfl {

/// By its extension or, for `.json`, by its words.
bool is_geojson(const Path& path, std::string_view bytes);

/// Adds an object to the root, with one below it for each feature, and gives it. Without a class, polygons are `Lot`s
/// and lines `Road`s. A feature that cannot be used is left out with a warning.
ObjectId add_map_layer(Scene& scene, std::string_view bytes, const Path& path, std::optional<ClassId> class_id,
                       const MapOptions& options, std::vector<std::string>& warnings);

}  // namespace pfl
