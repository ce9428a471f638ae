// From a scene to a glTF draft: the file that it was loaded from, with the edits patched in and additions appended.
#pragma once

#include "runtime/io/gltf/draft.h"
#include "runtime/io/scene_file.h"

namespace pfl::gltf {

/// The scene must outlive the draft.
Draft draft_scene(const Scene& scene, Merging merging);

}  // namespace pfl::gltf
