// Which items of a long job one of several processes makes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/cli/command.h"

namespace pfl::cli {

/// Takes each `count`th item, from its own number on.
struct Shard {
  std::int64_t number = 0, count = 1;

  std::int64_t share_of(std::int64_t items) const { return (items - number + count - 1) / count; }
  std::int64_t item(std::int64_t turn) const { return number + turn * count; }
};

/// `--shard` and `--join`.
class Sharing {
 public:
  void declare(Options& options, std::string help_of_join);
  void validate() const;

  bool only_joins() const { return only_joins_; }
  /// Without either option, that of this task of a Slurm array, divided among the ranks of `srun` or `mpirun`. Without
  /// those, it is the whole.
  Shard share() const;

 private:
  std::optional<Shard> given_;
  bool only_joins_ = false;
};

}  // namespace pfl::cli
