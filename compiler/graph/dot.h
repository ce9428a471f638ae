// Graphs in the language of Graphviz.
#pragma once

#include "compiler/graph/graph.h"

namespace pfl::graph {

/// Each of several gets a frame.
std::string dot_text(std::span<const Graph> graphs);
/// Has Graphviz's `dot` lay it out. Throws an Error if that is not installed.
std::string svg_from_dot(std::string_view dot);

}  // namespace pfl::graph
