#include "compiler/cli/long_job.h"

#include <algorithm>
#include <cstdio>

#include "compiler/program/library.h"
#include "runtime/base/hash.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"
#include "runtime/io/recipe_json.h"
#include "runtime/value/context.h"

namespace pfl::cli {

std::string HashingFiles::read(const Path& path, const Budget& budget) const {
  std::string bytes = disk_files().read(path, budget);
  sum += hash_text(bytes);
  return bytes;
}

std::uint64_t fingerprint_of(std::uint64_t sources, const RunOptions& options) {
  static const std::uint64_t of_program = [] {
    std::uint64_t hash = hash_text(pfl_version());
    for (const LibraryFile& file : library_files()) hash = hash_combine(hash, hash_text(file.text));
    return hash;
  }();
  std::uint64_t hash = hash_combine(hash_combine(of_program, sources), options.seed);
  for (const auto& [name, value] : options.settings)
    hash = hash_combine(hash_combine(hash, hash_text(name)), hash_text(value));
  return hash;
}

LongJob::LongJob(std::string noun, std::int64_t count, const Limits& limits, const Session& session)
    : noun_(std::move(noun)),
      count_(count),
      limits_(limits),
      session_(session),
      progress_(session.budget, "making " + counted(static_cast<std::size_t>(count), noun_),
                static_cast<std::size_t>(count)) {}

void LongJob::make(std::int64_t first, std::int64_t end, const Maker& make_item) {
  const unsigned threads = thread_count(limits_);
  Limits each = limits_;
  each.threads = static_cast<unsigned>(std::max<std::int64_t>(threads / std::max<std::int64_t>(end - first, 1), 1));
  // In rounds, so that few outcomes wait to be told.
  const std::int64_t round = std::int64_t{32} * threads;
  for (; first < end; first += round) {
    std::vector<ItemOutcome> outcomes(static_cast<std::size_t>(std::min(round, end - first)));
    parallel_for(session_.budget, outcomes.size(), [&](std::size_t i) {
      try {
        make_item(first + static_cast<std::int64_t>(i), each, outcomes[i]);
      } catch (const std::exception&) {
        outcomes[i].diagnostics.error({}, as_error(std::current_exception()));
      }
      progress_.advance();
    });
    for (const ItemOutcome& outcome : outcomes) tell(outcome);
    log_progress();
  }
}

void LongJob::tell(const ItemOutcome& outcome) {
  // A fault of the script would otherwise be told once for each item.
  constexpr std::size_t most_messages = 20;
  ++(outcome.was_finished ? kept_ : outcome.diagnostics.error_count() > 0 ? failed_ : made_);
  session_.console.print(outcome.printed);
  for (Diagnostic message : outcome.diagnostics.in_reading_order()) {
    if (told_.size() >= most_messages && (message.severity != Severity::Error || failed_ > 1)) break;
    if (!told_.insert(message.message).second) continue;
    message.notes.push_back({fmt::format("in the {} {}", noun_, outcome.name)});
    session_.diagnostics.add(std::move(message));
  }
}

void LongJob::log_progress() {
  constexpr std::chrono::seconds pause(10);
  const auto now = std::chrono::steady_clock::now();
  if (ProgressLine::has_terminal() || session_.console.is_json() || now - last_logged_ < pause) return;
  last_logged_ = now;
  std::fprintf(stderr, "pfl: %zu of %s\n", made_ + kept_ + failed_,
               counted(static_cast<std::size_t>(count_), noun_).c_str());
}

void LongJob::finish(bool is_joined) const {
  session_.console.report(noun_ + "s", fmt::format(R"({{"made": {}, "kept": {}, "failed": {}, "joined": {}}})", made_,
                                                   kept_, failed_, is_joined));
  if (failed_ > 0)
    throw Error(fmt::format("{} of {} failed", failed_, counted(made_ + kept_ + failed_, noun_)),
                "the finished ones are kept, and the same command makes the rest");
}

}  // namespace pfl::cli
