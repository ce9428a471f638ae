// Help while writing: completion, signatures, hover, quick fixes and formatting.
#include <algorithm>
#include <cctype>

#include "compiler/assist/calls.h"
#include "compiler/assist/fixes.h"
#include "compiler/assist/lookup.h"
#include "compiler/lsp/requests.h"
#include "compiler/syntax/format.h"
#include "runtime/base/text.h"

namespace pfl::lsp {
namespace {

using assist::Kind;

/// The protocol's `CompletionItemKind`.
int completion_kind(Kind kind) {
  switch (kind) {
    case Kind::Function:
    case Kind::Filter: return 3;
    case Kind::Generator: return 4;
    case Kind::Field:
    case Kind::Attribute: return 5;
    case Kind::Variable:
    case Kind::Parameter:
    case Kind::Label: return 6;
    case Kind::Class: return 7;
    case Kind::Module: return 9;
    case Kind::Property: return 10;
    case Kind::Symbol: return 12;
    case Kind::Enum: return 13;
    case Kind::Keyword: return 14;
    case Kind::File: return 17;
    case Kind::Folder: return 19;
    case Kind::Case: return 20;
    case Kind::Constant:
    case Kind::Param: return 21;
    case Kind::Struct:
    case Kind::BuiltinType: return 22;
    case Kind::TypeParameter: return 25;
  }
  return 1;
}

Json markup(std::string text, bool is_markdown) {
  return Json::Object{{"kind", is_markdown ? "markdown" : "plaintext"}, {"value", std::move(text)}};
}

std::string code_block(std::string_view code, bool is_markdown) {
  return is_markdown ? fmt::format("```pfl\n{}\n```", code) : std::string(code);
}

void add_paragraph(std::string& text, std::string_view paragraph) {
  if (!paragraph.empty()) text.append(text.empty() ? "" : "\n\n").append(paragraph);
}

void add_documentation(Json& item, const assist::Description& description, bool is_markdown) {
  std::string text;
  if (description.signature.find('\n') != std::string::npos) text = code_block(description.signature, is_markdown);
  add_paragraph(text, description.doc);
  if (!description.needed_import.empty())
    add_paragraph(text, fmt::format("Adds `import {};`.", description.needed_import));
  if (!text.empty()) item.set("documentation", is_markdown ? markup(text, true) : Json(text));
}

std::string with_line_ends_of(const Document& document, std::string_view text) {
  return encoded_like(without_byte_order_mark(document.text), text);
}

/// For a text that ends with a dot.
bool is_range_or_number(std::string_view text) {
  text = text.substr(0, text.size() - 1);
  const std::string_view rest = text.substr(0, text.find_last_not_of("0123456789") + 1);
  const bool is_in_name =
      !rest.empty() && (rest.back() == '_' || std::isalpha(static_cast<unsigned char>(rest.back())) != 0);
  return text.ends_with('.') || (rest.size() < text.size() && !is_in_name);
}

Json text_edit(Json range, std::string text) {
  return Json::Object{{"range", std::move(range)}, {"newText", std::move(text)}};
}

}  // namespace

Json complete(const Request& request) {
  constexpr std::size_t most_with_docs = 200;
  const SourceFile file(request.document->path.string(), request.document->text);
  const Lines lines = request.workspace.lines(file);
  const std::uint32_t cursor = lines.offset(request.parameters["position"]);
  const Json& trigger = request.parameters["context"]["triggerCharacter"];
  if (trigger == Json(".") && is_range_or_number(std::string_view(file.text()).substr(0, cursor))) return {};
  assist::Completions found = assist::complete(request.workspace.draft(*request.document), cursor);
  const bool is_for_path = trigger == Json("/") || trigger == Json("\"");
  // Editors match loosely, but none shows an item that lacks the first letter.
  const std::string first = ascii_lower(file.text().substr(found.begin, std::min(cursor - found.begin, 1U)));
  std::erase_if(found.items, [&](const assist::Completion& one) {
    const bool is_path = one.description.kind == Kind::File || one.description.kind == Kind::Folder;
    const bool has_letter = first.empty() || static_cast<unsigned char>(first[0]) >= 0x80 ||
                            ascii_lower(one.text).find(first) != std::string::npos;
    return !has_letter || (is_for_path && !is_path);
  });

  const Json typed = lines.range(found.begin, cursor);
  const Json word = lines.range(found.begin, found.end);
  const std::size_t import_place = assist::place_for_import(std::string_view(file.text()).substr(0, found.begin));
  Json::Array items;
  for (const auto& [text, description, rank] : found.items) {
    Json& item = items.emplace_back(Json::Object{{"label", text},
                                                 {"kind", completion_kind(description.kind)},
                                                 {"sortText", fmt::format("{}{}", rank, text)},
                                                 {"data", items.size()}});
    const std::string_view heading =
        std::string_view(description.signature).substr(0, description.signature.find('\n'));
    if (!heading.empty()) item.set("detail", heading.ends_with(" {") ? heading.substr(0, heading.size() - 2) : heading);
    std::string inserted = text;
    if (!description.needed_import.empty()) {
      const std::string import = with_line_ends_of(*request.document, "import " + description.needed_import + ";\n");
      // Two edits may not start at one place.
      if (import_place == found.begin) {
        inserted.insert(0, import);
      } else {
        item.edit("additionalTextEdits").push(text_edit(lines.range(import_place, import_place), import));
      }
    }
    item.set("textEdit", request.abilities.insert_and_replace && found.end > cursor
                             ? Json::Object{{"insert", typed}, {"replace", word}, {"newText", inserted}}
                             : text_edit(typed, inserted));
    if (found.items.size() <= most_with_docs)
      add_documentation(item, description, request.abilities.completion_markdown);
  }
  request.completions = std::move(found.items);
  Json list = Json::Object{{"isIncomplete", false}};
  list.set("items", std::move(items));
  return list;
}

Json resolve_completion(const Request& request) {
  Json item = request.parameters;
  const std::size_t index = item["data"].as_size().value_or(SIZE_MAX);
  if (index < request.completions.size() && item.text("label") == request.completions[index].text)
    add_documentation(item, request.completions[index].description, request.abilities.completion_markdown);
  return item;
}

Json help_with_signature(const Request& request) {
  const SourceFile file(request.document->path.string(), request.document->text);
  const assist::SignatureHelp help = assist::signature_help(
      request.workspace.draft(*request.document), request.workspace.lines(file).offset(request.parameters["position"]));
  if (help.overloads.empty()) return {};
  Json result = Json::Object{{"activeSignature", help.likeliest}};
  for (const auto& [heading, doc, parameter] : help.overloads) {
    const std::string_view text = heading.text;
    Json::Array parameters;
    for (const auto& [begin, end] : heading.parameters) {
      const Json offsets = Json::Array{utf16_length(text.substr(0, begin)), utf16_length(text.substr(0, end))};
      parameters.emplace_back(Json::Object{
          {"label", request.abilities.parameter_offsets ? offsets : Json(text.substr(begin, end - begin))}});
    }
    const std::size_t active = parameter.value_or(parameters.size());
    Json signature = Json::Object{{"label", text}, {"parameters", parameters}, {"activeParameter", active}};
    if (!doc.empty())
      signature.set("documentation", request.abilities.signature_markdown ? markup(doc, true) : Json(doc));
    if (result.edit("signatures").push(std::move(signature)) == help.likeliest) result.set("activeParameter", active);
  }
  return result;
}

Json hover(const Request& request) {
  const assist::Subject subject = assist::look_up(request.analysis(), request.offset());
  if (subject.descriptions.empty()) return {};
  const bool is_markdown = request.abilities.hover_markdown;
  std::string text;
  for (const assist::Description& description : subject.descriptions) {
    add_paragraph(text, code_block(description.signature, is_markdown));
    add_paragraph(text, description.doc);
  }
  return Json::Object{{"contents", markup(text, is_markdown)}, {"range", request.lines().range(subject.span)}};
}

Json offer_fixes(const Request& request) {
  const Lines lines = request.lines();
  const std::uint32_t begin = lines.offset(request.parameters["range"]["start"]);
  const std::uint32_t end = lines.offset(request.parameters["range"]["end"]);
  const std::span<const Json> kinds = request.parameters["context"]["only"].items();
  Json::Array actions;
  if (request.document->is_copy || (!kinds.empty() && std::ranges::count(kinds, Json("quickfix")) == 0)) return actions;
  for (const Diagnostic& problem : request.analysis().problems()) {
    const std::optional<assist::Fix> fix = assist::fix_for(problem, lines.file);
    if (!fix || !problem.place || problem.place->end < begin || problem.place->begin > end) continue;
    Json edit;
    edit.edit("changes")
        .edit(request.document->uri)
        .push(text_edit(lines.range(fix->begin, fix->end), with_line_ends_of(*request.document, fix->text)));
    actions.emplace_back(Json::Object{{"title", fix->title}, {"kind", "quickfix"}, {"edit", edit}});
  }
  return actions;
}

Json format(const Request& request) {
  const SourceFile file(request.document->path.string(), request.document->text);
  Diagnostics ignored;
  const std::optional<std::string> formatted = format_source(file, ignored);
  if (!formatted) return {};
  // Only spaces change, so an edit for each run of them keeps the editor's cursor and marks in place.
  const Lines lines = request.workspace.lines(file);
  const std::string_view before = file.text();
  const std::string_view after = *formatted;
  const auto skip_spaces = [](std::string_view text, std::size_t at) {
    return std::min(text.find_first_not_of(" \t\n", at), text.size());
  };
  Json::Array edits;
  for (std::size_t i = 0, j = 0; i < before.size() || j < after.size();) {
    std::size_t old_end = skip_spaces(before, i);
    std::size_t new_end = skip_spaces(after, j);
    std::size_t size = 1;
    while (old_end + size < before.size() && is_continuation_byte(before[old_end + size])) ++size;
    if (before.substr(old_end, size) != after.substr(new_end, size)) {
      old_end = before.size();
      new_end = after.size();
    }
    if (before.substr(i, old_end - i) != after.substr(j, new_end - j))
      edits.push_back(
          text_edit(lines.range(i, old_end), with_line_ends_of(*request.document, after.substr(j, new_end - j))));
    i = std::min(old_end + size, before.size());
    j = std::min(new_end + size, after.size());
  }
  return edits;
}

}  // namespace pfl::lsp
