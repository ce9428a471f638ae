// The blocks that can be added to a graph, and the text with which each starts out.
#pragma once

#include "compiler/graph/graph.h"

namespace pfl::graph {

struct Offer {
  /// As `call:rand:1`, `get:age` or `loop`.
  std::string id;
  std::string group, title, signature, doc;
};

/// The analysis must have the whole library.
std::vector<Offer> palette(assist::Analysis& analysis);
/// Those that a loop can ask for, by name.
std::vector<std::string> class_names(assist::Analysis& analysis);

/// The variables that hold at a place, the innermost first.
std::vector<const Output*> variables_at(const Graph& graph, std::size_t offset);
/// One that the file has nowhere yet.
std::string unused_name(const SourceFile& file, const std::string& stem);
/// A value to stand there until the user gives another. The type may be null.
std::string placeholder(const Type* type, const Graph& graph, std::size_t offset);
/// The statement for an offer. Throws an Error if there is none with that id.
std::string new_statement(assist::Analysis& analysis, const Graph& graph, std::size_t offset, std::string_view id);

}  // namespace pfl::graph
