// Files as an editor has them: what is not saved yet stands in for what is on the disk.
#pragma once

#include <map>
#include <set>

#include "runtime/base/files.h"

namespace pfl::assist {

class Buffers final : public Files {
 public:
  explicit Buffers(const Files& behind) : behind_(behind) {}

  void set(const Path& path, std::string text) { texts_[resolve(path)] = std::move(text); }
  void erase(const Path& path) { texts_.erase(resolve(path)); }
  /// The files that were asked for since the last call, found or not, as resolved.
  std::set<Path> take_wanted() { return std::exchange(wanted_, {}); }

  std::string read(const Path& path, const Budget& budget) const override;
  bool is_file(const Path& path) const override;
  Path resolve(const Path& path) const override { return behind_.resolve(path); }
  void write(std::span<const OutputFile> files) override;

 private:
  const Files& behind_;
  std::map<Path, std::string> texts_;
  mutable std::set<Path> wanted_;
};

}  // namespace pfl::assist
