// Outlines, and the semantic tokens that colour names.
#include <algorithm>
#include <array>

#include "compiler/assist/description.h"
#include "compiler/assist/outline.h"
#include "compiler/lsp/requests.h"
#include "runtime/base/text.h"

namespace pfl::lsp {
namespace {

using assist::Kind;
using assist::OutlineEntry;

/// The protocol's `SymbolKind`.
int symbol_kind(Kind kind) {
  switch (kind) {
    case Kind::Class: return 5;
    case Kind::Symbol: return 6;
    case Kind::Attribute: return 7;
    case Kind::Field: return 8;
    case Kind::Generator: return 9;
    case Kind::Enum: return 10;
    case Kind::Function:
    case Kind::Filter: return 12;
    case Kind::Constant:
    case Kind::Param: return 14;
    case Kind::Case: return 22;
    case Kind::Struct: return 23;
    default: return 13;
  }
}

Json nested(std::span<const OutlineEntry> entries, const Lines& lines) {
  Json::Array all;
  for (const OutlineEntry& entry : entries) {
    Json& symbol = all.emplace_back(Json::Object{{"name", entry.name.text},
                                                 {"detail", entry.detail},
                                                 {"kind", symbol_kind(entry.kind)},
                                                 {"range", lines.range(entry.whole)},
                                                 {"selectionRange", lines.range(entry.name.span)}});
    if (!entry.members.empty()) symbol.set("children", nested(entry.members, lines));
  }
  return all;
}

/// Whether the letters of the query come in the name in that order.
bool matches(std::string_view name, std::string_view query) {
  for (const char c : ascii_lower(name))
    if (query.starts_with(c)) query.remove_prefix(1);
  return query.empty();
}

struct FlatList {
  std::string uri, query;
  Lines lines;
  Json::Array& all;

  void add(std::span<const OutlineEntry> entries, const std::string& container = {}) const {
    for (const OutlineEntry& entry : entries) {
      if (matches(entry.name.text, query)) {
        const Json location = Json::Object{{"uri", uri}, {"range", lines.range(entry.name.span)}};
        all.emplace_back(
            Json::Object{{"name", entry.name.text}, {"kind", symbol_kind(entry.kind)}, {"location", location}});
        if (!container.empty()) all.back().set("containerName", container);
      }
      add(entry.members, entry.name.text);
    }
  }
};

constexpr auto token_types =
    std::to_array<std::string_view>({"namespace", "class", "struct", "enum", "type", "typeParameter", "enumMember",
                                     "property", "function", "macro", "variable", "parameter"});
constexpr auto token_modifiers = std::to_array<std::string_view>({"declaration", "readonly", "defaultLibrary"});

std::string_view token_type(Kind kind) {
  switch (kind) {
    case Kind::Module: return "namespace";
    case Kind::Class: return "class";
    case Kind::Struct: return "struct";
    case Kind::Enum: return "enum";
    case Kind::BuiltinType: return "type";
    case Kind::TypeParameter: return "typeParameter";
    case Kind::Case: return "enumMember";
    case Kind::Field:
    case Kind::Attribute:
    case Kind::Property: return "property";
    case Kind::Function:
    case Kind::Filter:
    case Kind::Generator: return "function";
    case Kind::Symbol: return "macro";
    case Kind::Parameter: return "parameter";
    default: return "variable";
  }
}

}  // namespace

Json list_document_symbols(const Request& request) {
  const std::vector<OutlineEntry> outline = assist::outline_of(request.analysis().script());
  if (request.abilities.nested_symbols) return nested(outline, request.lines());
  Json::Array all;
  FlatList{request.document->uri, "", request.lines(), all}.add(outline);
  return all;
}

Json list_workspace_symbols(const Request& request) {
  constexpr std::size_t enough = 2000;
  Workspace& workspace = request.workspace;
  const std::string query = ascii_lower(request.parameters.text("query"));
  Json::Array all;
  for (const Path& path : workspace.scripts()) {
    if (all.size() >= enough) break;
    std::optional<SourceFile> file;
    try {
      file.emplace(path.string(), workspace.files().read(path, Budget()));
    } catch (const Error&) {
      continue;
    }
    FlatList{workspace.uri_of(path), query, workspace.lines(*file), all}.add(
        assist::outline_of(parse_unfinished(*file).script));
  }
  return all;
}

Json token_legend() {
  return Json::Object{{"tokenTypes", Json::Array(token_types.begin(), token_types.end())},
                      {"tokenModifiers", Json::Array(token_modifiers.begin(), token_modifiers.end())}};
}

Json list_tokens(const Request& request) {
  const Lines lines = request.lines();
  const Json& range = request.parameters["range"];
  std::uint32_t free_from = range.is_null() ? 0 : lines.offset(range["start"]);
  const std::size_t end = range.is_null() ? lines.file.text().size() : lines.offset(range["end"]);
  Json::Array data;
  Position last;
  for (const assist::Occurrence& one : request.analysis().occurrences()) {
    if (one.span.end <= free_from || one.span.begin >= end) continue;
    free_from = one.span.end;
    const Kind kind = assist::kind_of(one.meaning);
    const bool is_fixed = kind == Kind::Constant || kind == Kind::Param || kind == Kind::Case;
    const bool is_library = !one.declared.file || one.declared.file->kind() == SourceKind::Library;
    const Position place = lines.position(one.span.begin);
    data.insert(data.end(),
                {place.line - last.line, place.character - (place.line == last.line ? last.character : 0),
                 utf16_length(one.span.text()), std::ranges::find(token_types, token_type(kind)) - token_types.begin(),
                 (one.is_declaration() ? 1 : 0) + (is_fixed ? 2 : 0) + (is_library ? 4 : 0)});
    last = place;
  }
  Json result;
  result.set("data", std::move(data));
  return result;
}

}  // namespace pfl::lsp
