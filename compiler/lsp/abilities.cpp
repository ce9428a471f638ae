#include "compiler/lsp/abilities.h"

#include <algorithm>

namespace pfl::lsp {
namespace {

bool is_true(const Json& value) { return value == Json(true); }

bool has_markdown(const Json& formats) { return std::ranges::count(formats.items(), Json("markdown")) > 0; }

}  // namespace

Abilities::Abilities(const Json& capabilities) {
  const Json& document = capabilities["textDocument"];
  const Json& item = document["completion"]["completionItem"];
  const Json& signature = document["signatureHelp"]["signatureInformation"];
  hover_markdown = has_markdown(document["hover"]["contentFormat"]);
  completion_markdown = has_markdown(item["documentationFormat"]);
  signature_markdown = has_markdown(signature["documentationFormat"]);
  insert_and_replace = is_true(item["insertReplaceSupport"]);
  parameter_offsets = is_true(signature["parameterInformation"]["labelOffsetSupport"]);
  nested_symbols = is_true(document["documentSymbol"]["hierarchicalDocumentSymbolSupport"]);
  related_information = is_true(document["publishDiagnostics"]["relatedInformation"]);
  prepares_rename = is_true(document["rename"]["prepareSupport"]);
  takes_fixes = document["codeAction"].has("codeActionLiteralSupport");
  versioned_edits = is_true(capabilities["workspace"]["workspaceEdit"]["documentChanges"]);
  watches_files = is_true(capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"]);
}

}  // namespace pfl::lsp
