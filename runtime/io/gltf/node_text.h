// Writing a node's transform, into its JSON or straight into its text.
#pragma once

#include <string>

#include "runtime/io/gltf/file.h"
#include "runtime/io/gltf/trs.h"

namespace pfl::gltf {

Json parse_node(const Node& node);

/// Replaces whatever transform the node has. Parts that change nothing are left out.
void set_transform(Json& node, const Trs& trs);

/// Appends the node's text with `trs` for its transform, and all else as written. With `only_translation`, its rotation
/// and scale stay as written too. This is what keeps saving fast when every node of a large file has moved.
void append_moved_node(std::string& out, std::string_view node, const Trs& trs, bool only_translation);

}  // namespace pfl::gltf
