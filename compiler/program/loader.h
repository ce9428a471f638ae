// Reads and parses a script, all that it imports, and the parts of the library that those can need.
#pragma once

#include <deque>
#include <map>

#include "compiler/check/check.h"
#include "compiler/module/options.h"
#include "compiler/module/search.h"
#include "compiler/program/library.h"

namespace pfl {

/// `.glb`, `.gltf` or `.obj`.
bool has_scene_extension(const Path& path);
/// Throws an Error if it has the name of one.
void check_is_no_scene(const Path& path);

/// Owns the text and the ASTs, which the checked program and its messages point into.
class Loader {
 public:
  Loader(const Files& files, Budget& budget, const ModuleOptions& options = {})
      : files_(files), budget_(budget), search_(files, options.search_path, budget) {}

  /// Call one of these. Without `text`, the file is read.
  void load_script(const Path& path, const std::optional<std::string>& text, Diagnostics& diagnostics);
  /// A script that imports `uses`, and makes each call with the scene as its first argument.
  void load_calls(std::span<const std::string> calls, std::span<const Path> uses, Diagnostics& diagnostics);
  /// A script whose text the caller keeps alive, and those modules of the library, as `std.noise`, that it may not
  /// name.
  void load_parsed(ast::Script script, const std::set<std::string>& library_modules, Diagnostics& diagnostics);
  /// An empty script, and every file of the library.
  void load_whole_library(Diagnostics& diagnostics);
  /// An empty script, and the standard classes with their facts.
  void load_whole_class_module(Diagnostics& diagnostics);

  /// Whether `load_script` calls `ast::Script::include_tests`.
  bool includes_tests = false;

  const ast::Script& main_script() const { return main_->script; }
  CheckInput check_input() const;
  /// What the main script imports, in order.
  const std::vector<const ParsedModule*>& main_imports() const { return main_->imports; }
  bool has_read(const Path& path) const { return by_path_.contains(files_.resolve(path)); }
  /// Null unless the file is packed in a module.
  const BuiltModule* module_of(const SourceFile& file) const;
  /// Null unless the import names a module on the search path.
  const Requirement* requirement_of(const ast::Import& import) const;

 private:
  /// An import by name. Those of the user's files wait until all are known, so that the versions can suit them all.
  struct NamedImport {
    ParsedModule* importer;
    std::size_t index;
    Demand demand;
  };
  struct LoadedModule {
    SharedModule built;
    /// Where the modules that it needs are looked for first.
    Path folder;
  };

  SourceFile& add_source(std::string name, std::string_view text, SourceKind kind);
  void load_main(ast::Script script, Diagnostics& diagnostics);
  ParsedModule& add_module(ast::Script script, Diagnostics& diagnostics);
  const ParsedModule* follow_import(ParsedModule& importer, std::size_t index, Diagnostics& diagnostics);
  /// With a package, the file is in that.
  const ParsedModule* import_file(const Package* package, const Path& path, const Span& span, Diagnostics& diagnostics);
  const ParsedModule* import_module(LoadedModule module, const Span& span, Diagnostics& diagnostics);
  const ParsedModule* import_chosen(const Demand& demand, Diagnostics& diagnostics);
  void load_named_modules(Diagnostics& diagnostics);
  const ParsedModule* import_library(const ast::Import& import, Diagnostics& diagnostics);
  const ParsedModule& load_library(const LibraryFile& file, Diagnostics& diagnostics);
  const ParsedModule& load_class_module(std::string_view text, Diagnostics& diagnostics);
  void load_needed_prelude(Diagnostics& diagnostics);

  const Files& files_;
  Budget& budget_;
  ModuleSearch search_;
  std::map<const Package*, LoadedModule> built_;
  std::deque<NamedImport> named_imports_;
  /// The modules that the user's files import by their paths, and then all that can be imported by name.
  ModuleChoice fixed_;
  std::optional<ModuleChoice> chosen_;
  std::deque<SourceFile> sources_;
  std::deque<ParsedModule> modules_;
  const ParsedModule* main_ = nullptr;
  std::map<Path, const ParsedModule*> by_path_;
  std::map<std::string_view, const ParsedModule*> library_;
  /// The files whose imports are being read, each as resolved and as spelt.
  std::vector<std::pair<Path, std::string>> open_files_;
  bool has_whole_library_ = false;
};

}  // namespace pfl
