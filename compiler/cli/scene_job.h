// What the commands that work on a scene share: loading it, running a program on it, and writing all files or none.
#pragma once

#include "compiler/cli/command.h"
#include "compiler/cli/pictures.h"
#include "compiler/cli/shared_options.h"
#include "compiler/program/program.h"
#include "runtime/io/scene_file.h"

namespace pfl::cli {

/// `--engine`, `--dump` and the options for modules.
struct CompilerChoices {
  void declare(Options& declared);
  /// Writes the stage that `--dump` names.
  void write_dump(const Source& source, const Session& session) const;

  CompileOptions options{.cache_folder = default_cache_folder()};
  std::optional<Stage> dump;
};

class SceneJob {
 public:
  /// The scene as the first word after the command.
  Option& declare_input(Options& options);
  /// Those of `declare_guidance`, and `--layer`.
  void declare_understanding(Options& options);
  /// `--use`.
  void declare_uses(Options& options, std::string help);
  /// `--set` and `--seed`.
  void declare_draws(Options& options);
  /// `-o`, `--set`, `--seed` and all else for a command that changes the scene.
  void declare_changes(Options& options);
  /// The calls, with the files of `--use`.
  FilterCalls calls(std::vector<std::string> filters = {}) const {
    return {std::move(filters), {uses_.begin(), uses_.end()}};
  }
  /// Sorts the paths of `-o` into a scene, a picture and tables.
  void validate();
  const LoadOptions& loading() const { return load_; }
  bool has_output() const { return scene_path_ || picture_path || report_path_ || !table_paths_.empty(); }

  /// Gives more files to write.
  using Reporter = std::function<std::vector<MadeFile>(const Scene&, const Understanding&)>;
  /// Loads the input, runs the source on it, calls `report`, and writes the outputs.
  void perform(const Source& source, const Session& session, const Reporter& report = {});

  /// Once or, with `--watch`, until Ctrl-C.
  void perform_or_watch(const Command& command, const Source& source, const Session& session);

  bool watches = false;
  std::optional<Path> input, picture_path;
  CompilerChoices compiler;
  RunOptions run;
  /// Gets what the script prints, in place of the console.
  std::function<void(std::string_view)> listener;
  PictureOptions picture;

 private:
  /// Throws if a table would replace one of the inputs, of which it holds only a part.
  void check_not_read(std::string_view option, const Path& output) const;
  void run_and_write(const Source& source, const Session& session, const Reporter& report);
  /// `options` are `run`, or those of one frame.
  void write(const Scene& scene, const RunOptions& options, std::vector<MadeFile> files, Files& destination,
             Warnings& warnings) const;

  std::vector<std::string> uses_, outputs_;
  std::optional<Path> scene_path_, report_path_, masks_folder_;
  std::vector<Path> table_paths_;
  /// 0 unless it makes a sequence.
  std::int64_t frames_ = 0;
  Setup setup_;
  Files* disk_ = &disk_files();
  bool is_profiled_ = false;
  LoadOptions load_;
  SaveOptions save_;
};

}  // namespace pfl::cli
