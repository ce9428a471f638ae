// The features of a scene with their properties and reports, for spreadsheets and GIS programs.
#pragma once

#include "runtime/base/files.h"
#include "runtime/scene/scene.h"

namespace pfl {

/// Whether it ends in .csv or .geojson.
bool names_feature_table(const Path& path);

/// A row for each object that has properties of its own, in the format that the name asks for.
std::string feature_table(const Scene& scene, const Path& path, std::vector<std::string>& warnings);

}  // namespace pfl
