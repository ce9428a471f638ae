// Publishes the errors and warnings of open documents, in two rounds: what the checker finds, at once; and what only
// computing the constants shows, when the editor is quiet.
#pragma once

#include "compiler/lsp/abilities.h"
#include "compiler/lsp/transport.h"
#include "compiler/lsp/workspace.h"

namespace pfl::lsp {

class Problems {
 public:
  Problems(Workspace& workspace, Transport& transport, const Abilities& abilities)
      : workspace_(workspace), transport_(transport), abilities_(abilities) {}

  void report_checked(Document& document);
  /// Gives up, for now, as soon as the editor sends anything.
  void report_computed(Document& document);
  void clear(const Document& document);

 private:
  void publish(Document& document, std::span<const Diagnostic> problems);
  Json as_json(const Diagnostic& problem, const Lines& lines, assist::Analysis& analysis) const;

  Workspace& workspace_;
  Transport& transport_;
  const Abilities& abilities_;
};

}  // namespace pfl::lsp
