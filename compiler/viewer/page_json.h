// What the page is told, as JSON. web/src/protocol.ts has the same shapes.
#pragma once

#include "compiler/viewer/studio.h"

namespace pfl::viewer {

/// As `printable`, but lines stay lines.
std::string printable_lines(std::string_view text);

Json message_json(const Diagnostic& message);
/// For a control.
Json parameter_json(const Parameter& parameter);
Json display_json(const Project& project, const Display& display);

/// These two need a deep stack, as `attempt` gives.
Json graph_json(const assist::Draft& draft, std::string_view routine);
/// The blocks, filters and classes that the draft can use.
Json library_json(const assist::Draft& draft);

/// Tells the text that a graph was drawn from.
std::string version_of(const assist::Draft& draft);

}  // namespace pfl::viewer
