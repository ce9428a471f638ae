// The disk, which remembers how each file was when it was first asked about.
#pragma once

#include <map>
#include <mutex>

#include "runtime/base/file_stamp.h"

namespace pfl::viewer {

class WatchedFiles final : public Files {
 public:
  std::string read(const Path& path, const Budget& budget) const override {
    note(path);
    return disk_files().read(path, budget);
  }
  bool is_file(const Path& path) const override {
    note(path);
    return disk_files().is_file(path);
  }
  Path resolve(const Path& path) const override { return disk_files().resolve(path); }
  void write(std::span<const OutputFile> files) override { disk_files().write(files); }

  /// True once for each change, when the files are as they were at the last call: an editor may save in several steps.
  bool have_changed() {
    const std::lock_guard lock(mutex_);
    std::map<Path, Stamp> changed;
    for (const auto& [path, known] : stamps_)
      if (const Stamp now = stamp_of(path); now != known) changed.emplace(path, now);
    if (std::exchange(unsettled_, changed) != changed || changed.empty()) return false;
    for (const auto& [path, now] : changed) stamps_[path] = now;
    return true;
  }

 private:
  void note(const Path& path) const {
    const std::lock_guard lock(mutex_);
    stamps_.try_emplace(path, stamp_of(path));
  }

  mutable std::mutex mutex_;
  mutable std::map<Path, Stamp> stamps_;
  std::map<Path, Stamp> unsettled_;
};

}  // namespace pfl::viewer
