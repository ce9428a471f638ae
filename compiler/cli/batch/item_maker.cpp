#include "compiler/cli/batch/item_maker.h"

#include <algorithm>
#include <map>

#include "runtime/base/deadline.h"
#include "runtime/base/staged_files.h"
#include "runtime/base/text.h"
#include "runtime/io/recipe_json.h"
#include "runtime/scene/differences.h"
#include "runtime/value/context.h"

namespace pfl::cli {
namespace {

/// Staged files that keep a list of their paths.
class ListedFiles final : public ForwardingFiles {
 public:
  void write(std::span<const OutputFile> files) override {
    staged->write(files);
    for (const OutputFile& file : files) paths.push_back(file.path);
  }

  std::unique_ptr<StagedFiles> staged = stage_files();
  std::vector<Path> paths;
};

Json start_record(const Item& item, const ItemOutcome& outcome) {
  Json record = Json::Object{{"version", batch_format_version},
                             {"name", item.name},
                             {"ok", outcome.diagnostics.error_count() == 0},
                             {"input", item.input ? Json(printable(item.input->string())) : Json()},
                             {"seed", item.seed}};
  for (const Diagnostic& message : outcome.diagnostics.in_reading_order()) {
    const std::string place = message.place ? fmt::format("{}:{}: ", message.place->file, message.place->line) : "";
    record.edit(message.severity == Severity::Error ? "errors" : "warnings").push(printable(place + message.message));
  }
  return record;
}

class ItemRun {
 public:
  ItemRun(const ItemMaker& maker, const Item& item, const Limits& limits, ItemOutcome& outcome)
      : maker_(maker), item_(item), outcome_(outcome), budget_(limits) {}

  /// Nothing after an error.
  std::optional<Json> make(const Start& start) {
    const Deadline deadline(budget_);
    if (!run(start)) return std::nullopt;
    std::vector<Json> pictures = maker_.options.renders ? render() : std::vector<Json>();
    Json::Array snapshots;
    for (std::size_t i = 0; i < snapshots_.size(); ++i) {
      Json& entry = snapshots.emplace_back(Json::Object{{"name", snapshots_[i].name}});
      if (!maker_.options.extension.empty()) entry.set("scene", save(snapshots_[i]));
      if (i < pictures.size()) entry.set("picture", std::move(pictures[i]));
    }
    for (const MadeFile& file : made_)
      files.write(std::vector<OutputFile>{{maker_.folder.path() / file.path, {file.bytes}}});
    files.staged->commit();

    outcome_.diagnostics.warn_of(warnings_);
    Json record = start_record(item_, outcome_);
    Json recipe = recipe_json(recipe_);
    for (Json::Member& member : recipe.members()) record.set(member.first, std::move(member.second));
    record.set("snapshots", std::move(snapshots));
    return record;
  }

  ListedFiles files;

 private:
  bool run(const Start& start) {
    RunOptions options = maker_.run_options(item_);
    options.recipe = &recipe_;
    options.print = [this](std::string_view text) { outcome_.printed += text; };
    options.save_file = [this](const Path& name, std::string bytes) { keep_file(name, std::move(bytes)); };
    options.take_snapshot = [this](std::string_view name, Scene scene) { keep(name, std::move(scene)); };
    Scene scene = start.scene;
    scene.set_budget(budget_);
    Understanding understanding = start.understanding;
    if (!maker_.program.run(scene, options, outcome_.diagnostics, &understanding)) return false;
    snapshots_.push_back({"", item_.name, std::move(scene)});
    return true;
  }

  void keep_file(const Path& name, std::string bytes) {
    const Path path = item_.name / name.filename();
    const Path written = name.lexically_normal();
    if (const Path earlier = std::exchange(saved_as_[path], written); !earlier.empty() && earlier != written)
      outcome_.diagnostics.warning({}, fmt::format("the saved file {} replaces {}", written.string(), earlier.string()),
                                   "an item's files share one folder, so give them different names");
    made_.push_back({path, std::move(bytes)});
  }

  void keep(std::string_view name, Scene scene) {
    constexpr std::size_t most_snapshots = 100;
    if (std::ranges::count(snapshots_, name, &Snapshot::name) > 0) fail("there is a snapshot \"{}\" already", name);
    if (snapshots_.size() == most_snapshots) fail("an item can have at most {} snapshots", most_snapshots);
    // With a dot, the picture of a snapshot that is called `depth` would have the name of a mask.
    snapshots_.push_back({std::string(name), fmt::format("{}_{}", item_.name, name), std::move(scene)});
  }

  std::vector<Json> render() {
    std::span<const Snapshot> shown = snapshots_;
    if (shown.size() > 1 && differences_in_run(shown[shown.size() - 2].scene, shown.back().scene).empty())
      shown = shown.first(shown.size() - 1);
    return render_snapshots(shown, maker_.options.picture, maker_.catalog, made_, warnings_);
  }

  std::string save(const Snapshot& snapshot) {
    SaveOptions saving = maker_.options.saving;
    if (snapshot.name.empty()) saving.recipe = &recipe_;
    std::string name = snapshot.stem + maker_.options.extension;
    save_scene(snapshot.scene, files, maker_.folder.path() / name, saving, warnings_);
    return name;
  }

  const ItemMaker& maker_;
  const Item& item_;
  ItemOutcome& outcome_;
  Budget budget_;
  Recipe recipe_;
  std::vector<Snapshot> snapshots_;
  std::vector<MadeFile> made_;
  /// By file of the item, the path that the script last gave for it.
  std::map<Path, Path> saved_as_;
  Warnings warnings_;
};

}  // namespace

RunOptions ItemMaker::run_options(const Item& item) const {
  RunOptions own = options.run;
  own.seed = static_cast<std::uint64_t>(item.seed);
  own.settings.insert(own.settings.end(), item.settings.begin(), item.settings.end());
  return own;
}

void ItemMaker::make(const Item& item, std::uint64_t stamp, const Start& start, const Limits& limits,
                     ItemOutcome& outcome) const {
  folder.clear(item, stamp);
  try {
    ItemRun run(*this, item, limits, outcome);
    if (std::optional<Json> record = run.make(start)) {
      folder.write_record(item, stamp, *std::move(record), run.files.paths);
      return;
    }
  } catch (const std::exception&) {
    outcome.diagnostics.error({}, as_error(std::current_exception()));
  }
  write_failure(item, stamp, outcome);
}

void ItemMaker::write_failure(const Item& item, std::uint64_t stamp, const ItemOutcome& outcome) const {
  folder.clear(item, stamp);
  folder.write_record(item, stamp, start_record(item, outcome), {});
}

}  // namespace pfl::cli
