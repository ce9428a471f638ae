// The files in a built module, as a folder that can only be read and that no path leads out of.
#pragma once

#include <map>

#include "runtime/base/files.h"

namespace pfl {

struct PackedFile {
  /// From the folder of the library's main file, in normal form, so they may start with `..`. A file has several if the
  /// library reaches it in several ways.
  std::vector<std::string> paths;
  std::string_view bytes;
};

class Package final : public Files {
 public:
  /// The module's file, as spelt and as resolved, stands for the folder. The files must outlive this.
  Package(Path root, Path resolved_root, std::span<const PackedFile> files);

  const Path& root() const { return root_; }
  /// Of the files and folders directly in a folder.
  std::vector<std::string> names_in(const Path& folder) const;

  std::string read(const Path& path, const Budget& budget) const override;
  bool is_file(const Path& path) const override { return find(path) != nullptr; }
  Path resolve(const Path& path) const override;
  void write(std::span<const OutputFile> files) override;

 private:
  const PackedFile* find(const Path& path) const;
  /// Empty for a path that does not start at the root.
  std::string inner_path(const Path& path) const;

  Path root_, resolved_root_;
  std::map<std::string_view, const PackedFile*> by_path_;
};

}  // namespace pfl
