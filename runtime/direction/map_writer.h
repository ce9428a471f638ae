// The map that `pfl inspect --write-map` gives to be corrected.
#pragma once

#include "runtime/direction/census.h"
#include "runtime/direction/map_sheet.h"

namespace pfl {

/// A row for each object, which says nothing until it is changed. Then the corrected rows, with new ids and anchors.
std::string map_text(const Scene& scene, const Census& census, std::span<const CorrectedRow> corrected,
                     const Path& path);

/// The map at that path, which need not be there yet, with a row that gives the object that class.
std::string map_with_class(const Files& files, const Path& path, const Scene& scene, ObjectId id,
                           const std::string& class_name);

/// Throws if the file is there, and holds anything that `map_text` did not put into it.
void check_map_may_be_replaced(const Files& files, const Path& path, Budget& budget);

}  // namespace pfl
