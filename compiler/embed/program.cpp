// Compiling programs, and applying them to a copy of a scene that takes its place if all goes well.
#include <cmath>
#include <map>

#include "compiler/embed/host_block.h"
#include "compiler/embed/job.h"

namespace pfl::api {
namespace {

using detail::Access;

Program compile(const Source& source, const CompileOptions& options, const Job& job) {
  auto state = std::make_shared<Access::ProgramState>();
  pfl::CompileOptions chosen{.engine = options.engine == Engine::Jit ? EngineKind::Jit : EngineKind::Interpreter,
                             .cache_folder = options.cache_folder};
  chosen.modules = {options.module_path, options.allow_read};
  if (const auto& blocks = Access::state(options.blocks)) {
    chosen.registry = {blocks, &blocks->registry};
    state->turn = blocks->turn;
  }
  perform(job, *state->budget, [&](Diagnostics& diagnostics) {
    state->program = pfl::Program::compile(source, chosen, *state->budget, diagnostics);
    if (state->program) state->budget->poll();
  });
  return Access::program(std::move(state));
}

double positive(double number, std::string_view name) {
  if (!std::isfinite(number) || number <= 0) fail("`{}` must be a number above 0, not {}", name, number);
  return number;
}

RunOptions run_options(const ApplyOptions& options) {
  RunOptions run{.seed = options.seed, .settings = options.params};
  run.guidance = {.map = options.map, .only = options.only, .except = options.except};
  if (options.scale) run.guidance.scale = positive(*options.scale, "scale");
  run.baking.density = positive(options.density, "density");
  if (options.print) run.print = [&](std::string_view text) { call_host("print", [&] { options.print(text); }); };
  return run;
}

}  // namespace

Program Program::from_file(const std::filesystem::path& script, const CompileOptions& options, const Job& job) {
  return compile(ScriptSource{script}, options, job);
}

Program Program::from_text(std::string_view script, const std::filesystem::path& name, const CompileOptions& options,
                           const Job& job) {
  return compile(ScriptSource{name, std::string(script)}, options, job);
}

Program Program::from_filters(const std::vector<std::string>& calls, const std::vector<std::filesystem::path>& uses,
                              const CompileOptions& options, const Job& job) {
  return compile(FilterCalls{calls, uses}, options, job);
}

void Program::apply(Scene& scene, const ApplyOptions& options, const Job& job) const {
  if (!state_) throw_failure(Error("this program has been moved from"));
  if (state_->turn && state_->turn.get() == HostBlock::turn_of_this_thread())
    throw_failure(Error("a block cannot apply a program that has the same blocks, as they take turns"));
  auto& target = Access::state(scene);
  std::optional<pfl::Scene> changed;
  Understanding understanding = target.understanding;
  std::map<Path, std::string> pictures;
  perform(job, target.budget, [&](Diagnostics& diagnostics) {
    RunOptions run = run_options(options);
    if (options.save_file)
      run.save_file = [&](const Path& path, std::string bytes) {
        pictures[path.lexically_normal()] = std::move(bytes);
      };
    pfl::Scene copy = target.scene;
    if (!state_->program->run(copy, run, diagnostics, &understanding)) return;
    target.budget.poll();
    changed = std::move(copy);
  });
  for (const auto& [path, bytes] : pictures) {
    target.budget.refund(bytes.size());
    options.save_file(path, bytes);
  }
  target.program_budgets.insert(state_->budget);
  target.scene = std::move(*changed);
  target.understanding = std::move(understanding);
}

}  // namespace pfl::api
