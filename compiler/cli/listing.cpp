#include "compiler/cli/listing.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/program/doc_example.h"
#include "compiler/program/synopsis.h"
#include "runtime/base/splitting.h"
#include "runtime/base/text.h"
#include "runtime/io/json_tree.h"

namespace pfl::cli {
namespace {

constexpr auto sections = std::to_array<std::pair<std::string_view, std::string_view>>({{"filter", "Filters"},
                                                                                        {"grammar", "Grammars"},
                                                                                        {"lsystem", "L-systems"},
                                                                                        {"param", "Params"},
                                                                                        {"fn", "Functions"},
                                                                                        {"class", "Classes"},
                                                                                        {"struct", "Structs"},
                                                                                        {"enum", "Enums"},
                                                                                        {"const", "Constants"}});

/// A stranger's text must not drive the terminal.
std::string lines_of(std::string_view text, std::string_view indent = {}) {
  std::string lines;
  for (const std::string_view line : split_lines(text))
    lines += fmt::format("{}{}\n", line.empty() ? "" : indent, printable(line));
  return lines;
}

std::string one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return printable(text);
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of(const SynopsisPart& part) {
  return Json::Object{{"name", part.name},
                      {"type", or_null(part.type)},
                      {"default", or_null(part.default_value)},
                      {"bounds", or_null(part.bounds)},
                      {"doc", part.doc}};
}

std::string json_of(std::span<const SynopsisEntry> entries) {
  Json::Array all;
  for (const SynopsisEntry& entry : entries) {
    Json& json = all.emplace_back(json_of(entry.heading));
    json.set("kind", entry.kind);
    json.set("signature", entry.signature);
    json.set("origin", printable(entry.origin));
    Json::Array parts;
    for (const SynopsisPart& part : entry.parts) parts.push_back(json_of(part));
    json.set("parameters", std::move(parts));
  }
  return Json(std::move(all)).to_text();
}

std::string text_of(const SynopsisEntry& entry) {
  std::string text = lines_of(entry.signature, "  ") + lines_of(entry.heading.doc, "      ");
  const bool names_its_parts = entry.signature.find('(') != std::string::npos;
  for (const SynopsisPart& part : entry.parts) {
    if (names_its_parts && part.doc.empty()) continue;
    text +=
        lines_of((names_its_parts ? part.name : part.spelling()) + (part.doc.empty() ? "" : " - " + one_line(part.doc)),
                 "      ");
  }
  return text;
}

std::string table_cell(const std::string& text, bool is_code) {
  std::string cell;
  for (const char c : one_line(text)) cell += c == '|' ? "\\|" : std::string{c};
  if (!is_code || cell.empty()) return cell;
  return cell.find('`') == std::string::npos ? '`' + cell + '`' : "`` " + cell + " ``";
}

std::string markdown_of(const SynopsisEntry& entry) {
  std::string text = fmt::format("\n### {}\n\n{}", printable(entry.heading.name), lines_of(entry.signature, "    "));
  if (!entry.heading.doc.empty()) text += '\n' + lines_of(entry.heading.doc);
  if (!entry.parts.empty()) text += "\n| Name | Type | Default | Bounds | What it is |\n|---|---|---|---|---|\n";
  for (const SynopsisPart& part : entry.parts)
    text +=
        fmt::format("| {} | {} | {} | {} | {} |\n", table_cell(part.name, true), table_cell(part.type, true),
                    table_cell(part.default_value, true), table_cell(part.bounds, true), table_cell(part.doc, false));
  return text;
}

std::string needs_of(const BuiltModule& module) {
  std::vector<std::string> needs;
  for (const Requirement& requirement : module.manifest().requirements) needs.push_back(printable(requirement.text));
  return needs.empty() ? "" : fmt::format("It needs {}.\n", list_in_words(needs, "and"));
}

}  // namespace

void show_manifest(const BuiltModule& module, Listing listing, Console& console) {
  const Manifest& manifest = module.manifest();
  const std::string checksum = fmt::format("{:08x}", module.checksum());
  if (listing != Listing::Json) {
    console.print(fmt::format("{}: {}, {}, format {}, built with PFL {}, checksum {}\n{}",
                              printable(module.path().string()), module.title(), counted(module.bytes().size(), "byte"),
                              module.format(), module.built_with().text(), checksum, needs_of(module)));
    for (const PackedFile& file : manifest.files)
      console.print(fmt::format("{:>10}  {}\n", file.bytes.size(), printable(file.paths.front())));
    return;
  }
  Json::Array requirements;
  for (const Requirement& requirement : manifest.requirements) requirements.emplace_back(requirement.text);
  Json::Array files;
  for (const PackedFile& file : manifest.files)
    files.emplace_back(Json::Object{{"path", file.paths.front()}, {"size", file.bytes.size()}});
  const Json json = Json::Object{{"name", manifest.name},
                                 {"version", manifest.version.text()},
                                 {"format", module.format()},
                                 {"built_with", module.built_with().text()},
                                 {"checksum", checksum},
                                 {"main", manifest.main},
                                 {"requires", std::move(requirements)},
                                 {"files", std::move(files)}};
  console.report("module", json.to_text());
}

void show_synopsis(const Path& path, const CompileOptions& options, Listing listing, const Session& session) {
  const std::optional<Synopsis> synopsis = synopsis_of(path, options, session.budget, session.diagnostics);
  if (!synopsis) return;
  Console& console = session.console;
  const std::string version = synopsis->version ? synopsis->version->text() : "";
  const bool is_markdown = listing == Listing::Markdown;
  if (synopsis->module && !is_markdown) show_manifest(*synopsis->module, listing, console);
  if (listing == Listing::Json) {
    const Json json =
        Json::Object{{"name", printable(synopsis->name)}, {"version", or_null(version)}, {"doc", synopsis->doc}};
    console.report("library", json.to_text());
    console.report("declarations", json_of(synopsis->entries));
    return;
  }
  if (is_markdown || !synopsis->module)
    console.print(lines_of(trim(synopsis->name + ' ' + version), is_markdown ? "# " : ""));
  if (!synopsis->doc.empty()) console.print('\n' + lines_of(synopsis->doc));
  if (is_markdown && synopsis->module && !needs_of(*synopsis->module).empty())
    console.print('\n' + needs_of(*synopsis->module));
  for (const auto& [kind, title] : sections) {
    std::string text;
    for (const SynopsisEntry& entry : synopsis->entries)
      if (entry.kind == kind) text += is_markdown ? markdown_of(entry) : text_of(entry);
    if (!text.empty()) console.print(fmt::format("\n{}{}\n{}", is_markdown ? "## " : "", title, text));
  }
}

void show_filters(std::span<const Path> uses, const CompileOptions& options, Listing listing, const Session& session) {
  std::vector<SynopsisEntry> filters = callable_filters(uses, options, session.budget, session.diagnostics);
  if (listing == Listing::Json) {
    session.console.report("filters", json_of(filters));
    return;
  }
  for (std::string origin; SynopsisEntry & filter : filters) {
    if (origin != filter.origin)
      session.console.print(
          fmt::format("{}{}\n", origin.empty() ? "" : "\n",
                      filter.origin == "std" ? "Standard filters" : "From " + printable(filter.origin)));
    origin = filter.origin;
    // As -f takes it, without its target.
    std::vector<std::string> parameters;
    for (const SynopsisPart& part : std::span(filter.parts).subspan(1)) parameters.push_back(part.spelling());
    filter.signature = fmt::format("{}({})", filter.heading.name, fmt::join(parameters, ", "));
    // The example of a standard filter is a script.
    if (const auto example = find_example(filter.heading.doc); example && !example->prose.empty())
      filter.heading.doc.resize(example->prose.size());
    session.console.print(text_of(filter));
  }
}

}  // namespace pfl::cli
