// Refusing a damaged file when it is loaded, so that neither a script nor a viewer of the output meets the damage.
#pragma once

#include "runtime/io/gltf/file.h"

namespace pfl::gltf {

/// The version, the types of the arrays and their entries, and that each index names an entry.
void check_structure(const File& file);

/// Ranges of bytes, vertex counts and vertex indices. Needs the buffers.
void check_data(const File& file);

}  // namespace pfl::gltf
