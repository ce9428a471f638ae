// The answers to an editor's questions. Each throws an Error if its parameters are wrong.
#pragma once

#include "compiler/lsp/abilities.h"
#include "compiler/lsp/workspace.h"

namespace pfl::lsp {

/// The request is well formed, but cannot be granted.
struct Refusal : Error {
  explicit Refusal(const Error& reason) : Error(reason) {}
};

struct Request {
  const Json& parameters;
  Workspace& workspace;
  const Abilities& abilities;
  /// The items of the last completion, whose docs are sent only when the editor asks.
  std::vector<assist::Completion>& completions;
  /// Not null for the requests about one, which get null for an answer if it is not open.
  Document* document;

  assist::Analysis& analysis() const { return workspace.analysis(*document); }
  Lines lines() const { return workspace.lines(analysis().file()); }
  std::uint32_t offset() const { return lines().offset(parameters["position"]); }
};

// writing.cpp
Json complete(const Request& request);
Json resolve_completion(const Request& request);
Json help_with_signature(const Request& request);
Json hover(const Request& request);
Json offer_fixes(const Request& request);
Json format(const Request& request);

// navigation.cpp
Json find_definition(const Request& request);
Json find_references(const Request& request);
Json highlight(const Request& request);
Json prepare_rename(const Request& request);
Json rename(const Request& request);

// symbols.cpp
Json list_document_symbols(const Request& request);
Json list_workspace_symbols(const Request& request);
Json token_legend();
Json list_tokens(const Request& request);

}  // namespace pfl::lsp
