#include "compiler/cli/scene_job.h"

#include <future>
#include <map>
#include <set>

#include "compiler/cli/profile_report.h"
#include "compiler/cli/sequence.h"
#include "compiler/cli/signals.h"
#include "compiler/cli/watch.h"
#include "runtime/base/parallel.h"
#include "runtime/io/geo/feature_table.h"
#include "runtime/io/mask_files.h"
#include "runtime/io/report_file.h"
#include "runtime/scene/recipe.h"

namespace pfl::cli {
namespace {

using Phase = Profile::Phase;
using Text = const std::string&;

constexpr std::int64_t most_frames = 100'000;

/// The disk, which writes some more files together with the next that it is given.
class FilesWithExtras final : public ForwardingFiles {
 public:
  FilesWithExtras(Files& disk, std::span<const MadeFile> extras) : disk_(disk), extras_(extras) {}

  void write(std::span<const OutputFile> files) override {
    std::vector<OutputFile> all;
    all.reserve(extras_.size() + files.size());
    std::set<Path> taken;
    for (const MadeFile& extra : extras_) {
      if (!taken.insert(resolve(extra.path)).second) fail("two outputs have the name {}", extra.path.string());
      for (const OutputFile& file : files)
        if (resolve(file.path) == resolve(extra.path)) fail("the scene needs the name {} too", extra.path.string());
      all.push_back({extra.path, {extra.bytes}});
    }
    all.insert(all.end(), files.begin(), files.end());
    disk_.write(all);
  }

 private:
  Files& disk_;
  std::span<const MadeFile> extras_;
};

Path output_path(const Path& path, const RunOptions& options) {
  return options.moment ? numbered(path, options.moment->frame) : path;
}

LayerSource read_layer(Text text) {
  const std::size_t equals = text.find('=');
  const bool has_class =
      equals != std::string::npos && text.find_first_of("/\\") > equals && !disk_files().is_file(text);
  LayerSource layer = has_class ? LayerSource{text.substr(0, equals), text.substr(equals + 1)} : LayerSource{"", text};
  if (layer.path.empty()) fail("a file, as roads.geojson or Park=parks.geojson");
  return layer;
}

}  // namespace

void CompilerChoices::declare(Options& declared) {
  declare_engine(declared, options.engine);
  declared.add("--dump", "ast|ir|llvm", "Write that stage of the compiler, and run nothing",
               [this](Text text) { dump = static_cast<Stage>(one_of(text, {"ast", "ir", "llvm"})); });
  declare_modules(declared, options.modules);
}

void CompilerChoices::write_dump(const Source& source, const Session& session) const {
  if (dump)
    session.console.print(Program::dump(*dump, source, options, session.budget, session.diagnostics).value_or(""));
}

Option& SceneJob::declare_input(Options& options) {
  Option& option = options.add("input", "", "The scene: .glb, .gltf, .obj, .geojson, or a heightmap",
                               [this](Text path) { input = path; });
  option.is_required = true;
  return option;
}

void SceneJob::declare_understanding(Options& options) {
  declare_guidance(options, run.guidance, load_);
  options
      .add("--layer", "[CLASS=]FILE", "More features, around the same origin: .geojson; may be repeated",
           [this](Text text) { run.guidance.layers.push_back(read_layer(text)); })
      .may_repeat = true;
}

void SceneJob::declare_uses(Options& options, std::string help) {
  options.add_list("--use", "FILE", std::move(help) + ": .pfl or .pflm; may be repeated", uses_);
}

void SceneJob::declare_draws(Options& options) {
  declare_settings(options, run);
  declare_seed(options, run.seed);
}

void SceneJob::declare_changes(Options& options) {
  options.add_list(
      "-o,--output", "FILE",
      "Where to save the scene (.glb, .gltf, .obj, .svg), a picture (.png), and its features (.csv, .geojson)",
      outputs_);
  options.add("--report", "FILE", "Where to list what changed, and the sums that grammars report: .csv or .json",
              [this](Text text) {
                report_path_ = file_name(text, {".csv", ".json"});
                compiler.options.tells_lines = true;
              });
  options.add("--frames", "N", "Run N times as `moment()` goes by, and number the outputs",
              [this](Text text) { frames_ = whole_number(text, 1, most_frames); });
  declare_draws(options);
  declare_understanding(options);
  declare_reach(options, run);
  options.add("--masks", "FOLDER", "Where to save how much each painted effect covers, as MATERIAL.EFFECT.png",
              [this](Text text) {
                masks_folder_ = folder_name(text);
                run.baking.keeps_masks = true;
              });
  declare_saving(options, save_);
  options.add_flag("--watch", "Run again whenever a file that the run reads changes, until Ctrl-C", watches);
  options.add_flag("--profile", "Show where the time went, by phase, filter and rule", is_profiled_);
  compiler.declare(options);
  add_picture_options(options, picture);
}

void SceneJob::validate() {
  for (const Path path : outputs_) {
    if (names_feature_table(path)) {
      table_paths_.push_back(path);
      continue;
    }
    const bool is_picture = lower_extension(path) == ".png";
    std::optional<Path>& chosen = is_picture ? picture_path : scene_path_;
    if (chosen)
      throw Error(fmt::format("-o names two {}", is_picture ? "pictures" : "scenes"),
                  "it can name one scene and one picture");
    chosen = path;
    try {
      if (!is_picture) check_output_format(path);
    } catch (const Error& error) {
      throw Error(error.what(), error.hint() + ", with .png for a picture, or with .csv or .geojson for features");
    }
  }
  if (report_path_) check_not_read("--report", *report_path_);
  for (const Path& path : table_paths_) check_not_read("-o", path);
  if (watches && input && scene_path_ && disk_files().resolve(*input) == disk_files().resolve(*scene_path_))
    throw Error("with --watch, -o cannot name the input", "each run would start from the result of the last");
  check_picture_options(picture, picture_path.has_value());
}

void SceneJob::check_not_read(std::string_view option, const Path& output) const {
  std::vector<std::optional<Path>> sources{input, run.guidance.map};
  for (const LayerSource& layer : run.guidance.layers) sources.emplace_back(layer.path);
  for (const std::optional<Path>& read : sources)
    if (read && disk_files().resolve(*read) == disk_files().resolve(output))
      throw Error(fmt::format("{} would replace {}, which this run reads", option, read->string()),
                  "give it another name");
}

void SceneJob::perform(const Source& source, const Session& session, const Reporter& report) {
  if (compiler.dump) {
    compiler.write_dump(source, session);
    return;
  }
  Profile profile;
  run.profile = is_profiled_ ? &profile : nullptr;
  run_and_write(source, session, report);
  if (std::exchange(run.profile, nullptr)) report_profile(profile, session.console);
}

void SceneJob::run_and_write(const Source& source, const Session& session, const Reporter& report) {
  Budget& budget = session.budget;
  Warnings warnings;
  // This throws, so that a mistyped name need not wait for the compiler.
  if (input && !disk_->is_file(*input)) disk_->read(*input, budget);
  const bool loads_meanwhile = input && thread_count(budget.limits()) > 1;
  std::future<Scene> loading = std::async(loads_meanwhile ? std::launch::async : std::launch::deferred, [&] {
    return timed(run.profile, Phase::Load,
                 [&] { return input ? load_scene(*disk_, *input, budget, load_, warnings) : Scene(budget); });
  });
  const auto program = timed(run.profile, Phase::Compile,
                             [&] { return Program::compile(source, compiler.options, budget, session.diagnostics); });
  if (!program) return;
  Scene scene = loading.get();

  run.print = [&](std::string_view text) { listener ? listener(text) : session.console.print(text); };
  if (picture_path) run.insight = std::max(run.insight, insight_for(picture));
  Understanding understanding;
  const FrameMaker make = [&](Scene& changed, RunOptions options, Files& destination) {
    std::map<Path, MadeFile> saved;
    options.save_file = [&](const Path& name, std::string bytes) {
      const Path path = output_path(name, options);
      saved[disk_files().resolve(path)] = {path, std::move(bytes)};
    };
    Recipe recipe;
    History history;
    std::optional<Scene> before;
    const auto* filters = std::get_if<FilterCalls>(&source);
    if (!filters || !filters->calls.empty()) options.recipe = &recipe;
    if (report_path_) {
      if (!program->understand(changed, options, session.diagnostics, understanding)) return false;
      before = changed;
      options.history = &history;
    }
    if (!program->run(changed, options, session.diagnostics, &understanding)) return false;
    std::vector<MadeFile> files = report ? report(changed, understanding) : std::vector<MadeFile>();
    if (before) {
      const auto changes = list_changes(*before, changed, differences_in_run(*before, changed), &history);
      files.push_back({output_path(*report_path_, options), report_text(changed, changes, *report_path_, warnings)});
    }
    for (auto& [resolved, file] : saved) files.push_back(std::move(file));
    write(changed, options, std::move(files), destination, warnings);
    return true;
  };
  if (frames_ == 0) {
    make(scene, run, *disk_);
  } else if (program->understand(scene, run, session.diagnostics, understanding)) {
    picture.settings.shared_setup = &setup_;
    make_sequence(frames_, scene, run, session, make);
  }
  session.diagnostics.warn_of(warnings);
}

void SceneJob::perform_or_watch(const Command& command, const Source& source, const Session& session) {
  if (!watches) {
    perform(source, session);
    return;
  }
  watch(command, [&](const Session& one_run, Files& files) {
    compiler.options.files = disk_ = &files;
    perform(source, one_run);
  });
}

void SceneJob::write(const Scene& scene, const RunOptions& options, std::vector<MadeFile> files, Files& destination,
                     Warnings& warnings) const {
  if (picture_path)
    std::ranges::move(
        timed(run.profile, Phase::Render,
              [&] { return make_pictures(scene, picture, output_path(*picture_path, options), warnings); }),
        std::back_inserter(files));
  for (const Path& path : table_paths_)
    files.push_back({output_path(path, options), feature_table(scene, path, warnings)});
  if (masks_folder_) {
    const std::vector<MaskFile> masks = mask_files(scene);
    if (masks.empty()) warnings.emplace_back("--masks writes nothing, as nothing was painted");
    for (const MaskFile& mask : masks)
      files.push_back({output_path(*masks_folder_, options) / mask.name, std::string(mask.bytes)});
  }
  // Whatever can still fail the run must do so before a file is replaced.
  Console::flush();
  protect_saving();
  scene.budget().poll();
  FilesWithExtras disk(destination, files);
  SaveOptions saving = save_;
  saving.recipe = options.recipe;
  timed(run.profile, Phase::Save, [&] {
    scene_path_ ? save_scene(scene, disk, output_path(*scene_path_, options), saving, warnings) : disk.write({});
  });
}

}  // namespace pfl::cli
