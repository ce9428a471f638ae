#include "compiler/program/pipeline.h"

#include <algorithm>

#include "compiler/interp/interpreter.h"
#include "compiler/ir/passes.h"
#include "compiler/module/path_flow.h"
#include "compiler/program/catalog.h"
#include "compiler/program/profiled_run.h"
#include "runtime/base/hash.h"
#include "runtime/base/overloaded.h"
#include "runtime/base/stack.h"
#include "runtime/builtins/painting.h"
#include "runtime/builtins/prompt.h"
#include "runtime/scene/moment.h"
#include "runtime/scene/recipe.h"
#include "runtime/scene/world_tile.h"

namespace pfl {
namespace {

/// What scripts may use: enough for the deepest tree that the parser allows, and for `max_depth` ordinary calls.
std::size_t stack_bytes(const Limits& limits) {
  constexpr std::size_t least = 256U << 20U;
  constexpr std::size_t for_each_call = 1024;
  return least + std::min(static_cast<std::size_t>(limits.max_depth), (limits.max_memory_mib << 20U) / for_each_call) *
                     for_each_call;
}

}  // namespace

bool attempt(const Budget& budget, Diagnostics& diagnostics, const std::function<bool()>& work) {
  // For builtins and unguarded calls.
  constexpr std::size_t spare = 32U << 20U;
  bool succeeded = false;
  try {
    run_on_stack(stack_bytes(budget.limits()) + spare, [&] { succeeded = work(); });
  } catch (const std::exception&) {
    diagnostics.error({}, as_error(std::current_exception()));
  }
  return succeeded;
}

Pipeline::Pipeline(CompileOptions chosen, Budget& compile_budget)
    : options(std::move(chosen)), budget(compile_budget), loader(*options.files, budget, options.modules) {}

bool Pipeline::advance_to(Stage stage, const Source& source, Diagnostics& diagnostics) {
  if (!load(source, diagnostics)) return false;
  return stage == Stage::Ast || (check(loader.check_input(), diagnostics) && lower(diagnostics));
}

bool Pipeline::load(const Source& source, Diagnostics& diagnostics) {
  const std::size_t old_errors = diagnostics.error_count();
  loader.includes_tests = options.includes_tests;
  std::visit(
      Overloaded{[&](const ScriptSource& script) { loader.load_script(script.path, script.text, diagnostics); },
                 [&](const FilterCalls& filters) { loader.load_calls(filters.calls, filters.uses, diagnostics); }},
      source);
  return diagnostics.error_count() == old_errors;
}

bool Pipeline::check(const CheckInput& input, Diagnostics& diagnostics) {
  const std::size_t old_errors = diagnostics.error_count();
  CheckInput with_builtins = input;
  with_builtins.registry = &registry();
  checked = pfl::check(with_builtins, types, diagnostics);
  return diagnostics.error_count() == old_errors;
}

bool Pipeline::lower(Diagnostics& diagnostics, std::span<const Routine> more) {
  const std::size_t old_errors = diagnostics.error_count();
  lowered = pfl::lower(checked, types, registry(), diagnostics, more, options.tells_lines);
  if (diagnostics.error_count() > old_errors) return false;
  globals.emplace(lowered, diagnostics);
  if (diagnostics.error_count() > old_errors) return false;

  needs.emplace(checked, lowered, registry());
  sandbox.emplace(*options.files, find_handouts(checked, budget), options.modules.readable);
  interpreter = make_interpreter(lowered.module);
  constants.emplace(lowered.tables, std::vector<Slot>(lowered.global_slot_count), budget, *sandbox,
                    stack_bytes(budget.limits()));
  constants->engine = interpreter.get();
  if (!globals->compute_constants(*constants, diagnostics)) return false;
  diagnostics.warn_of(constants->warnings);
  ir::inline_globals(lowered.module, globals->constant_slots(*constants));
  return true;
}

void Pipeline::start_engine() {
  if (options.engine == EngineKind::Jit)
    jit = make_jit(lowered.module, entries(), options.cache_folder, budget, code_counts);
}

std::vector<ir::FunctionId> Pipeline::entries() const {
  std::vector<ir::FunctionId> all = globals->closures();
  all.insert(all.end(), other_entries.begin(), other_entries.end());
  all.push_back(lowered.module.entry);
  return all;
}

std::function<Catalog()> Pipeline::catalog_maker() const {
  return [this] { return program_catalog(checked, *globals, *constants); };
}

std::optional<Directions> Pipeline::direct(Scene& scene, const RunOptions& run_options, Understanding& understanding,
                                           Diagnostics& diagnostics) const {
  Directions directions = needs->directions;
  const UnderstandingTask task{std::max(needs->insight, run_options.insight), run_options.guidance, *options.files,
                               catalog_maker()};
  if (!timed(run_options.profile, Profile::Phase::Inference,
             [&] { return understand(scene, task, understanding, directions, diagnostics); }))
    return {};
  return directions;
}

bool Pipeline::run(Scene& scene, const RunOptions& run_options, Understanding& understanding,
                   Diagnostics& diagnostics) const {
  Profile* const profile = run_options.profile;
  if (profile) profile->code = code_counts;
  std::optional<Directions> directions = direct(scene, run_options, understanding, diagnostics);
  if (!directions) return false;
  std::optional<ProfiledRun> profiled;
  if (profile) profiled.emplace(lowered, ProfileSites(lowered));
  const Sandbox files = sandbox->with_settings(run_options.settings);
  RunContext context(profiled ? profiled->tables() : lowered.tables, constants->global_slots(), files,
                     stack_bytes(scene.budget().limits()), scene, run_options.seed, run_options.print,
                     std::move(*directions), catalog_maker());
  context.shared.save_file = run_options.save_file;
  context.shared.moment = run_options.moment;
  context.shared.tile = run_options.tile;
  context.shared.prompt = run_options.prompt;
  context.shared.profiler = profiled ? &*profiled : nullptr;
  context.shared.recipe = run_options.recipe;
  if (run_options.history) context.director.keep(*run_options.history);
  if (run_options.take_snapshot)
    context.shared.take_snapshot = [&](std::string_view name) {
      run_options.take_snapshot(name, finished_copy(context, run_options.baking));
    };
  if (run_options.before_filters)
    context.shared.before_filters = [&] { run_options.before_filters(finished_copy(context, run_options.baking)); };
  context.engine = interpreter.get();
  if (!globals->compute_for_run(context, run_options.settings, diagnostics)) return false;
  if (Recipe* recipe = run_options.recipe) {
    recipe->seed = run_options.seed;
    recipe->parameters = globals->parameter_values(context);
  }
  // Each tile draws its own numbers, the same at all its levels, and shares `shared_seed` with the others.
  if (const WorldTile* tile = run_options.tile)
    context.streams.enter(hash_combine(static_cast<std::uint64_t>(tile->x), static_cast<std::uint64_t>(tile->z)));
  if (jit) context.engine = jit.get();
  if (profiled) profiled->wrap_engine(context);
  if (run_options.prompt) run_options.prompt->start(context);
  bool succeeded = timed(profile, Profile::Phase::Script,
                         [&] { return context.engine->call(context, lowered.module.entry, nullptr, nullptr); });
  if (succeeded) {
    // That a filter did nothing is no fault early in a sequence, which often starts from an amount of 0.
    Diagnostics unheard;
    context.director.finish(run_options.moment && run_options.moment->progress < 1 ? unheard : diagnostics);
    context.finish();
    succeeded = timed(profile, Profile::Phase::Bake, [&] { return bake_paint(context, run_options.baking); });
  }
  if (profiled) profile->rows = profiled->rows();
  if (succeeded && run_options.prompt) run_options.prompt->finish(context);
  diagnostics.warn_of(context.warnings);
  if (!succeeded) context.report_failure(diagnostics);
  // Free to check, and it makes every run a test of the reference counts.
  if (succeeded && context.heap().live_count() > 0)
    throw InternalError(fmt::format("{} values were never released", context.heap().live_count()));
  return succeeded;
}

}  // namespace pfl
