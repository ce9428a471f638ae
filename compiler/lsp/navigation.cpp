// Definitions, references and renaming.
#include <algorithm>

#include "compiler/assist/lookup.h"
#include "compiler/assist/references.h"
#include "compiler/lsp/requests.h"

namespace pfl::lsp {
namespace {

/// Calls `visit(use, range)`.
template <typename Visit>
void for_each_use(const Workspace& workspace, const assist::FileUses& found, const Visit& visit) {
  const SourceFile file(found.draft.path.string(), found.draft.text);
  const Lines lines = workspace.lines(file);
  for (const assist::Use& use : found.uses) visit(use, lines.range(use.begin, use.end));
}

template <typename Work>
auto or_refuse(const Request& request, const Work& work) {
  try {
    if (request.document->is_copy) throw Error("this is a read-only copy, so nothing in it can be renamed");
    return work();
  } catch (const Error& reason) {
    throw Refusal(reason);
  }
}

}  // namespace

Json find_definition(const Request& request) {
  Json::Array locations;
  for (const Span& place : assist::look_up(request.analysis(), request.offset()).definitions)
    locations.push_back(request.workspace.location(place, request.analysis()));
  return locations;
}

Json find_references(const Request& request) {
  Workspace& workspace = request.workspace;
  const bool wants_declaration = request.parameters["context"].flag("includeDeclaration");
  const std::uint32_t offset = request.offset();
  Json::Array locations;
  for (const assist::Occurrence& one : request.analysis().occurrences_at(offset)) {
    const SourceFile* home = one.declared.file;
    if (wants_declaration && home && home != one.span.file && !home->is_editable())
      locations.push_back(workspace.location(one.declared, request.analysis()));
  }
  for (const assist::FileUses& found :
       assist::find_uses(workspace.draft(*request.document), offset, workspace.scripts())) {
    const std::string uri = workspace.uri_of(found.draft.path);
    for_each_use(workspace, found, [&](const assist::Use& use, Json range) {
      if (wants_declaration || !use.is_declaration)
        locations.emplace_back(Json::Object{{"uri", uri}, {"range", std::move(range)}});
    });
  }
  return locations;
}

Json highlight(const Request& request) {
  const std::span<const assist::Occurrence> here = request.analysis().occurrences_at(request.offset());
  const Lines lines = request.lines();
  Json::Array ranges;
  std::optional<std::uint32_t> last;
  for (const assist::Occurrence& other : request.analysis().occurrences()) {
    const auto is_same = [&](const assist::Occurrence& one) {
      return one.refers_to(other.declared) && one.span.text() == other.span.text() &&
             (one.declared.file || one.meaning.index() == other.meaning.index());
    };
    if (std::ranges::any_of(here, is_same) && std::exchange(last, other.span.begin) != other.span.begin)
      ranges.emplace_back(Json::Object{{"range", lines.range(other.span)}});
  }
  return ranges;
}

Json prepare_rename(const Request& request) {
  const std::uint32_t offset = request.offset();
  const Span name = or_refuse(request, [&] { return assist::renamable_name(request.analysis(), offset); });
  return Json::Object{{"range", request.lines().range(name)}, {"placeholder", name.text()}};
}

Json rename(const Request& request) {
  Workspace& workspace = request.workspace;
  const std::string name(request.parameters.text("newName"));
  const std::uint32_t offset = request.offset();
  const std::vector<assist::FileUses> plan = or_refuse(request, [&] {
    return assist::plan_rename(workspace.draft(*request.document), offset, name, workspace.scripts());
  });
  Json result;
  for (const assist::FileUses& found : plan) {
    Json::Array edits;
    for_each_use(workspace, found, [&](const assist::Use&, Json range) {
      edits.emplace_back(Json::Object{{"range", std::move(range)}, {"newText", name}});
    });
    const std::string uri = workspace.uri_of(found.draft.path);
    if (!request.abilities.versioned_edits) {
      result.edit("changes").set(uri, std::move(edits));
      continue;
    }
    const Document* open = workspace.find_file(found.draft.path);
    const Json document = Json::Object{{"uri", uri}, {"version", open ? open->version : Json()}};
    result.edit("documentChanges").push(Json::Object{{"textDocument", document}, {"edits", std::move(edits)}});
  }
  return result;
}

}  // namespace pfl::lsp
