#include "compiler/program/program.h"

#include <algorithm>
#include <cstdlib>

#include "compiler/interp/interpreter.h"
#include "compiler/ir/passes.h"
#include "compiler/jit/jit.h"
#include "compiler/program/catalog.h"
#include "compiler/program/globals.h"
#include "compiler/program/loader.h"
#include "compiler/program/needs.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/overloaded.h"
#include "runtime/base/progress.h"
#include "runtime/base/stack.h"
#include "runtime/builtins/painting.h"

namespace pfl {
namespace {

/// What scripts may use: enough for the deepest tree that the parser allows, and for `max_depth` ordinary calls.
std::size_t stack_bytes(const Limits& limits) {
  constexpr std::size_t least = 256U << 20U;
  constexpr std::size_t for_each_call = 1024;
  return least + std::min(static_cast<std::size_t>(limits.max_depth), (limits.max_memory_mib << 20U) / for_each_call) *
                     for_each_call;
}

/// Runs `work` on a stack with room to spare for builtins and unguarded calls, and reports what it throws.
bool attempt(const Budget& budget, Diagnostics& diagnostics, const std::function<bool()>& work) {
  constexpr std::size_t spare = 32U << 20U;
  bool succeeded = false;
  try {
    run_on_stack(stack_bytes(budget.limits()) + spare, [&] { succeeded = work(); });
  } catch (const std::exception&) {
    diagnostics.error({}, as_error(std::current_exception()));
  }
  return succeeded;
}

}  // namespace

/// Each stage points into those before it.
struct Program::Pipeline {
  Pipeline(CompileOptions chosen, Budget& compile_budget)
      : options(std::move(chosen)), budget(compile_budget), loader(*options.files, budget) {}

  /// Every stage before the engine, in order. Stops at the first that reports an error.
  bool advance_to(Stage stage, const Source& source, Diagnostics& diagnostics) {
    const auto has_failed = [&diagnostics, before = diagnostics.error_count()] {
      return diagnostics.error_count() > before;
    };
    std::visit(
        Overloaded{[&](const ScriptSource& script) { loader.load_script(script.path, script.text, diagnostics); },
                   [&](const FilterCalls& filters) { loader.load_calls(filters.calls, filters.uses, diagnostics); }},
        source);
    if (has_failed() || stage == Stage::Ast) return !has_failed();
    checked = check(loader.check_input(), types, diagnostics);
    if (has_failed()) return false;
    lowered = lower(checked, types, standard_registry(), diagnostics);
    if (has_failed()) return false;
    globals.emplace(lowered, diagnostics);
    if (has_failed()) return false;

    needs.emplace(checked, lowered);
    interpreter = make_interpreter(lowered.module);
    constants.emplace(lowered.tables, std::vector<Slot>(lowered.global_slot_count), budget, *options.files,
                      stack_bytes(budget.limits()));
    constants->engine = interpreter.get();
    if (!globals->compute_constants(*constants, diagnostics)) return false;
    for (const std::string& warning : constants->warnings) diagnostics.warning({}, warning);
    ir::inline_globals(lowered.module, globals->constant_slots(*constants));
    return true;
  }

  std::vector<ir::FunctionId> entries() const {
    std::vector<ir::FunctionId> all = globals->closures();
    all.push_back(lowered.module.entry);
    return all;
  }

  bool run(Scene& scene, const RunOptions& run_options, Understanding& understanding, Diagnostics& diagnostics) const {
    Directions directions = needs->directions;
    const auto make_catalog = [this] { return program_catalog(checked, *globals, *constants); };
    const UnderstandingTask task{std::max(needs->insight, run_options.insight), run_options.guidance, *options.files,
                                 make_catalog};
    if (!understand(scene, task, understanding, directions, diagnostics)) return false;
    RunContext context(lowered.tables, constants->global_slots(), *options.files, stack_bytes(scene.budget().limits()),
                       scene, run_options.seed, run_options.print, std::move(directions), make_catalog);
    context.shared.save_file = run_options.save_file;
    context.engine = interpreter.get();
    if (!globals->compute_for_run(context, run_options.settings, diagnostics)) return false;
    if (jit) context.engine = jit.get();
    bool succeeded = context.engine->call(context, lowered.module.entry, nullptr, nullptr);
    if (succeeded) {
      context.director.finish(diagnostics);
      context.finish();
      succeeded = bake_paint(context, run_options.baking);
    }
    for (const std::string& warning : context.warnings) diagnostics.warning({}, warning);
    if (!succeeded) context.report_failure(diagnostics);
    // Free to check, and it makes every run a test of the reference counts.
    if (succeeded && context.heap().live_count() > 0)
      throw InternalError(fmt::format("{} values were never released", context.heap().live_count()));
    return succeeded;
  }

  CompileOptions options;
  Budget& budget;
  Loader loader;
  TypeTable types;
  tree::Program checked;
  LoweredProgram lowered;
  std::optional<GlobalPlan> globals;
  std::optional<ProgramNeeds> needs;
  std::unique_ptr<Engine> interpreter, jit;
  /// Its heap holds the frozen constants, which all runs share.
  std::optional<Context> constants;
};

Program::Program(std::unique_ptr<Pipeline> pipeline) : pipeline_(std::move(pipeline)) {}

Program::~Program() = default;

std::unique_ptr<Program> Program::compile(const Source& source, const CompileOptions& options, Budget& budget,
                                          Diagnostics& diagnostics) {
  std::unique_ptr<Program> program;
  const Progress progress("compiling");
  attempt(budget, diagnostics, [&] {
    auto pipeline = std::make_unique<Pipeline>(options, budget);
    if (!pipeline->advance_to(Stage::Ir, source, diagnostics)) return false;
    if (options.engine == EngineKind::Jit)
      pipeline->jit = make_jit(pipeline->lowered.module, pipeline->entries(), options.cache_folder);
    program.reset(new Program(std::move(pipeline)));
    return true;
  });
  return program;
}

std::optional<std::string> Program::dump(Stage stage, const Source& source, const CompileOptions& options,
                                         Budget& budget, Diagnostics& diagnostics) {
  std::optional<std::string> text;
  attempt(budget, diagnostics, [&] {
    Pipeline pipeline(options, budget);
    if (!pipeline.advance_to(stage, source, diagnostics)) return false;
    switch (stage) {
      case Stage::Ast: text = pfl::dump(pipeline.loader.main_script()); break;
      case Stage::Ir: text = ir::dump(pipeline.lowered.module, pipeline.lowered.tables); break;
      case Stage::Llvm: text = dump_llvm(pipeline.lowered.module, pipeline.entries());
    }
    return true;
  });
  return text;
}

bool Program::run(Scene& scene, const RunOptions& options, Diagnostics& diagnostics,
                  Understanding* understanding) const {
  const Progress progress("running");
  Understanding fresh;
  return attempt(scene.budget(), diagnostics,
                 [&] { return pipeline_->run(scene, options, understanding ? *understanding : fresh, diagnostics); });
}

Path default_cache_folder() {
  if (const char* chosen = std::getenv("PFL_CACHE")) return chosen;
  if (const char* base = std::getenv("XDG_CACHE_HOME"); base && *base == '/') return Path(base) / "pfl";
  if (const char* home = std::getenv("HOME"); home && *home == '/') return Path(home) / ".cache/pfl";
  return {};
}

}  // namespace pfl
