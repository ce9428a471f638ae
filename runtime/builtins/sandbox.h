// Which file a path in a script names, and whether that script may read it. Every builtin that takes a path asks here.
#pragma once

#include "runtime/value/context.h"

namespace pfl {

/// A stretch of a path, as far as that is known before the run.
struct PathPart {
  enum class Kind : std::uint8_t {
    Written,
    /// The digits of an `int`.
    Number,
    /// What `--set` gives to the param whose name is `text`.
    Param,
    /// What a caller from outside the library passes.
    Argument,
    Unknown,
  };

  Kind kind = Kind::Unknown;
  std::string text;
  /// The file that it stands in. Null if it stands in none.
  const SourceFile* author = nullptr;
  /// Of a param.
  const Type* type = nullptr;
};
using PathShape = std::vector<PathPart>;

/// A path that was written wholly outside a module, and reaches one of its reads unchanged.
struct Handout {
  const Package* receiver;
  PathShape shape;
};

struct DataFile {
  const Files& files;
  Path path;
};

/// The host's files, with what modules may read of them. A Context that has other Files lets modules read none.
class Sandbox final : public Files {
 public:
  /// Any module may read the files and folders in `readable`.
  Sandbox(const Files& host, std::vector<Handout> handouts, std::vector<Path> readable);

  /// For one run. Each setting is the name of a param, and its value as text.
  Sandbox with_settings(std::span<const std::pair<std::string, std::string>> settings) const;
  std::optional<DataFile> find_granted(const Package& reader, const std::string& name) const;

  std::string read(const Path& path, const Budget& budget) const override { return host_.read(path, budget); }
  bool is_file(const Path& path) const override { return host_.is_file(path); }
  Path resolve(const Path& path) const override { return host_.resolve(path); }
  void write(std::span<const OutputFile> files) override;

 private:
  bool fits(std::span<const PathPart> shape, std::string_view name) const;
  bool is_readable(const Path& path) const;

  const Files& host_;
  std::shared_ptr<const std::vector<Handout>> handouts_;
  std::vector<Path> readable_;
  std::map<std::string, std::string> settings_;
};

/// With `/` for each `\`.
std::string portable_path(std::string_view name);

/// A file that a script names: beside that script, or else in the working folder. For a module, one that is packed in
/// it or handed to it; any other is an Error.
DataFile locate_data_file(const Context& context, const NativeCall& call, std::string_view name);
/// Throws an Error if the call stands in a module.
void check_may_write(const NativeCall& call, std::string_view name);

}  // namespace pfl
