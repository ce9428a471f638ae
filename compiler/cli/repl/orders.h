// The entries of the REPL that start with a colon.
#pragma once

#include "compiler/cli/command.h"
#include "compiler/cli/repl/line_source.h"
#include "compiler/repl/workspace.h"
#include "compiler/viewer/viewer.h"

namespace pfl::cli {

/// What an order works with.
struct Desk {
  repl::Workspace& workspace;
  Session session;
  bool is_terminal;
  /// Null until `:view` has opened it.
  std::unique_ptr<viewer::Viewer>& viewer;
  bool wants_to_quit = false;
};

/// Shows the scene on the page, if that is open and the scene is another than it shows.
void refresh_view(Desk& desk, const Scene*& shown);

bool is_order(std::string_view entry);
/// The part of an entry that is code, and may go on in the next line.
std::string_view code_in(std::string_view entry);
/// Throws an Error, or reports one.
void carry_out(std::string_view entry, Desk& desk);
/// Of an order's name or its file. Nothing where code is being typed.
std::optional<Completions> complete_order(std::string_view before);

}  // namespace pfl::cli
