// Reading a file's nodes straight from its text, and making a forest of them.
#pragma once

#include <string_view>

#include "runtime/io/gltf/file.h"

namespace pfl::gltf {

/// Fills `json` and `nodes`. The text must be padded, and live as long as the file.
void parse_with_nodes(File& file, std::string_view text);

/// Finds parents, roots, helpers and animated nodes. Throws if the nodes are no forest.
void link_nodes(File& file);

}  // namespace pfl::gltf
