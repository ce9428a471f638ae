// Which items of a long job one of several processes makes.
#pragma once

#include <cstdint>
#include <string>

namespace pfl::cli {

/// Takes each `count`th item, from its own number on.
struct Shard {
  std::int64_t number = 0, count = 1;

  std::int64_t share_of(std::int64_t items) const { return (items - number + count - 1) / count; }
  std::int64_t item(std::int64_t turn) const { return number + turn * count; }
};

/// From `K/N`. For a `Store`.
Shard read_shard(const std::string& text);
/// That of this task of a Slurm array, divided among the ranks of `srun` or `mpirun`. Without those, it is the whole.
Shard shard_from_launcher();

}  // namespace pfl::cli
