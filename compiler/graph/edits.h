// Changes to a graph, as changes to the text that it shows.
#pragma once

#include "compiler/graph/graph.h"

namespace pfl::graph {

/// An input, an output, a field or an exit.
struct Port {
  std::string block, name;
};

struct Edit {
  enum class Kind : std::uint8_t {
    /// `text` is its name. The script calls it on the scene.
    AddFilter,
    /// `text` is as it is declared.
    AddParameter,
    /// `text` is the id of an offer. It goes to the end of what the exit `to` leads into, or for `next` right there.
    AddBlock,
    /// Gives the input `to` the expression `text`. Without one, it goes back to its default.
    Set,
    /// Gives the field `to` the `text`.
    Write,
    /// From an output to an input, or from an exit to the step that is to stand there.
    Connect,
    /// What fed the input `to` stays, under a name.
    Disconnect,
    /// The block of `to`, with all that only feeds it.
    Remove,
  };

  Kind kind;
  Port from, to;
  std::string text;
};

/// The text of the draft after the edit of its routine of that name, with the same ends of lines. Throws an Error if
/// the edit makes no sense, or would leave text that does not parse. Call it on a deep stack, as `attempt` gives.
std::string edited(const assist::Draft& draft, std::string_view routine, const Edit& edit);

}  // namespace pfl::graph
