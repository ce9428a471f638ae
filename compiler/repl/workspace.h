// All that lasts from one entry at a prompt to the next. An entry that fails changes none of it.
#pragma once

#include <chrono>
#include <deque>

#include "compiler/repl/entry_program.h"
#include "compiler/repl/transcript.h"
#include "runtime/io/scene_file.h"
#include "runtime/math/random.h"

namespace pfl::repl {

struct Settings {
  CompileOptions compiling;
  /// Its `print` and its `seed` are used, and its guidance for each scene that is opened.
  RunOptions running;
  LoadOptions loading;
  /// Gets the value of each expression, and its type.
  std::function<void(const std::string& value, const std::string& type)> show;
};

/// Functions that give a bool or an optional report what has gone wrong, and throw nothing.
class Workspace {
 public:
  /// Changes that can be undone, as long as the scenes kept for that have at most so many objects together.
  static constexpr std::size_t most_undos = 100, most_kept_objects = 1'000'000;

  Workspace(Settings settings, Budget& budget);

  /// The last `;` may be left out.
  bool enter(std::string_view text, Diagnostics& diagnostics);
  /// Runs a script as one entry.
  bool load(const Path& script, Diagnostics& diagnostics);
  /// Runs nothing. Empty if the expression gives no value.
  std::optional<std::string> type_of(std::string_view expression, Diagnostics& diagnostics);
  /// Replaces the scene. The variables that held something of the old one are dropped, with a warning.
  bool open(const Path& scene, Diagnostics& diagnostics);
  /// Starts the draws anew.
  void reseed(std::uint64_t seed);
  /// Takes back the last change, and gives what had made it. Nothing if there is none.
  std::optional<std::string> undo();

  /// Of the last entry, without its compiling.
  std::chrono::nanoseconds last_running_time() const { return running_time_; }
  /// Takes back from the budget all but what the scene holds, as nothing refunds what is dropped whole.
  void settle_budget();

  const Scene& scene() const { return state_.stage->scene; }
  /// Works out its scale and classes, unless an entry has needed them already.
  bool understand_scene(Diagnostics& diagnostics);
  std::uint64_t seed() const { return state_.seed; }
  const Definitions& definitions() const { return state_.definitions; }
  const Variables& variables() const { return state_.variables; }
  const ModuleOptions& module_options() const { return settings_.compiling.modules; }
  /// Whether it has been loaded or imported.
  bool has_read(const Path& script) const;
  /// The entries since the scene was opened, with those before that have nothing to do with a scene, to be saved there.
  std::string as_script(const Path& path) const;

 private:
  class Run;

  /// States share it until one changes it.
  struct Stage {
    Scene scene;
    Understanding understanding;
    /// Those of `use_model`.
    std::map<ClassId, std::vector<std::shared_ptr<const Scene>>> models;
    std::optional<Path> source;
    /// Counts the scenes that were opened.
    std::size_t number = 0;
  };

  struct Record {
    Step step;
    /// The number of the stage that it used, if any.
    std::optional<std::size_t> stage;
  };

  struct State {
    Definitions definitions;
    Variables variables;
    std::shared_ptr<Stage> stage;
    std::uint64_t seed;
    RandomStreams streams;
    std::size_t record_count = 0;
    /// What the stage has of the budget.
    std::size_t charged = 0;
  };

  struct Undo {
    std::string cause;
    State before;
  };

  std::optional<Entry> parse(std::string name, std::string_view text, bool is_typed, Diagnostics& diagnostics);
  bool perform(const Entry& entry, std::string cause, Insight insight, Diagnostics& diagnostics);
  void warn_of_broken_users(const Names& replaced, const Definitions& definitions, Diagnostics& diagnostics) const;
  /// Runs `work` on a deep stack, and settles the budget.
  bool transact(Diagnostics& diagnostics, const std::function<bool()>& work);
  void commit(State next, std::string cause);

  Settings settings_;
  Budget& budget_;
  State state_;
  std::deque<Undo> undos_;
  std::vector<Record> records_;
  std::set<Path> loaded_;
  std::size_t entry_count_ = 0, stage_count_ = 0;
  std::chrono::nanoseconds running_time_{};
};

}  // namespace pfl::repl
