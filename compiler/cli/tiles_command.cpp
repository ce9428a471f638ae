// `pfl tiles`: runs a script for each tile of a range, and each level of detail.
#include <algorithm>

#include "compiler/cli/long_job.h"
#include "compiler/cli/scene_job.h"
#include "compiler/cli/shard.h"
#include "runtime/base/text.h"
#include "runtime/io/tileset.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/recipe.h"

namespace pfl::cli {
namespace {

using Text = const std::string&;

constexpr std::int64_t farthest_tile = 1'000'000;
constexpr std::int64_t most_levels = 8;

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

/// Each level has a budget of its own, so nothing of it is left to count against the next.
void make_tile(const Program& program, RunOptions options, const TileFolder& folder, std::int64_t levels,
               const Limits& limits, const WorldTile& finest, ItemOutcome& outcome) {
  WorldTile tile = finest;
  options.tile = &tile;
  options.print = [&](std::string_view text) { outcome.printed += text; };
  Bounds bounds;
  Warnings warnings;
  folder.start(tile);
  const std::unique_ptr<StagedFiles> files = stage_files();
  for (; tile.level < levels; ++tile.level) {
    Budget budget(limits);
    Scene scene(budget);
    Recipe recipe;
    options.recipe = &recipe;
    if (!program.run(scene, options, outcome.diagnostics)) return;
    bounds.include(bounds_in_frame(scene, Scene::root, scene.world_transform(Scene::root)));
    save_scene(scene, *files, folder.content_path(tile), {.merging = Merging::Always, .recipe = &recipe}, warnings);
  }
  folder.finish(finest, bounds, *files);
  outcome.diagnostics.warn_of(warnings);
}

class TilesCommand final : public Command {
 public:
  TilesCommand() : Command("tiles", "Make a range of tiles of an endless world, as 3D Tiles") {}

  void declare(Options& options) override {
    options.add("script", "", "The .pfl file", [this](const Path& path) { script_ = path; }).is_required = true;
    options
        .add("--range", "X0,Z0,X1,Z1", "The first and the last tile", [this](Text text) { range_ = read_range(text); })
        .is_required = true;
    const auto set_folder = [this](Text text) { folder_ = folder_name(text); };
    options.add("-o,--output", "FOLDER", "Where to save them; finished tiles are kept", set_folder).is_required = true;
    sharing_.declare(options, "Make no tile, but check that all are there and write tileset.json");
    declare_tile_size(options, "The side of a tile (default 512)", settings_.size);
    options.add("--levels", "N", "How many levels of detail each tile has (default 3)",
                [this](Text text) { settings_.levels = whole_number(text, 1, most_levels); });
    options.add("--origin", "LON,LAT", "Where on the globe a viewer is to show the world",
                [this](Text text) { settings_.origin = read_degrees(text); });
    job_.declare_draws(options);
    job_.compiler.declare(options);
    declare_common(options);
  }

  void validate() override { sharing_.validate(); }

  void perform(const Session& session) override {
    const Source source = ScriptSource{script_};
    if (job_.compiler.dump) {
      job_.compiler.write_dump(source, session);
      return;
    }
    const Shard shard = sharing_.share();
    job_.compiler.options.files = &files_;
    const auto program = Program::compile(source, job_.compiler.options, session.budget, session.diagnostics);
    if (!program) return;
    settings_.fingerprint = fingerprint_of(files_.sum, job_.run);
    const TileFolder folder(folder_, settings_);
    LongJob job("tile", shard.share_of(range_.count()), limits, session);
    if (!sharing_.only_joins()) make_share(*program, folder, shard, job);

    // Whichever share ends last finds them all. Two that end together write the same bytes.
    const std::optional<WorldTile> missing = first_missing(folder, session.budget);
    if (!missing && shard.count == 1) folder.tidy();
    if (!missing) folder.join(range_, session.budget);
    job.finish(!missing);
    if (missing && sharing_.only_joins())
      throw Error(fmt::format("the tile {},{} is not finished, or is of another script, seed or settings", missing->x,
                              missing->z),
                  "without --join, the same command makes what is missing");
  }

 private:
  void make_share(const Program& program, const TileFolder& folder, const Shard& shard, LongJob& job) const {
    job.make(0, shard.share_of(range_.count()), [&](std::int64_t turn, const Limits& each, ItemOutcome& outcome) {
      const WorldTile tile = folder.tile_at(range_, shard.item(turn));
      outcome.name = fmt::format("{},{}", tile.x, tile.z);
      outcome.was_finished = folder.finished(tile).has_value();
      if (!outcome.was_finished) make_tile(program, job_.run, folder, settings_.levels, each, tile, outcome);
    });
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
  Sharing sharing_;
};

}  // namespace

std::unique_ptr<Command> make_tiles_command() { return std::make_unique<TilesCommand>(); }

}  // namespace pfl::cli
