#include "compiler/program/loader.h"

#include <algorithm>
#include <cctype>

#include "compiler/program/class_library.h"
#include "compiler/syntax/filter_call.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

/// From `age(years = 60)` or `age` to `age(scene, years = 60)`.
ast::NodePtr aim_at_scene(ast::NodePtr written, Diagnostics& diagnostics) {
  if (!give_target(written, "scene"))
    diagnostics.error(written->span, "expected the name of a filter, or a call of one",
                      "as in -f jitter, or -f 'jitter(angle = 8)'");
  return written;
}

/// Imports within imports, in a module.
constexpr std::size_t max_import_depth = 200;

bool has_library_extension(const Path& path) { return lower_extension(path) == ".pfl" || has_module_extension(path); }

/// As `--use std.adjectives` does.
bool names_a_module(const Path& path) { return path.string().starts_with("std.") && !has_library_extension(path); }

Path folder_of(const ast::Import& import) { return import.span.file ? import.span.file->folder() : Path(); }

/// `import town;`, `import "town@1.2";` and `--use town`, unless there is a file of that name.
bool asks_by_name(const ast::Import& import, const Files& files) {
  const std::string& target = import.target;
  if (!import.is_file) return is_module_name(target) && target != "std";
  const std::size_t at = target.find('@');
  return is_module_name(target.substr(0, at)) && (at != std::string::npos || !import.span.file) &&
         !has_library_extension(target) && !files.is_file(folder_of(import) / target);
}

/// Each before those that it imports. So the order is the same whether a library is source or a module.
void add_in_order(const ParsedModule* module, std::set<const ParsedModule*>& seen,
                  std::vector<const ParsedModule*>& all) {
  if (!module || module->script.file->kind() == SourceKind::Library || !seen.insert(module).second) return;
  all.push_back(module);
  for (const ParsedModule* imported : module->imports) add_in_order(imported, seen, all);
}

/// Whether the text has it only after a dot, and never calls it.
bool is_only_an_attribute(std::string_view text, std::string_view name) {
  const auto is_in_word = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (is_in_word(at - 1) || is_in_word(at + name.size())) continue;
    const std::size_t next = text.find_first_not_of(" \t\r\n", at + name.size());
    const bool may_be_called = next != std::string_view::npos && (text[next] == '(' || text[next] == '#');
    if (at == 0 || text[at - 1] != '.' || may_be_called) return false;
  }
  return true;
}

/// `wall.age` must not cost the parsing of the filter `age`, and of all that it imports.
bool needs_export(const ast::Script& script, const LibraryFile& file, std::string_view name) {
  if (!std::ranges::binary_search(script.mentioned_names, name, std::less())) return false;
  // Its calls are in texts of their own.
  if (script.file->kind() == SourceKind::CommandLine) return true;
  return !file.exports_filter(name) || !is_only_an_attribute(script.file->text(), name);
}

}  // namespace

SourceFile& Loader::add_source(std::string name, std::string_view text, SourceKind kind) {
  return sources_.emplace_back(std::move(name), text, kind);
}

bool has_scene_extension(const Path& path) {
  const std::string extension = lower_extension(path);
  return extension == ".glb" || extension == ".gltf" || extension == ".obj";
}

void check_is_no_scene(const Path& path) {
  if (has_scene_extension(path))
    throw Error(fmt::format("{} is a scene, not a script", path.string()),
                "give a scene to `pfl apply`, or to `pfl run SCRIPT -i`");
}

void Loader::load_script(const Path& path, const std::optional<std::string>& text, Diagnostics& diagnostics) {
  check_is_no_scene(path);
  const std::string bytes = text ? *text : files_.read(path, budget_);
  if (is_module(path, bytes))
    throw Error(fmt::format("{} is a module, not a script", path.string()),
                "import it, or give it to `pfl apply --use`; `pfl doc` lists what it holds");
  const SourceFile& file = add_source(path.string(), bytes, SourceKind::User);
  open_files_.emplace_back(files_.resolve(path), file.name());
  ast::Script script = parse_script(file, diagnostics);
  if (includes_tests) script.include_tests();
  load_main(std::move(script), diagnostics);
  load_needed_prelude(diagnostics);
}

void Loader::load_calls(std::span<const std::string> calls, std::span<const Path> uses, Diagnostics& diagnostics) {
  ast::Script script{.file = &add_source("-f", "", SourceKind::CommandLine)};
  for (const Path& path : uses) script.imports.push_back({.target = path.string(), .is_file = !names_a_module(path)});
  for (const std::string& call : calls) {
    LoneExpression one = parse_lone_expression(add_source("-f", call, SourceKind::CommandLine), diagnostics);
    std::ranges::move(one.mentioned_names, std::back_inserter(script.mentioned_names));
    if (one.node) script.statements.push_back(aim_at_scene(std::move(one.node), diagnostics));
  }
  std::ranges::sort(script.mentioned_names);
  load_main(std::move(script), diagnostics);
  load_needed_prelude(diagnostics);
}

void Loader::load_parsed(ast::Script script, const std::set<std::string>& library_modules, Diagnostics& diagnostics) {
  load_main(std::move(script), diagnostics);
  for (const LibraryFile& file : library_files())
    if (!file.holds_classes() && library_modules.contains(file.source_name())) load_library(file, diagnostics);
  load_needed_prelude(diagnostics);
}

void Loader::load_whole_library(Diagnostics& diagnostics) {
  has_whole_library_ = true;
  for (const LibraryFile& file : library_files())
    if (!file.holds_classes()) load_library(file, diagnostics);
  load_whole_class_module(diagnostics);
}

void Loader::load_whole_class_module(Diagnostics& diagnostics) {
  load_class_module(whole_class_module(), diagnostics);
  load_calls({}, {}, diagnostics);
}

void Loader::load_main(ast::Script script, Diagnostics& diagnostics) {
  main_ = &add_module(std::move(script), diagnostics);
  if (!named_imports_.empty()) load_named_modules(diagnostics);
}

ParsedModule& Loader::add_module(ast::Script script, Diagnostics& diagnostics) {
  drop_imports_of_tests(script);
  ParsedModule& module = modules_.emplace_back(ParsedModule{std::move(script)});
  for (std::size_t i = 0; i < module.script.imports.size(); ++i) {
    const ParsedModule* imported = nullptr;
    try {
      imported = follow_import(module, i, diagnostics);
    } catch (const Error& error) {
      budget_.poll();
      const Span& span = module.script.imports[i].span;
      const bool is_about_the_path = span.file && error.hint().empty();
      diagnostics.error(
          span, error.what(),
          is_about_the_path ? "the path of an import starts from the importing file's folder" : error.hint());
    }
    module.imports.push_back(imported);
  }
  return module;
}

const ParsedModule* Loader::follow_import(ParsedModule& importer, std::size_t index, Diagnostics& diagnostics) {
  const ast::Import& import = importer.script.imports[index];
  const SourceFile* file = import.span.file;
  const Package* package = file ? file->package : nullptr;
  if (asks_by_name(import, package ? *package : files_)) {
    Demand demand{Requirement::parse(import.target), file ? file->name() : "--use", folder_of(import), import.span};
    if (package)
      demand = {demand.requirement, built_.at(package).built->title(), built_.at(package).folder, import.span};
    named_imports_.push_back({&importer, index, demand});
    return chosen_ ? import_chosen(demand, diagnostics) : nullptr;
  }
  if (!import.is_file) return import_library(import, diagnostics);
  const Path target = import.target;
  Path path = folder_of(import) / target;
  if (!package && has_module_extension(target) && !target.has_parent_path() && !files_.is_file(path))
    path = search_.find_file(target).value_or(path);
  return import_file(package, path, import.span, diagnostics);
}

const ParsedModule* Loader::import_file(const Package* package, const Path& path, const Span& span,
                                        Diagnostics& diagnostics) {
  const Files& files = package ? *package : files_;
  budget_.poll();
  if (package && !package->is_file(path))
    throw Error(fmt::format("the module {} may not import {}", package->root().string(), path.string()),
                "a module imports only the files that are packed in it, and other modules by name");
  if (package && open_files_.size() > max_import_depth)
    throw Error(fmt::format("imports are nested more than {} deep", max_import_depth), "that is a module's limit");
  check_is_no_scene(path);
  const Path resolved = files.resolve(path);
  const auto open = std::ranges::find(open_files_, resolved, &decltype(open_files_)::value_type::first);
  if (open != open_files_.end()) {
    std::string chain;
    for (auto next = open + 1; next != open_files_.end(); ++next) chain += next->second + ", which imports ";
    diagnostics.error(span,
                      fmt::format("imports go round in a circle: {} imports {}{}", open->second, chain, open->second),
                      "move what both need into a file of its own");
    return nullptr;
  }
  const auto [known, is_new] = by_path_.try_emplace(resolved);
  if (!is_new) return known->second;
  std::string bytes = files.read(path, budget_);
  SharedModule built;
  if (is_module(path, bytes))
    built = std::make_shared<const BuiltModule>(std::exchange(bytes, {}), files, path, budget_);

  open_files_.emplace_back(resolved, path.string());
  const auto close = [](auto* list) { list->pop_back(); };
  const std::unique_ptr<decltype(open_files_), decltype(close)> closer(&open_files_);
  if (built) {
    if (!package) fixed_.emplace(built->manifest().name, built);
    return known->second =
               import_module({built, package ? built_.at(package).folder : path.parent_path()}, span, diagnostics);
  }
  SourceFile& file = add_source(path.string(), bytes, SourceKind::User);
  file.package = package;
  return known->second = &add_module(parse_script(file, diagnostics), diagnostics);
}

const ParsedModule* Loader::import_module(LoadedModule module, const Span& span, Diagnostics& diagnostics) {
  // Copies of one module are one module, wherever each lies.
  const auto same = std::ranges::find_if(built_, [&](const auto& other) {
    const BuiltModule& known = *other.second.built;
    return &known == module.built.get() ||
           (known.checksum() == module.built->checksum() && known.bytes() == module.built->bytes());
  });
  const SharedModule built = same == built_.end() ? module.built : same->second.built;
  built_.try_emplace(&built->package(), std::move(module));
  return import_file(&built->package(), built->main_path(), span, diagnostics);
}

const ParsedModule* Loader::import_chosen(const Demand& demand, Diagnostics& diagnostics) {
  const auto found = chosen_->find(demand.requirement.name);
  if (found != chosen_->end() && demand.requirement.allows(found->second->manifest().version))
    return import_module({found->second, found->second->path().parent_path()}, demand.span, diagnostics);
  diagnostics.error(demand.span, fmt::format("the manifest of {} does not list this import", demand.asker),
                    "build the module again from its source");
  return nullptr;
}

void Loader::load_named_modules(Diagnostics& diagnostics) {
  const std::deque<NamedImport> waiting = named_imports_;
  std::vector<Demand> demands;
  demands.reserve(waiting.size());
  for (const NamedImport& import : waiting) demands.push_back(import.demand);
  chosen_ = search_.choose(std::move(demands), fixed_, diagnostics);
  if (!chosen_) return;
  for (const auto& [importer, index, demand] : waiting) importer->imports[index] = import_chosen(demand, diagnostics);
}

const BuiltModule* Loader::module_of(const SourceFile& file) const {
  return file.package ? built_.at(file.package).built.get() : nullptr;
}

const Requirement* Loader::requirement_of(const ast::Import& import) const {
  for (const NamedImport& named : named_imports_)
    if (&named.importer->script.imports[named.index] == &import) return &named.demand.requirement;
  return nullptr;
}

const ParsedModule* Loader::import_library(const ast::Import& import, Diagnostics& diagnostics) {
  std::vector<std::string> names{"std.classes"};
  if (names[0] == import.target) {
    ClassSelection selection;
    selection.add_whole_module();
    return &load_class_module(selection.text(), diagnostics);
  }
  for (const LibraryFile& file : library_files()) {
    if (file.holds_classes()) continue;
    names.push_back(file.source_name());
    if (names.back() == import.target) return &load_library(file, diagnostics);
  }
  diagnostics.error(import.span, fmt::format("there is no module `{}`", import.target),
                    import.target.starts_with("std.")
                        ? "the library has " + list_in_words(names, "and")
                        : "a file is imported by its path in quotes, as in `import \"trees.pfl\";`");
  return nullptr;
}

const ParsedModule& Loader::load_library(const LibraryFile& file, Diagnostics& diagnostics) {
  const ParsedModule*& known = library_[file.path];
  if (known) return *known;
  ParsedModule& module = add_module(file.parsed(diagnostics), diagnostics);
  module.is_prelude = file.is_prelude();
  known = &module;
  return module;
}

const ParsedModule& Loader::load_class_module(std::string_view text, Diagnostics& diagnostics) {
  const ParsedModule*& known = library_["prelude/classes.pfl"];
  if (known) return *known;
  ParsedModule& module =
      add_module(parse_script(add_source("std.classes", text, SourceKind::Library), diagnostics), diagnostics);
  module.is_prelude = true;
  known = &module;
  return module;
}

void Loader::load_needed_prelude(Diagnostics& diagnostics) {
  // A file that is loaded here is searched in its turn, and loading moves the deque's iterators.
  for (std::size_t i = 0; i < modules_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    for (const LibraryFile& file : library_files()) {
      if (!file.is_prelude() || library_.contains(file.path)) continue;
      const auto is_needed = [&](std::string_view name) { return needs_export(modules_[i].script, file, name); };
      if (std::ranges::any_of(file.exported_names(), is_needed)) load_library(file, diagnostics);
    }
  }
  ClassSelection selection;
  for (const ParsedModule& module : modules_) selection.add_needs_of(module.script);
  load_class_module(selection.text(), diagnostics);
}

CheckInput Loader::check_input() const {
  CheckInput input{.registry = &standard_registry(), .checks_whole_library = has_whole_library_};
  // The library comes first and in a fixed order, so that no overload or class index depends on what loaded it.
  for (const auto& [path, module] : library_) input.modules.push_back(module);
  std::set<const ParsedModule*> seen;
  for (const ParsedModule* imported : main_->imports) add_in_order(imported, seen, input.modules);
  input.modules.push_back(main_);
  for (const LibraryFile& file : library_files()) {
    if (file.holds_classes()) continue;
    for (const std::string_view name : file.exported_names()) {
      if (file.is_prelude()) {
        input.prelude_names.emplace_back(name);
      } else {
        input.importable_names.emplace_back(name, file.module_name());
      }
    }
  }
  for (const std::string_view name : class_module_exports()) input.prelude_names.emplace_back(name);
  return input;
}

}  // namespace pfl
