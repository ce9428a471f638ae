// `pfl batch`: runs a script for many seeds, rows of parameters and inputs.
#include <algorithm>

#include "compiler/cli/batch/item_maker.h"
#include "compiler/cli/batch/summaries.h"
#include "compiler/cli/shard.h"
#include "compiler/cli/shared_options.h"
#include "compiler/program/loader.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "runtime/value/context.h"

namespace pfl::cli {
namespace {

using Text = const std::string&;

/// The scenes in a folder, by name, or else the path itself.
std::vector<Path> scenes_in(const Path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) return {path};
  std::vector<Path> found;
  for (const auto& entry : std::filesystem::directory_iterator(path, ignored)) {
    const bool is_scene = has_scene_extension(entry.path()) || lower_extension(entry.path()) == ".geojson";
    if (is_scene && !entry.path().filename().native().starts_with('.')) found.push_back(entry.path());
  }
  if (found.empty()) fail("{} holds no .glb, .gltf, .obj or .geojson file", path.string());
  std::ranges::sort(found);
  return found;
}

/// One input, loaded.
struct Input {
  Input(const Path* path, const LoadOptions& loading, const Limits& limits) : budget(limits), start{Scene(budget)} {
    HashingFiles files;
    Warnings warnings;
    try {
      if (path) start.scene = load_scene(files, *path, budget, loading, warnings);
    } catch (const std::exception&) {
      diagnostics.error({}, as_error(std::current_exception()));
    }
    diagnostics.warn_of(warnings);
    hash = files.sum;
  }

  Budget budget;
  Start start;
  std::uint64_t hash;
  Diagnostics diagnostics;
};

class BatchCommand final : public Command {
 public:
  BatchCommand() : Command("batch", "Run a script for many seeds, rows of parameters and inputs") {
    options_.picture.settings.size = {512, 512};
    options_.picture.settings.is_fast = true;
  }

  void declare(Options& options) override {
    options.add("script", "", "The .pfl file", [this](const Path& path) { script_ = path; }).is_required = true;
    const auto add_input = [this](const Path& path) { inputs_.push_back(path); };
    options.add("inputs", "", "More of the same as -i: .glb, .gltf, .obj or .geojson", add_input).may_repeat = true;
    options
        .add("-i,--input", "FILE",
             "A scene to start from, or a folder of them: .glb, .gltf, .obj or .geojson; may be repeated", add_input)
        .may_repeat = true;
    const auto set_folder = [this](Text text) { folder_ = folder_name(text); };
    options.add("-o,--output", "FOLDER", "Where to save the items; finished ones are kept", set_folder).is_required =
        true;
    options.add("--seeds", "LIST", "Seeds and ranges of them, as 1..=100 (default 0)",
                [this](Text text) { seeds_ = read_seeds(text); });
    options.add("--seed", "N", "Only that seed",
                [this](Text text) { seeds_ = read_seeds(std::to_string(whole_number(text, INT64_MIN, INT64_MAX))); });
    options.add("--table", "FILE", "A column for each param, and a row for each item: .csv or .tsv",
                [this](const Path& path) { table_ = path; });
    sharing_.declare(options, "Make no item, but check that all are there and write the manifest");
    options.add_flag("--render", "Add a picture of each item, with its depth, masks, boxes and camera",
                     options_.renders);
    options.add_flag("--coco", "Also write coco.json; implies --render", writes_coco_);
    options.add_flag("--contact-sheet", "Also write contact_sheet.png; implies --render", writes_sheet_);
    declare_what_shapes_items(options);
    declare_engine(options, compiling_.engine);
    declare_modules(options, compiling_.modules);
    declare_common(options);
  }

  void validate() override {
    sharing_.validate();
    options_.renders = options_.renders || writes_coco_ || writes_sheet_;
    if (!options_.renders && !options_.picture.given.empty())
      throw Error(fmt::format("{} is for pictures, and none are made", options_.picture.given[0]), "add --render");
    check_picture_options(options_.picture, options_.renders);
    if (options_.renders) options_.run.insight = Insight::Classes;
    // The time limit is for each item.
    item_limits_ = limits;
    limits.max_seconds.reset();
  }

  void perform(const Session& session) override {
    HashingFiles sources;
    compiling_.files = &sources;
    const auto program = Program::compile(ScriptSource{script_}, compiling_, session.budget, session.diagnostics);
    if (!program) return;
    if (options_.run.guidance.map) sources.read(*options_.run.guidance.map, session.budget);
    sources_hash_ = hash_combine(sources.sum + options_hash_, options_.renders);

    std::vector<std::string> warnings;
    const Items items(all_inputs(),
                      table_ ? read_parameter_table(*table_, program->parameters(), session.budget, warnings)
                             : std::vector<ParameterRow>(),
                      seeds_);
    session.diagnostics.warn_of(warnings);
    const Catalog catalog = options_.renders ? program->catalog() : Catalog();
    const BatchFolder folder(folder_);
    const ItemMaker maker{*program, catalog, options_, folder};
    const Shard shard = sharing_.share();
    LongJob job("item", shard.share_of(items.count()), item_limits_, session);
    for (std::int64_t first = 0; first < items.count(); first += items.for_each_input()) {
      Input input(items[first].input, loading_, limits);
      input_hashes_.push_back(input.hash);
      if (!sharing_.only_joins()) make_share(items, first, input, maker, shard, job);
    }

    // Whichever share ends last finds them all. Two that end together write the same bytes.
    const std::optional<std::string> missing = first_missing(items, maker, session.budget);
    if (!missing && shard.count == 1) folder.tidy();
    const std::size_t failed = missing ? 0 : sum_up(items, maker, session.budget);
    for (const auto& [file, is_written] : {std::pair("coco.json", writes_coco_), {"contact_sheet.png", writes_sheet_}})
      if (!is_written && disk_files().is_file(folder_ / file))
        session.diagnostics.warning(
            {}, fmt::format("{} is of an earlier run, and may no longer fit the items", (folder_ / file).string()),
            "--coco and --contact-sheet write them anew");
    job.finish(!missing);
    if (!sharing_.only_joins()) return;
    if (missing)
      throw Error(fmt::format("the item {} is not finished, or is of another script, input or settings", *missing),
                  "without --join, the same command makes what is missing");
    if (failed > 0) throw Error(counted(failed, "item") + " failed", "manifest.csv has the errors");
  }

 private:
  /// An item that was made with other values of these is made again.
  void declare_what_shapes_items(Options& options) {
    Options own;
    own.add("--format", "glb|gltf|obj|none", "How scenes are saved (default glb)", [this](Text text) {
      one_of(text, {"glb", "gltf", "obj", "none"});
      options_.extension = text == "none" ? "" : "." + text;
    });
    declare_settings(own, options_.run);
    declare_guidance(own, options_.run.guidance, loading_);
    declare_reach(own, options_.run);
    declare_saving(own, options_.saving);
    add_picture_options(own, options_.picture);
    for (Option option : own.all()) {
      if (option.names == "--pass" || option.names == "--time") continue;
      if (option.names == "--size") option.help = "In pixels (default 512x512)";
      if (option.names == "--quality") option.help = "Best has finer light, in four times the time (default: fast)";
      option.store = [this, name = option.names, store = option.store](Text text) {
        store(text);
        options_hash_ += hash_combine(hash_text(name), hash_text(text));
      };
      options.add({}, {}, {}, {}) = std::move(option);
    }
  }

  std::vector<Path> all_inputs() const {
    std::vector<Path> all;
    for (const Path& path : inputs_) std::ranges::move(scenes_in(path), std::back_inserter(all));
    for (const Path& path : all)
      if (disk_files().resolve(path).parent_path() / "" == disk_files().resolve(folder_) / "")
        throw Error(fmt::format("the input {} is in the folder for the items", path.string()),
                    "give -o a folder of its own");
    return all;
  }

  std::uint64_t stamp_of(const Items& items, std::int64_t index, const ItemMaker& maker) const {
    const std::uint64_t input = input_hashes_[static_cast<std::size_t>(index / items.for_each_input())];
    return fingerprint_of(hash_combine(sources_hash_, input), maker.run_options(items[index]));
  }

  void make_share(const Items& items, std::int64_t first, Input& input, const ItemMaker& maker, const Shard& shard,
                  LongJob& job) const {
    const auto is_finished = [&](std::int64_t index) {
      const std::optional<Json> record = maker.folder.record(items[index], stamp_of(items, index, maker));
      return record && BatchFolder::is_success(*record);
    };
    const std::int64_t first_turn = shard.share_of(first);
    const std::int64_t end_turn = shard.share_of(first + items.for_each_input());
    std::int64_t first_open = first_turn;
    while (first_open < end_turn && is_finished(shard.item(first_open))) ++first_open;
    if (first_open < end_turn && input.diagnostics.error_count() == 0)
      maker.program.understand(input.start.scene, options_.run, input.diagnostics, input.start.understanding);

    job.make(first_turn, end_turn, [&](std::int64_t turn, const Limits& each, ItemOutcome& outcome) {
      const std::int64_t index = shard.item(turn);
      const Item item = items[index];
      outcome.name = item.name;
      outcome.was_finished = turn < first_open || is_finished(index);
      if (outcome.was_finished) return;
      outcome.diagnostics = input.diagnostics;
      const std::uint64_t stamp = stamp_of(items, index, maker);
      input.diagnostics.error_count() > 0 ? maker.write_failure(item, stamp, outcome)
                                          : maker.make(item, stamp, input.start, each, outcome);
    });
  }

  std::optional<std::string> first_missing(const Items& items, const ItemMaker& maker, const Budget& budget) const {
    // From the end, where a share that is still at work has its gaps.
    for (std::int64_t index = items.count(); index-- > 0;) {
      budget.poll();
      if (!maker.folder.record(items[index], stamp_of(items, index, maker))) return items[index].name;
    }
    return std::nullopt;
  }

  /// Gives how many items have failed.
  std::size_t sum_up(const Items& items, const ItemMaker& maker, const Budget& budget) const {
    std::size_t failed = 0;
    const Records records = [&](const auto& visit) {
      Progress progress(budget, "summing up", static_cast<std::size_t>(items.count()));
      failed = 0;
      for (std::int64_t index = 0; index < items.count(); ++index, progress.advance()) {
        budget.poll();
        const std::optional<Json> record = maker.folder.record(items[index], stamp_of(items, index, maker));
        if (!record) fail("the item {} was changed while the batch was summed up", items[index].name);
        if (!BatchFolder::is_success(*record)) ++failed;
        visit(*record);
      }
    };
    if (writes_coco_) write_coco(maker.folder, records, maker.catalog);
    if (writes_sheet_) write_contact_sheets(maker.folder, records);
    write_manifests(maker.folder, records);
    return failed;
  }

  Path script_, folder_;
  std::vector<Path> inputs_;
  std::optional<Path> table_;
  Seeds seeds_;
  Sharing sharing_;
  bool writes_coco_ = false, writes_sheet_ = false;
  CompileOptions compiling_{.cache_folder = default_cache_folder()};
  LoadOptions loading_;
  ItemOptions options_;
  Limits item_limits_;
  std::uint64_t options_hash_ = 0, sources_hash_ = 0;
  std::vector<std::uint64_t> input_hashes_;
};

}  // namespace

std::unique_ptr<Command> make_batch_command() { return std::make_unique<BatchCommand>(); }

}  // namespace pfl::cli
