// `pfl tiles`: runs a script for each tile of a range, and each level of detail.
#include <algorithm>
#include <set>

#include "compiler/cli/scene_job.h"
#include "compiler/cli/shard.h"
#include "compiler/program/library.h"
#include "runtime/base/hash.h"
#include "runtime/base/parallel.h"
#include "runtime/base/progress.h"
#include "runtime/base/text.h"
#include "runtime/io/tileset.h"
#include "runtime/scene/measures.h"

namespace pfl::cli {
namespace {

using Text = const std::string&;

constexpr std::int64_t farthest_tile = 1'000'000;
constexpr std::int64_t most_levels = 8;
/// A fault of the script would otherwise be told once for each tile.
constexpr std::size_t most_messages = 20;

TileRange read_range(Text text) {
  const auto ends = read_numbers(text, ',', 4);
  const auto is_tile = [](double end) { return std::abs(end) <= farthest_tile && end == std::floor(end); };
  if (!ends || !std::ranges::all_of(*ends, is_tile) || (*ends)[0] > (*ends)[2] || (*ends)[1] > (*ends)[3])
    fail("the first and the last tile, as -2,-2,1,1, within {} of 0", farthest_tile);
  const auto end = [&](std::size_t i) { return static_cast<std::int64_t>((*ends)[i]); };
  return {end(0), end(1), end(2), end(3)};
}

Vec2 read_degrees(Text text) {
  const auto numbers = read_numbers(text, ',', 2);
  if (!numbers || std::abs((*numbers)[0]) > 180 || std::abs((*numbers)[1]) > 90)
    fail("a longitude and a latitude, as 24.94,60.17");
  return {(*numbers)[0], (*numbers)[1]};
}

/// The disk, which sums up the contents of all that is read from it.
class HashingFiles final : public Files {
 public:
  std::string read(const Path& path, const Budget& budget) const override {
    std::string bytes = disk_files().read(path, budget);
    sum += hash_text(bytes);
    return bytes;
  }
  bool is_file(const Path& path) const override { return disk_files().is_file(path); }
  Path resolve(const Path& path) const override { return disk_files().resolve(path); }
  void write(std::span<const OutputFile> files) override { disk_files().write(files); }

  mutable std::atomic<std::uint64_t> sum = 0;
};

std::uint64_t fingerprint_of(std::uint64_t sources, const RunOptions& options) {
  std::uint64_t hash = hash_combine(sources, options.seed);
  for (const auto& [name, value] : options.settings)
    hash = hash_combine(hash_combine(hash, hash_text(name)), hash_text(value));
  for (const LibraryFile& file : library_files()) hash = hash_combine(hash, hash_text(file.text));
  return hash;
}

struct TileOutcome {
  WorldTile tile;
  bool was_finished = false;
  std::string printed;
  Diagnostics diagnostics;
};

/// Each level has a budget of its own, so nothing of it is left to count against the next.
void make_tile(const Program& program, RunOptions options, const TileFolder& folder, std::int64_t levels,
               const Limits& limits, TileOutcome& outcome) {
  WorldTile tile = outcome.tile;
  options.tile = &tile;
  options.print = [&](std::string_view text) { outcome.printed += text; };
  Bounds bounds;
  Warnings warnings;
  folder.start(tile);
  const std::unique_ptr<StagedFiles> files = stage_files();
  for (; tile.level < levels; ++tile.level) {
    Budget budget(limits);
    Scene scene(budget);
    if (!program.run(scene, options, outcome.diagnostics)) return;
    bounds.include(bounds_in_frame(scene, Scene::root, scene.world_transform(Scene::root)));
    save_scene(scene, *files, folder.content_path(tile), {.merging = Merging::Always}, warnings);
  }
  folder.finish(outcome.tile, bounds, *files);
  for (const std::string& warning : warnings) outcome.diagnostics.warning({}, warning);
}

class TilesCommand final : public Command {
 public:
  TilesCommand() : Command("tiles", "Make a range of tiles of an endless world, as 3D Tiles") {}

  void declare(Options& options) override {
    options.add("script", "", "The .pfl file", [this](const Path& path) { script_ = path; }).is_required = true;
    options
        .add("--range", "X0,Z0,X1,Z1", "The first and the last tile", [this](Text text) { range_ = read_range(text); })
        .is_required = true;
    const auto set_folder = [this](const Path& path) {
      if (path.empty()) fail("the name of a folder");
      folder_ = path;
    };
    options.add("-o,--output", "FOLDER", "Where to save them; finished tiles are kept", set_folder).is_required = true;
    options.add("--shard", "K/N", "Make only share K of N, counted from 0 (default: as Slurm or MPI says)",
                [this](Text text) { shard_ = read_shard(text); });
    options.add_flag("--join", "Make no tile, but check that all are there and write tileset.json", only_joins_);
    options.add("--tile-size", "METRES", "The side of a tile (default 512)", [this](Text text) {
      settings_.size = positive_number(text);
      if (settings_.size < 1 || settings_.size > 1e6) fail("a length from 1 to 1000000");
    });
    options.add("--levels", "N", "How many levels of detail each tile has (default 3)",
                [this](Text text) { settings_.levels = whole_number(text, 1, most_levels); });
    options.add("--origin", "LON,LAT", "Where on the globe a viewer is to show the world",
                [this](Text text) { settings_.origin = read_degrees(text); });
    job_.declare_draws(options);
    job_.compiler.declare(options);
    declare_common(options);
  }

  void validate() override {
    if (only_joins_ && shard_)
      throw Error("--join is for all shares, so it takes no --shard", "run it once, at the end");
  }

  void perform(const Session& session) override {
    const Source source = ScriptSource{script_};
    if (job_.compiler.dump) {
      job_.compiler.write_dump(source, session);
      return;
    }
    const Shard shard = only_joins_ ? Shard() : shard_ ? *shard_ : shard_from_launcher();
    job_.compiler.options.files = &files_;
    const auto program = Program::compile(source, job_.compiler.options, session.budget, session.diagnostics);
    if (!program) return;
    settings_.fingerprint = fingerprint_of(files_.sum, job_.run);
    const TileFolder folder(folder_, settings_);
    if (!only_joins_) make_share(*program, folder, shard, session);

    // Whichever share ends last finds them all. Two that end together write the same bytes.
    const std::optional<WorldTile> missing = first_missing(folder, session.budget);
    if (!missing && shard.count == 1) folder.tidy();
    if (!missing) folder.join(range_, session.budget);
    session.console.report("tiles", fmt::format(R"({{"made": {}, "kept": {}, "failed": {}, "joined": {}}})", made_,
                                                kept_, failed_, !missing));
    if (failed_ > 0)
      throw Error(fmt::format("{} of {} failed", failed_, counted(made_ + kept_ + failed_, "tile")),
                  "the finished ones are kept, and the same command makes the rest");
    if (missing && only_joins_)
      throw Error(fmt::format("the tile {},{} is not finished, or is of another script, seed or settings", missing->x,
                              missing->z),
                  "without --join, the same command makes what is missing");
  }

 private:
  /// In rounds, whose messages come out in the order of their tiles.
  void make_share(const Program& program, const TileFolder& folder, const Shard& shard, const Session& session) {
    const std::int64_t share = shard.share_of(range_.count());
    const unsigned threads = thread_count(limits);
    Limits each = limits;
    each.threads = static_cast<unsigned>(std::max<std::int64_t>(threads / std::max<std::int64_t>(share, 1), 1));
    Progress progress(session.budget, "making tiles", static_cast<std::size_t>(share));
    const std::int64_t round = std::int64_t{32} * threads;
    for (std::int64_t first = 0; first < share; first += round) {
      std::vector<TileOutcome> outcomes(static_cast<std::size_t>(std::min(round, share - first)));
      parallel_for(session.budget, outcomes.size(), [&](std::size_t i) {
        TileOutcome& outcome = outcomes[i];
        outcome.tile = folder.tile_at(range_, shard.item(first + static_cast<std::int64_t>(i)));
        outcome.was_finished = folder.finished(outcome.tile).has_value();
        try {
          if (!outcome.was_finished) make_tile(program, job_.run, folder, settings_.levels, each, outcome);
        } catch (const Error& error) {
          outcome.diagnostics.error({}, error);
        }
        progress.advance();
      });
      for (const TileOutcome& outcome : outcomes) tell(outcome, session);
    }
  }

  void tell(const TileOutcome& outcome, const Session& session) {
    ++(outcome.was_finished ? kept_ : outcome.diagnostics.error_count() > 0 ? failed_ : made_);
    session.console.print(outcome.printed);
    for (Diagnostic message : outcome.diagnostics.in_reading_order()) {
      if (told_.size() >= most_messages && (message.severity != Severity::Error || failed_ > 1)) break;
      if (!told_.insert(message.message).second) continue;
      message.notes.push_back({fmt::format("in the tile {},{}", outcome.tile.x, outcome.tile.z)});
      Diagnostics& all = session.diagnostics;
      (message.severity == Severity::Error ? all.error({}, "") : all.warning({}, "")) = message;
    }
  }

  std::optional<WorldTile> first_missing(const TileFolder& folder, const Budget& budget) const {
    // From the end, where a share that is still at work has its gaps.
    for (std::int64_t index = range_.count(); index-- > 0;) {
      budget.poll();
      if (const WorldTile tile = folder.tile_at(range_, index); !folder.finished(tile)) return tile;
    }
    return std::nullopt;
  }

  SceneJob job_;
  HashingFiles files_;
  Path script_, folder_;
  TileRange range_;
  TileSettings settings_;
  std::optional<Shard> shard_;
  bool only_joins_ = false;
  std::size_t made_ = 0, kept_ = 0, failed_ = 0;
  std::set<std::string> told_;
};

}  // namespace

std::unique_ptr<Command> make_tiles_command() { return std::make_unique<TilesCommand>(); }

}  // namespace pfl::cli
