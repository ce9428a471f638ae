// A finished draft as the bytes of a file. The pieces point into the draft and its sources.
#pragma once

#include "runtime/io/gltf/draft.h"

namespace pfl::gltf {

std::string joined(const Pieces& pieces);

/// One file, with every buffer and image inside.
Pieces pack_glb(Draft& draft);

/// The JSON. Buffers, and images that are not embedded, become side files.
Pieces pack_gltf(Draft& draft, SideFiles& side_files);

}  // namespace pfl::gltf
