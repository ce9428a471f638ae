// Gathers the files of a library into a module, and reports each that it would lose.
#pragma once

#include <set>

#include "compiler/module/container.h"
#include "compiler/module/path_flow.h"
#include "runtime/base/diagnostic.h"

namespace pfl {

/// Every path here starts from the folder of the library's main file, so that no result depends on where that is.
class Packer {
 public:
  Packer(const Files& files, Path library_folder, Budget& budget, Diagnostics& diagnostics)
      : files_(files), folder_(std::move(library_folder)), budget_(budget), diagnostics_(diagnostics) {}

  /// Call these in order. `import` is the place that names the file.
  void add_source(const Path& path, const SourceFile& source, const Span& import);
  void add_module(const Path& path, const BuiltModule& module, const Span& import);
  /// A pattern from the `ModuleInfo` of a source.
  void add_listed(const ast::Name& pattern);
  /// See `find_exported_text`.
  void add_needs_of(std::span<const FileUse> uses, std::span<const PathShape> exported);

  /// In the order of their paths. They point into this.
  std::vector<PackedFile> files() const;

 private:
  struct Content {
    std::vector<std::string> paths;
    std::string bytes;
  };
  class ModelFiles;

  void add(const Path& path, const Path& resolved, const std::function<std::string()>& read);
  void add_asset(const Path& path, bool is_model, const Span& span);
  /// Whether there is such a file.
  bool add_if_present(const FileUse& use, const PathShape& shape);
  void add_written(const FileUse& use);
  void check_computed(const FileUse& use, const PathShape& shape);
  /// Where a file that this shape names is looked for, or nowhere if that is no concern of this library.
  std::vector<Path> folders_for(const FileUse& use, const PathShape& shape) const;
  bool is_packed(const Path& path) const { return resolved_paths_.contains(path.lexically_normal().string()); }

  const Files& files_;
  Path folder_;
  Budget& budget_;
  Diagnostics& diagnostics_;
  /// By resolved path, and the reverse.
  std::map<Path, Content> contents_;
  std::map<std::string, Path> resolved_paths_;
  std::map<const SourceFile*, Path> source_folders_;
  std::set<Path> loaded_models_;
  /// Of the files that `ModuleInfo` lists.
  std::set<std::string> listed_extensions_;
};

}  // namespace pfl
