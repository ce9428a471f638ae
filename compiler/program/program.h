// Compile once, and run on any number of scenes. Nothing here throws: all that goes wrong is in the diagnostics.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "compiler/module/options.h"
#include "compiler/program/parameter.h"
#include "compiler/program/understanding.h"
#include "runtime/base/diagnostic.h"
#include "runtime/scene/scene.h"
#include "runtime/surface/bake_options.h"

namespace pfl {

class History;
struct Moment;
struct Pipeline;
struct Profile;
class Prompt;
struct Recipe;
class Registry;
struct WorldTile;

struct ScriptSource {
  Path path;
  /// If given, the file is not read, and its path only names it and places its imports.
  std::optional<std::string> text;
};

/// Calls without their target, such as `jitter(angle = 8)`, to make on the whole scene.
struct FilterCalls {
  std::vector<std::string> calls;
  /// Files whose exports the calls can use.
  std::vector<Path> uses;
};

using Source = std::variant<ScriptSource, FilterCalls>;

enum class EngineKind : std::uint8_t { Jit, Interpreter };

struct CompileOptions {
  EngineKind engine = EngineKind::Jit;
  /// For machine code. Empty for no cache.
  Path cache_folder;
  const Files* files = &disk_files();
  /// The standard builtins with a host's own. Null for the standard ones alone.
  std::shared_ptr<const Registry> registry;
  /// Whether the script's `test` blocks are checked too.
  bool includes_tests = false;
  /// Whether a run's history is to have the lines of calls, which makes those a little slower.
  bool tells_lines = false;
  ModuleOptions modules;
};

struct RunOptions {
  std::uint64_t seed = 0;
  /// The name of a `param`, and its value as text.
  std::vector<std::pair<std::string, std::string>> settings;
  /// Gets each line that the script prints, with its "\n". It may throw an Error to fail the run.
  std::function<void(std::string_view)> print = [](std::string_view) {};
  /// Gets each file that the script saves, which it should not write before the run has succeeded.
  std::function<void(const Path&, std::string bytes)> save_file;
  Guidance guidance;
  /// What to work out about a loaded scene even if the program does not need it.
  Insight insight = Insight::None;
  BakeOptions baking;
  /// For a frame of a sequence.
  const Moment* moment = nullptr;
  /// For a tile of an endless world.
  const WorldTile* tile = nullptr;
  /// For an entry of the REPL.
  Prompt* prompt = nullptr;
  /// Gets the times of the run, even of one that fails.
  Profile* profile = nullptr;
  /// Gets who has changed what.
  History* history = nullptr;
  /// Gets what went into the run, as far as that has come.
  Recipe* recipe = nullptr;
  /// Gets the scene, with its paint baked, at each call of `save_snapshot`. It may throw an Error to fail the run.
  std::function<void(std::string_view name, Scene)> take_snapshot;
  /// The same before the first filter that the script's own statements call, if there is a `recipe`.
  std::function<void(Scene)> before_filters;
};

enum class Stage : std::uint8_t { Ast, Ir, Llvm };

class Program {
 public:
  /// Null after an error. The budget bounds the computing of constants, and must outlive the program, which keeps them.
  static std::unique_ptr<Program> compile(const Source& source, const CompileOptions& options, Budget& budget,
                                          Diagnostics& diagnostics);
  /// Goes only as far as that stage, and gives it as text. Nothing after an error.
  static std::optional<std::string> dump(Stage stage, const Source& source, const CompileOptions& options,
                                         Budget& budget, Diagnostics& diagnostics);

  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Within the scene's budget. Several threads may run one program, each on its own scene. After a failure, the scene
  /// holds the changes made until then. A loaded scene is first understood, as far as is needed and not yet done.
  bool run(Scene& scene, const RunOptions& options, Diagnostics& diagnostics,
           Understanding* understanding = nullptr) const;
  /// Only the first part of `run`, so that runs on copies of the scene need not repeat it.
  bool understand(Scene& scene, const RunOptions& options, Diagnostics& diagnostics,
                  Understanding& understanding) const;

  /// Those that `RunOptions::settings` can name.
  std::vector<Parameter> parameters() const;
  /// Whether a run can call a builtin of that name.
  bool calls(std::string_view builtin) const;
  /// The classes of the library and of the program. Unlike all else here, it may throw.
  Catalog catalog() const;

 private:
  explicit Program(std::unique_ptr<Pipeline> pipeline);

  std::unique_ptr<Pipeline> pipeline_;
};

/// `$PFL_CACHE`, or `pfl` in the user's cache folder.
Path default_cache_folder();

}  // namespace pfl
