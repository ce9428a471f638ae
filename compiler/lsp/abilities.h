// What the editor has said that it understands.
#pragma once

#include "runtime/io/json_tree.h"

namespace pfl::lsp {

struct Abilities {
  Abilities() = default;
  explicit Abilities(const Json& capabilities);

  bool hover_markdown = false, completion_markdown = false, signature_markdown = false;
  bool insert_and_replace = false, parameter_offsets = false, nested_symbols = false;
  bool related_information = false, prepares_rename = false, versioned_edits = false, watches_files = false;
  bool takes_fixes = false;
};

}  // namespace pfl::lsp
