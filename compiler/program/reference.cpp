#include "compiler/program/reference.h"

#include <algorithm>

#include "compiler/program/catalog.h"
#include "compiler/program/doc_example.h"
#include "compiler/program/loader.h"
#include "runtime/base/text.h"
#include "runtime/builtins/host_builtin.h"

namespace pfl {
namespace {

std::string builtin_signature(const Builtin& builtin, TypeTable& types, const Registry& registry) {
  const Signature signature = types_of(builtin, types);
  const std::string_view name = builtin.name();
  const auto type = [&](std::size_t index) { return signature.parameters[index]->spelling(); };
  const std::string result = signature.result->spelling();
  if (name.starts_with('.')) {
    const bool has_setter = std::ranges::any_of(registry.find(std::string(name) + "="), [&](const Builtin* setter) {
      return setter->types(types).parameters[0] == signature.parameters[0];
    });
    return fmt::format("{}{}{}: {}", has_setter ? "var " : "", type(0), name, result);
  }
  if (name[0] < 'A') return fmt::format("{} {} {} -> {}", type(0), name, type(1), result);
  std::string parameters;
  for (std::size_t i = 0; const auto& [parameter, default_text] : builtin.parameters()) {
    const std::string_view lead = i > 0 ? ", " : signature.changes_first ? "var " : "";
    parameters +=
        fmt::format("{}{}: {}{}{}", lead, parameter, type(i++), default_text.empty() ? "" : " = ", default_text);
  }
  const bool has_result = !signature.result->is(TypeKind::Void) && !signature.result->is(TypeKind::Never);
  return fmt::format("{}({}){}", name, parameters, has_result ? " -> " + result : "");
}

/// The text of a declaration's first line, without `pub`, `fn` and its body.
std::string declared_signature(const ast::Declaration& declaration) {
  const SourceFile& file = *declaration.name.span.file;
  std::string_view text =
      std::string_view(file.text()).substr(file.line_start(file.line_of(declaration.name.span.begin)));
  const auto* function = std::get_if<ast::Function>(&declaration.form);
  const bool is_adjective = text.starts_with("pub adjective ");
  text = text.substr(0, text.find(is_adjective ? ";" : function ? " {" : "\n"));
  for (const std::string_view keyword : {"pub ", "fn "})
    if (text.starts_with(keyword)) text.remove_prefix(keyword.size());
  if (text.ends_with(" {}")) text.remove_suffix(3);
  if (text.ends_with(" {")) text.remove_suffix(2);
  if (text.ends_with(';')) text.remove_suffix(1);
  std::string signature;
  for (const char c : text)
    if (c != '\n' && (c != ' ' || !signature.ends_with(' '))) signature += c;
  return signature;
}

ReferenceEntry declared_entry(const std::string& topic, const ast::Declaration& declaration) {
  ReferenceEntry entry{topic, {}, declaration.doc};
  if (const std::optional<DocExample> example = find_example(declaration.doc)) {
    entry.doc = example->prose;
    entry.example = example->code;
    entry.example_output = example->output;
  }
  std::ranges::replace(entry.doc, '\n', ' ');
  entry.doc = std::string(trim(entry.doc));
  return entry;
}

std::string code_cell(std::string_view code) {
  std::string cell = "`";
  for (const char c : code) cell += c == '|' ? "\\|" : std::string{c};
  return cell + "`";
}

std::string spelled(std::string_view saved_name) { return std::string(saved_name.substr(saved_name.find('.') + 1)); }

std::string class_row(const ClassFacts& facts) {
  const auto append = [](std::string& cell, std::string_view item) { cell.append(cell.empty() ? "" : ", ") += item; };
  std::string attributes;
  for (const AttributeFacts& one : facts.attributes)
    if (one.saved_name == facts.saved_name + "." + one.name) append(attributes, code_cell(one.name + ": " + one.type));
  std::string services;
  for (const std::string& service : facts.services) append(services, service);
  const std::optional<Vec3>& size = facts.usual_size;
  return fmt::format("| `{}{}` | {} | {} | {} | {} |\n", spelled(facts.saved_name),
                     facts.parent.empty() || facts.parent == "std.Object" ? "" : " : " + spelled(facts.parent),
                     attributes, size ? fmt::format("{} × {} × {}", size->x, size->y, size->z) : "",
                     spelled(facts.substance), services);
}

ReferenceEntry class_entry(const ClassFacts& facts) {
  const std::string name = spelled(facts.saved_name);
  ReferenceEntry entry{"The standard classes",
                       {"class " + name + (facts.parent.empty() ? "" : " : " + spelled(facts.parent))}};
  for (const AttributeFacts& one : facts.attributes)
    entry.signatures.push_back(fmt::format("var {}.{}: {}", name, one.name, one.type));
  entry.doc = fmt::format("`print({}.facts());` shows its words, size and relations.", name);
  return entry;
}

/// The `age` of `filter age(…)`, the `size` of `Object.size: vec3`, and the `*` of `mat4 * vec3 -> vec3`.
std::string_view name_in(std::string_view signature) {
  const std::string_view head = trim(signature.substr(0, signature.find_first_of("(<:={")));
  if (head.find(" -> ") != std::string_view::npos) return head.substr(head.find(' ') + 1, 1);
  return head.substr(head.find_last_of(" .") + 1);
}

std::string class_table(const Catalog& catalog) {
  std::string text =
      "\n## The standard classes\n\nEach also has its parent's attributes. `print(Chair.facts());` shows a class's "
      "words and relations too.\n\n| Class | Attributes | Usual width, height and depth | Made of | Offers |\n"
      "|---|---|---|---|---|\n";
  for (const ClassFacts& facts : catalog.all()) text += class_row(facts);
  return text;
}

}  // namespace

std::vector<ReferenceEntry> library_reference(Diagnostics& diagnostics) {
  Budget budget;
  Loader loader(disk_files(), budget);
  loader.load_whole_library(diagnostics);
  TypeTable types;
  const CheckInput input = loader.check_input();
  if (diagnostics.error_count() == 0) check(input, types, diagnostics);

  std::vector<ReferenceEntry> entries;
  for (const Builtin& builtin : input.registry->all()) {
    const bool is_setter = builtin.name().starts_with('.') && builtin.name().ends_with('=');
    if (builtin.name().starts_with('$') || builtin.name().starts_with('_') || is_setter) continue;
    if (!builtin.doc.empty())
      entries.push_back({std::string(builtin.topic),
                         {},
                         std::string(builtin.doc),
                         std::string(builtin.example),
                         std::string(builtin.example_output)});
    entries.back().signatures.push_back(builtin_signature(builtin, types, *input.registry));
  }
  for (const ParsedModule* module : input.modules) {
    // A file's first line is its topic: `# Lists: …`.
    const std::string& text = module->script.file->text();
    const std::string topic = text.empty() ? "" : text.substr(2, text.find_first_of(":.") - 2);
    for (const ast::Declaration& declaration : module->script.declared()) {
      if (!declaration.is_public || declaration.name.text.starts_with('_')) continue;
      // The table of classes lists those that need no explaining.
      if (declaration.doc.empty() && std::holds_alternative<ast::Class>(declaration.form)) continue;
      if (!declaration.doc.empty()) entries.push_back(declared_entry(topic, declaration));
      if (!module->is_prelude) entries.back().module = module->script.file->name();
      entries.back().signatures.push_back(declared_signature(declaration));
    }
  }
  std::map<std::string, std::size_t> ranks;
  for (const ReferenceEntry& entry : entries) ranks.emplace(entry.topic, ranks.size());
  std::ranges::stable_sort(entries, {}, [&](const ReferenceEntry& entry) { return ranks[entry.topic]; });
  return entries;
}

std::vector<ReferenceEntry> look_up(std::string_view name, Diagnostics& diagnostics) {
  std::vector<ReferenceEntry> found;
  std::vector<std::string> names;
  for (ReferenceEntry& entry : library_reference(diagnostics)) {
    for (const std::string& signature : entry.signatures) names.emplace_back(name_in(signature));
    if (entry.module == name || std::ranges::count(entry.signatures, name, name_in) > 0)
      found.push_back(std::move(entry));
  }
  const bool may_be_a_class = found.empty() || (name[0] >= 'A' && name[0] <= 'Z');
  if (may_be_a_class) {
    const Catalog& catalog = standard_catalog();
    for (const ClassFacts& facts : catalog.all())
      if (names.emplace_back(spelled(facts.saved_name)) == name) found.push_back(class_entry(facts));
  }
  if (!found.empty()) return found;
  const std::string hint = suggest(name, names);
  throw Error(fmt::format("there is no file `{}`, and the library has nothing of that name", name),
              hint.empty() ? "`pfl doc` writes the whole reference" : hint);
}

std::vector<ReferenceEntry> host_reference(const Registry& registry) {
  TypeTable types;
  std::vector<ReferenceEntry> entries;
  for (const Builtin& builtin : registry.all())
    if (builtin.state)
      entries.push_back({std::string(builtin.topic),
                         {builtin_signature(builtin, types, registry)},
                         std::string(builtin.doc),
                         std::string(builtin.example),
                         std::string(builtin.example_output)});
  return entries;
}

std::string as_tables(const std::vector<ReferenceEntry>& entries) {
  std::string text;
  for (std::string_view topic; const ReferenceEntry& entry : entries) {
    if (std::exchange(topic, entry.topic) != entry.topic)
      text += fmt::format("\n## {}\n\n| Name | What it is | Example |\n|---|---|---|\n", topic);
    std::string names;
    for (const std::string& signature : entry.signatures) names += (names.empty() ? "" : "<br>") + code_cell(signature);
    const std::string example =
        entry.example.empty() ? "" : code_cell(entry.example) + " → " + code_cell(entry.example_output);
    text += fmt::format("| {} | {} | {} |\n", names, entry.doc, example);
  }
  return text;
}

std::string as_markdown(const std::vector<ReferenceEntry>& entries) {
  const std::string text =
      "# The library\n\nEvery script can use this without an import, but for the topics whose examples start with one. "
      "`x.f(y)` is `f(x, y)`, and a property marked `var` can be assigned.\n`pfl doc` writes this page from the "
      "definitions, and the tests run each example.\n";
  return text + as_tables(entries) + class_table(standard_catalog());
}

}  // namespace pfl
