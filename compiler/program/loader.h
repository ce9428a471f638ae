// Reads and parses a script, all that it imports, and the parts of the library that those can need.
#pragma once

#include <deque>
#include <map>

#include "compiler/check/check.h"
#include "compiler/program/library.h"

namespace pfl {

/// Owns the text and the ASTs, which the checked program and its messages point into.
class Loader {
 public:
  Loader(const Files& files, const Budget& budget) : files_(files), budget_(budget) {}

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

 private:
  const SourceFile& add_source(std::string name, std::string_view text, SourceKind kind);
  ParsedModule& add_module(ast::Script script, Diagnostics& diagnostics);
  const ParsedModule* import_file(const Path& path, const Span& span, Diagnostics& diagnostics);
  const ParsedModule* import_library(const ast::Import& import, Diagnostics& diagnostics);
  const ParsedModule& load_library(const LibraryFile& file, Diagnostics& diagnostics);
  const ParsedModule& load_class_module(std::string_view text, Diagnostics& diagnostics);
  void load_needed_prelude(Diagnostics& diagnostics);

  const Files& files_;
  const Budget& budget_;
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
