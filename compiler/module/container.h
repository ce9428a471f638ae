// The bytes of a `.pflm` file. docs/modules.md defines the format, which every later release must go on reading.
#pragma once

#include <memory>

#include "compiler/module/version.h"
#include "runtime/io/package.h"

namespace pfl {

/// The one that is written.
constexpr std::uint32_t module_format = 1;

struct Manifest {
  std::string name;
  Version version;
  /// The path of the file whose exports are the module's.
  std::string main;
  /// What it, or a module that is packed in it, imports by name.
  std::vector<Requirement> requirements;
  std::vector<PackedFile> files;
};

std::string module_bytes(const Manifest& manifest);

bool has_module_extension(const Path& path);
/// By its name or its first bytes, so that a module is known when it is damaged or renamed.
bool is_module(const Path& path, std::string_view bytes);

class BuiltModule {
 public:
  /// `bytes` are the file at `path`. Throws an Error if it is no module, damaged or too new. The budget is charged for
  /// as long as this lives.
  BuiltModule(std::string bytes, const Files& files, const Path& path, Budget& budget);
  BuiltModule(const BuiltModule&) = delete;
  BuiltModule& operator=(const BuiltModule&) = delete;
  ~BuiltModule() { budget_.refund(bytes_.size()); }

  const std::string& bytes() const { return bytes_; }
  const Manifest& manifest() const { return manifest_; }
  const Package& package() const { return *package_; }
  const Path& path() const { return package_->root(); }
  Path main_path() const { return path() / manifest_.main; }
  std::uint32_t format() const;
  std::uint32_t checksum() const;
  /// The release of PFL.
  const Version& built_with() const { return built_with_; }
  /// As `town 1.2.0`.
  std::string title() const { return manifest_.name + ' ' + manifest_.version.text(); }

 private:
  std::string bytes_;
  Budget& budget_;
  Version built_with_;
  Manifest manifest_;
  std::optional<Package> package_;
};

using SharedModule = std::shared_ptr<const BuiltModule>;

SharedModule open_module(const Files& files, const Path& path, Budget& budget);

}  // namespace pfl
