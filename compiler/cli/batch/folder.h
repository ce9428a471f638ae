// The folder of a batch. Processes agree through its files alone: an item's record is written last, and holds a hash of
// what made it.
#pragma once

#include "compiler/cli/batch/items.h"
#include "runtime/io/json_tree.h"

namespace pfl::cli {

constexpr int batch_format_version = 1;

class BatchFolder {
 public:
  explicit BatchFolder(Path path) : path_(std::move(path)) {}

  const Path& path() const { return path_; }
  static std::string record_name(const Item& item) { return item.name + ".json"; }

  /// The record of an item that has failed, or whose files are all there. Nothing if it is of another stamp.
  std::optional<Json> record(const Item& item, std::uint64_t stamp) const;
  static bool is_success(const Json& record) { return record["ok"] == true; }

  /// Removes what an earlier run has made for the item, unless another process has made it anew meanwhile.
  void clear(const Item& item, std::uint64_t stamp) const;
  /// Adds the stamp and the sizes of the files, which are in place, and writes it.
  void write_record(const Item& item, std::uint64_t stamp, Json record, std::span<const Path> files) const;
  /// Removes what a process that was killed has left half written. None of another machine may be at work.
  void tidy() const;

 private:
  std::optional<Json> read_record(const Item& item) const;

  Path path_;
};

}  // namespace pfl::cli
