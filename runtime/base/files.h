// The one way to files, so that a host or a sandbox can stand in for the disk.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/limits.h"

namespace pfl {

using Path = std::filesystem::path;

/// With its dot, and in lower case.
std::string lower_extension(const Path& path);

/// A file to write, in pieces that the caller keeps alive, so that large buffers are not copied.
struct OutputFile {
  Path path;
  std::vector<std::string_view> pieces;
};

class Files {
 public:
  virtual ~Files() = default;

  /// The bytes of a regular file, with `read_padding` bytes of spare capacity. Throws an Error that names the file,
  /// also if it does not fit into the budget; nothing is charged.
  virtual std::string read(const Path& path, const Budget& budget) const = 0;
  virtual bool is_file(const Path& path) const = 0;
  /// The same path for all spellings of one file: absolute, with links followed. The file need not exist.
  virtual Path resolve(const Path& path) const = 0;
  /// Writes all of the files or, throwing an Error, none. They appear in order, so put the one that names the others
  /// last. Missing folders are made. A link is replaced, never written through.
  virtual void write(std::span<const OutputFile> files) = 0;

  /// SIMD parsers read a little past the end of their input.
  static constexpr std::size_t read_padding = 64;
};

Files& disk_files();

/// A base for files that differ from others in only a few things. The others must outlive it.
class ForwardingFiles : public Files {
 public:
  explicit ForwardingFiles(const Files& source = disk_files()) : source_(source) {}

  std::string read(const Path& path, const Budget& budget) const override { return source_.read(path, budget); }
  bool is_file(const Path& path) const override { return source_.is_file(path); }
  Path resolve(const Path& path) const override { return source_.resolve(path); }

 private:
  const Files& source_;
};

}  // namespace pfl
