// Dropping what no scene of a file shows, and renumbering the rest.
#pragma once

#include "runtime/io/gltf/draft.h"
#include "runtime/io/scene_file.h"

namespace pfl::gltf {

/// Does nothing but warn if an unknown extension may hold indices. `path` is for the warning.
void prune(Draft& draft, const Path& path, Warnings& warnings);

}  // namespace pfl::gltf
