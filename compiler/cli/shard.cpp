#include "compiler/cli/shard.h"

#include <cstdlib>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl::cli {
namespace {

constexpr std::int64_t most_shards = 1'000'000;

bool is_valid(const Shard& shard) {
  return shard.number >= 0 && shard.number < shard.count && shard.count <= most_shards;
}

std::optional<std::int64_t> variable(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr) return std::nullopt;
  const std::optional<std::int64_t> number = parse_int(text);
  if (!number || *number < 0 || *number > INT32_MAX) fail("${} must be a count, but is `{}`", name, printable(text));
  return number;
}

Shard rank() {
  // A batch script has Slurm's numbers of tasks too, though it runs only once. Only a step of `srun` has this one.
  for (const auto& [number_name, count_name] : {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
                                                {"PMI_RANK", "PMI_SIZE"},
                                                {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}) {
    const auto number = variable(number_name);
    const auto count = variable(count_name);
    if (!number || !count) continue;
    if (!is_valid({*number, *count})) fail("${} is {}, but ${} is {}", number_name, *number, count_name, *count);
    return {*number, *count};
  }
  return {};
}

Shard array_task() {
  const auto id = variable("SLURM_ARRAY_TASK_ID");
  const auto count = variable("SLURM_ARRAY_TASK_COUNT");
  if (!id || !count) return {};
  const std::int64_t first = variable("SLURM_ARRAY_TASK_MIN").value_or(0);
  const std::int64_t step = std::max<std::int64_t>(variable("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
  const std::int64_t last = first + (*count - 1) * step;
  const Shard shard{(*id - first) / step, *count};
  if (!is_valid(shard) || variable("SLURM_ARRAY_TASK_MAX").value_or(last) != last)
    throw Error("the tasks of this Slurm array are not evenly numbered", "give each its share with --shard K/N");
  return shard;
}

Shard read_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  const auto number = parse_int(text.substr(0, slash));
  const auto count = slash == std::string::npos ? std::nullopt : parse_int(text.substr(slash + 1));
  if (!number || !count || !is_valid({*number, *count}))
    fail("K/N, with K from 0 to N - 1 and N up to {}, as 0/4", most_shards);
  return {*number, *count};
}

}  // namespace

void Sharing::declare(Options& options, std::string help_of_join) {
  options.add("--shard", "K/N", "Make only share K of N, counted from 0 (default: as Slurm or MPI says)",
              [this](const std::string& text) { given_ = read_shard(text); });
  options.add_flag("--join", std::move(help_of_join), only_joins_);
}

void Sharing::validate() const {
  if (only_joins_ && given_) throw Error("--join is for all shares, so it takes no --shard", "run it once, at the end");
}

Shard Sharing::share() const {
  if (only_joins_) return {};
  if (given_) return *given_;
  const Shard task = array_task();
  const Shard within = rank();
  return {task.number + within.number * task.count, task.count * within.count};
}

}  // namespace pfl::cli
