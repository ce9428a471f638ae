// From a scene to a glTF draft: the file that it was loaded from, with the edits patched in and additions appended.
#pragma once

#include <vector>

#include "runtime/io/gltf/draft.h"

namespace pfl::gltf {

/// The scene must outlive the draft.
Draft draft_scene(const Scene& scene);

/// The `paths` of each file that something in the scene came from.
std::vector<std::vector<Path>> source_files(const Scene& scene);

}  // namespace pfl::gltf
