#include "compiler/program/synopsis.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/module/module_info.h"
#include "compiler/program/pipeline.h"
#include "compiler/syntax/forms.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/overloaded.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

std::string_view line_at(const SourceFile& file, std::size_t number) {
  const std::string_view rest = std::string_view(file.text()).substr(file.line_start(number));
  return trim(rest.substr(0, rest.find('\n')));
}

std::string_view comment_text(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of('#'), line.size()));
  return line.substr(line.starts_with(' ') ? 1 : 0);
}

/// Without comments, and with one space for each run of spaces outside strings.
std::string on_one_line(std::string_view code) {
  std::string line;
  bool is_quoted = false;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (!is_quoted && code[i] == '#') i = std::min(code.find('\n', i), code.size() - 1);
    if (!is_quoted && (code[i] == ' ' || code[i] == '\n' || code[i] == '\t')) {
      if (!line.ends_with(' ') && !line.ends_with('(') && !line.ends_with('[')) line += ' ';
      continue;
    }
    if (!is_quoted && (code[i] == ')' || code[i] == ']'))
      while (line.ends_with(' ') || line.ends_with(',')) line.pop_back();
    line += code[i];
    if (code[i] == '\\' && i + 1 < code.size()) {
      line += code[++i];
    } else if (code[i] == '"') {
      is_quoted = !is_quoted;
    }
  }
  return line;
}

std::string written(const ast::NodePtr& node) { return node ? on_one_line(node->span.text()) : ""; }

std::string written(const std::optional<ast::Type>& type) {
  if (!type) return {};
  // The target of an adjective is in no text.
  return type->form == ast::Type::Form::Named && !type->module ? type->name.text : on_one_line(type->span.text());
}

/// The `##` lines just above a name that starts its line.
std::string doc_above(const ast::Name& name) {
  const SourceFile& file = *name.span.file;
  std::size_t line = file.line_of(name.span.begin);
  if (line_at(file, line).data() != name.span.text().data()) return {};
  std::string doc;
  for (--line; line > 0 && line_at(file, line).starts_with("##"); --line)
    doc.insert(0, fmt::format("{}{}", comment_text(line_at(file, line)), doc.empty() ? "" : "\n"));
  return doc;
}

std::string opening_comment(const ast::Script& script) {
  const SourceFile& file = *script.file;
  const std::string first_doc = script.declarations.empty() ? "" : script.declarations[0]->doc;
  const std::size_t line_count = file.line_of(file.text().size());
  std::string doc;
  for (std::size_t line = 1; line <= line_count && line_at(file, line).starts_with('#'); ++line) {
    const std::string_view text = comment_text(line_at(file, line));
    if (line_at(file, line).starts_with("##") && !text.empty() && first_doc.starts_with(text)) break;
    doc.append(text) += '\n';
  }
  return std::string(trim(doc));
}

void describe(const ast::Function& function, SynopsisEntry& entry) {
  entry.kind = function.is_filter               ? "filter"
               : !function.generator            ? "fn"
               : function.generator->is_grammar ? "grammar"
                                                : "lsystem";
  entry.heading.type = written(function.result);
  std::vector<std::string> names;
  names.reserve(function.type_parameters.size());
  for (const ast::Name& name : function.type_parameters) names.push_back(name.text);
  std::vector<std::string> parameters;
  for (const ast::Parameter& one : function.parameters) {
    entry.parts.push_back(
        {one.name.text, written(one.type), written(one.default_value), written(one.bounds), doc_above(one.name)});
    parameters.push_back((one.is_var ? "var " : "") + entry.parts.back().spelling());
  }
  entry.signature = fmt::format("{} {}{}({}){}", entry.kind, entry.heading.name,
                                names.empty() ? "" : fmt::format("<{}>", fmt::join(names, ", ")),
                                fmt::join(parameters, ", "), function.result ? " -> " + entry.heading.type : "");
}

void describe_type(std::string kind, std::span<const ast::Field> fields, SynopsisEntry& entry) {
  entry.kind = std::move(kind);
  entry.signature =
      entry.kind + ' ' + entry.heading.name + (entry.heading.type.empty() ? "" : " : " + entry.heading.type);
  for (const ast::Field& one : fields)
    entry.parts.push_back({one.name.text, written(one.type), written(one.default_value), {}, doc_above(one.name)});
}

SynopsisEntry entry_of(const ast::Declaration& declaration, const std::string& inferred_type = {}) {
  SynopsisEntry entry{.heading = {.name = declaration.name.text, .doc = declaration.doc},
                      .origin = declaration.name.span.file->name()};
  std::visit(Overloaded{[&](const ast::Function& function) { describe(function, entry); },
                        [&](const ast::Global& global) {
                          entry.kind = global.is_param ? "param" : "const";
                          entry.heading = {declaration.name.text, global.type ? written(global.type) : inferred_type,
                                           written(global.value), written(global.bounds), declaration.doc};
                          entry.signature = entry.kind + ' ' + entry.heading.spelling();
                        },
                        [&](const ast::Struct& type) { describe_type("struct", type.fields, entry); },
                        [&](const ast::Class& type) {
                          entry.heading.type = written(type.parent);
                          describe_type("class", type.attributes, entry);
                        },
                        [&](const ast::Enum& type) {
                          describe_type("enum", {}, entry);
                          for (const ast::Name& one : type.cases)
                            entry.parts.push_back({.name = one.text, .doc = doc_above(one)});
                        }},
             declaration.form);
  return entry;
}

bool is_listed(const ast::Declaration& declaration, bool is_script, bool has_exports) {
  const auto* global = std::get_if<ast::Global>(&declaration.form);
  const auto* function = std::get_if<ast::Function>(&declaration.form);
  if (declaration.is_public || !is_script) return declaration.is_public;
  return (global && global->is_param) || (!has_exports && function && (function->is_filter || function->generator));
}

/// Of the file's globals, by name. The checker runs nothing, and without what the file imports there are none.
std::map<std::string, std::string> inferred_types(const Path& path, bool is_packed, const CompileOptions& options,
                                                  Budget& budget) {
  std::map<std::string, std::string> types;
  Diagnostics ignored;
  Pipeline pipeline(options, budget);
  if (!pipeline.load(is_packed ? Source(FilterCalls{{}, {path}}) : ScriptSource{path}, ignored)) return types;
  pipeline.check(pipeline.loader.check_input(), ignored);
  const ast::Script& script = is_packed ? pipeline.loader.main_imports()[0]->script : pipeline.loader.main_script();
  for (const tree::Global& global : pipeline.checked.globals)
    for (const ast::Declaration& declaration : script.declared())
      if (global.span.file == script.file && global.span.begin == declaration.name.span.begin && global.type &&
          !global.type->mentions(TypeKind::Invalid))
        types[global.name] = global.type->spelling();
  return types;
}

void fill_synopsis(Synopsis& synopsis, const ast::Script& script, const std::map<std::string, std::string>& types) {
  synopsis.doc = opening_comment(script);
  const bool has_exports = std::ranges::any_of(script.declarations, [](const auto& one) { return one->is_public; });
  const bool is_script = !synopsis.module && (!script.statements.empty() || !has_exports);
  for (const ast::Declaration& declaration : script.declared()) {
    const auto type = types.find(declaration.name.text);
    if (is_module_info(script, declaration)) {
      if (synopsis.doc.empty()) synopsis.doc = declaration.doc;
    } else if (is_listed(declaration, is_script, has_exports)) {
      synopsis.entries.push_back(entry_of(declaration, type == types.end() ? "" : type->second));
    }
  }
}

bool has_untyped_global(const ast::Script& script) {
  return std::ranges::any_of(script.declarations, [&](const auto& one) {
    const auto* global = std::get_if<ast::Global>(&one->form);
    return global && !global->type && (global->is_param || one->is_public);
  });
}

/// As the checker tells overloads apart.
bool hides(const SynopsisEntry& used, const SynopsisEntry& standard) {
  return used.heading.name == standard.heading.name && used.parts.size() == standard.parts.size() &&
         used.parts[0].type == standard.parts[0].type;
}

}  // namespace

std::string SynopsisPart::spelling() const {
  const auto after = [](std::string_view lead, const std::string& text) {
    return text.empty() ? text : std::string(lead) + text;
  };
  return name + after(": ", type) + after(" = ", default_value) + after(" in ", bounds);
}

std::optional<Synopsis> synopsis_of(const Path& path, const CompileOptions& options, Budget& budget,
                                    Diagnostics& diagnostics) {
  Synopsis synopsis{path.stem().string()};
  const bool succeeded = attempt(budget, diagnostics, [&] {
    const std::size_t old_errors = diagnostics.error_count();
    check_is_no_scene(path);
    std::string text = options.files->read(path, budget);
    if (is_module(path, text)) {
      synopsis.module = std::make_shared<const BuiltModule>(std::exchange(text, {}), *options.files, path, budget);
      text = synopsis.module->package().read(synopsis.module->main_path(), budget);
    }
    const SourceFile file((synopsis.module ? synopsis.module->main_path() : path).string(), text);
    const ast::Script script = parse_script(file, diagnostics);
    if (synopsis.module) {
      const Manifest& manifest = synopsis.module->manifest();
      synopsis.name = manifest.name;
      synopsis.version = manifest.version;
    } else if (const auto info = read_module_info(script, diagnostics)) {
      synopsis.name = info->name;
      synopsis.version = info->version;
    }
    if (diagnostics.error_count() > old_errors) return false;
    fill_synopsis(synopsis, script,
                  has_untyped_global(script) ? inferred_types(path, synopsis.module != nullptr, options, budget)
                                             : std::map<std::string, std::string>());
    return true;
  });
  return succeeded ? std::optional(std::move(synopsis)) : std::nullopt;
}

std::vector<SynopsisEntry> callable_filters(std::span<const Path> uses, const CompileOptions& options, Budget& budget,
                                            Diagnostics& diagnostics) {
  const auto add_filters = [](const ast::Script& script, std::vector<SynopsisEntry>& entries) {
    for (const ast::Declaration& declaration : script.declared()) {
      if (!declaration.is_public || !is_filter(declaration)) continue;
      // `-f` gives it the scene, which is of no other class.
      const ast::Type& target = *std::get<ast::Function>(declaration.form).parameters[0].type;
      if (target.name.text == "Object") entries.push_back(entry_of(declaration));
    }
  };
  std::vector<SynopsisEntry> used;
  std::vector<SynopsisEntry> standard;
  attempt(budget, diagnostics, [&] {
    Pipeline pipeline(options, budget);
    if (!pipeline.load(FilterCalls{{}, {uses.begin(), uses.end()}}, diagnostics) ||
        !pipeline.check(pipeline.loader.check_input(), diagnostics))
      return false;
    std::set<const ParsedModule*> seen;
    for (const ParsedModule* module : pipeline.loader.main_imports())
      if (!module->is_prelude && seen.insert(module).second) add_filters(module->script, used);
    for (const LibraryFile& file : library_files())
      if (file.is_prelude() &&
          std::ranges::any_of(file.exported_names(), [&](auto name) { return file.exports_filter(name); }))
        add_filters(file.parsed(diagnostics), standard);
    return true;
  });
  std::erase_if(standard, [&](const SynopsisEntry& one) {
    return std::ranges::any_of(used, [&](const SynopsisEntry& other) { return hides(other, one); });
  });
  std::ranges::stable_sort(standard, {}, [](const SynopsisEntry& one) { return one.heading.name; });
  for (SynopsisEntry& entry : standard) used.emplace_back(std::move(entry)).origin = "std";
  return used;
}

}  // namespace pfl
