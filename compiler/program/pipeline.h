// The stages between a source and a run, for the tools that need more than `Program` gives. All of it may throw.
#pragma once

#include "compiler/jit/jit.h"
#include "compiler/program/globals.h"
#include "compiler/program/loader.h"
#include "compiler/program/needs.h"
#include "compiler/program/program.h"
#include "runtime/builtins/sandbox.h"

namespace pfl {

/// Runs `work` on a stack that is deep enough for the stages, and reports what it throws.
bool attempt(const Budget& budget, Diagnostics& diagnostics, const std::function<bool()>& work);

/// Each stage points into those before it. Call the steps in order, within `attempt`; each is false after an error.
struct Pipeline {
  Pipeline(CompileOptions chosen, Budget& compile_budget);

  bool load(const Source& source, Diagnostics& diagnostics);
  /// After an error, `checked` still holds what was understood.
  bool check(const CheckInput& input, Diagnostics& diagnostics);
  /// Also computes the constants. The closures that `more` make can be called, though no statement reaches them.
  bool lower(Diagnostics& diagnostics, std::span<const Routine> more = {});
  void start_engine();
  bool run(Scene& scene, const RunOptions& run_options, Understanding& understanding, Diagnostics& diagnostics) const;

  /// The start of `run`: understands the scene, and gives what the user's map and options allow there.
  std::optional<Directions> direct(Scene& scene, const RunOptions& run_options, Understanding& understanding,
                                   Diagnostics& diagnostics) const;
  std::function<Catalog()> catalog_maker() const;

  /// Every step before the engine that the stage needs.
  bool advance_to(Stage stage, const Source& source, Diagnostics& diagnostics);
  std::vector<ir::FunctionId> entries() const;
  const Registry& registry() const { return options.registry ? *options.registry : standard_registry(); }

  CompileOptions options;
  Budget& budget;
  Loader loader;
  TypeTable types;
  tree::Program checked;
  LoweredProgram lowered;
  /// Functions for which the engine is to be ready, as they may be made the module's entry after it has started.
  std::vector<ir::FunctionId> other_entries;
  std::optional<GlobalPlan> globals;
  std::optional<ProgramNeeds> needs;
  std::optional<Sandbox> sandbox;
  std::unique_ptr<Engine> interpreter, jit;
  CodeCounts code_counts;
  /// Its heap holds the frozen constants, which all runs share.
  std::optional<Context> constants;
};

}  // namespace pfl
