#include "compiler/repl/assistance.h"

#include <algorithm>

#include "compiler/assist/assist.h"
#include "runtime/base/splitting.h"
#include "runtime/base/text.h"

namespace pfl::repl {
namespace {

/// A script after which the same names mean the same.
assist::Draft draft_of(const Workspace& workspace) {
  assist::Draft draft{
      .path = "entry.pfl", .text = as_script(workspace.definitions(), {}, {}), .modules = workspace.module_options()};
  for (const auto& [name, variable] : workspace.variables())
    draft.text +=
        fmt::format("{} {}: {} = fail(\"\");\n", variable.is_var ? "var" : "let", name, variable.value->type_spelling);
  return draft;
}

std::string as_lines(std::string_view text, std::string_view indent) {
  std::string lines;
  for (const std::string_view line : split_lines(text))
    if (!trim(line).empty()) lines += fmt::format("{}{}\n", indent, printable(line));
  return lines;
}

}  // namespace

std::pair<std::size_t, std::vector<std::string>> complete(const Workspace& workspace, std::string_view text) {
  assist::Draft draft = draft_of(workspace);
  draft.text += text;
  const assist::Completions found = assist::complete(draft, draft.text.size());
  const std::string_view typed =
      std::string_view(draft.text).substr(std::min<std::size_t>(found.begin, draft.text.size()));
  Names names;
  for (const assist::Completion& item : found.items)
    if (item.text.starts_with(typed) && item.description.needed_import.empty()) names.insert(item.text);
  return {typed.size(), {names.begin(), names.end()}};
}

std::string explain(const Workspace& workspace, std::string_view name) {
  if (name.empty()) throw Error("`:doc` takes a name", "as in `:doc jitter` or `:doc Wall.age`");
  const auto [meanings, suggestion] = assist::explain(draft_of(workspace), name);
  if (meanings.empty()) throw Error(fmt::format("unknown name `{}`", printable(name)), suggestion);
  std::string text;
  for (std::size_t i = 0; i < meanings.size(); ++i) {
    const assist::Description& meaning = meanings[i];
    text += as_lines(meaning.signature, "");
    if (i + 1 < meanings.size() && meanings[i + 1].doc == meaning.doc) continue;
    text += as_lines(meaning.doc, "  ");
    if (!meaning.needed_import.empty()) text += fmt::format("  It needs `import {};`.\n", meaning.needed_import);
  }
  return text;
}

}  // namespace pfl::repl
