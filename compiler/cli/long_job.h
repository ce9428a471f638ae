// What `tiles` and `batch` share: items that are made side by side, fail one by one, and are kept when they are done.
#pragma once

#include <chrono>
#include <set>

#include "compiler/cli/command.h"
#include "compiler/program/program.h"
#include "runtime/base/progress.h"

namespace pfl::cli {

/// The disk, which sums up the contents of all that is read from it.
class HashingFiles final : public ForwardingFiles {
 public:
  std::string read(const Path& path, const Budget& budget) const override;
  void write(std::span<const OutputFile> files) override { disk_files().write(files); }

  mutable std::atomic<std::uint64_t> sum = 0;
};

/// Of the sources, the seed and settings, the library and the version of PFL.
std::uint64_t fingerprint_of(std::uint64_t sources, const RunOptions& options);

struct ItemOutcome {
  /// For messages.
  std::string name;
  bool was_finished = false;
  std::string printed;
  Diagnostics diagnostics;
};

class LongJob {
 public:
  /// `noun` names one item, of which this process has `count`. Each may use `limits`.
  LongJob(std::string noun, std::int64_t count, const Limits& limits, const Session& session);

  /// It may throw an Error, which fails that item alone.
  using Maker = std::function<void(std::int64_t turn, const Limits& limits, ItemOutcome& outcome)>;
  /// Calls `make_item` for the turns from `first` up to `end`. What they print and say comes out in their order.
  void make(std::int64_t first, std::int64_t end, const Maker& make_item);
  /// Adds the counts to the console's JSON, and throws if an item has failed.
  void finish(bool is_joined) const;

 private:
  void tell(const ItemOutcome& outcome);
  void log_progress();

  std::string noun_;
  std::int64_t count_;
  Limits limits_;
  const Session& session_;
  Progress progress_;
  std::chrono::steady_clock::time_point last_logged_ = std::chrono::steady_clock::now();
  std::size_t made_ = 0, kept_ = 0, failed_ = 0;
  std::set<std::string> told_;
};

}  // namespace pfl::cli
