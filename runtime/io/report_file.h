// What a run has changed, and the sums that grammars have reported, as the text of a file. docs/changes.md has the two
// formats.
#pragma once

#include <string>

#include "runtime/io/change_list.h"
#include "runtime/io/scene_file.h"

namespace pfl {

/// As JSON if the name ends in `.json`, and else as CSV.
std::string report_text(const Scene& scene, std::span<const ChangeRow> changes, const Path& path, Warnings& warnings);

}  // namespace pfl
