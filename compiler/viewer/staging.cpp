#include "compiler/viewer/staging.h"

#include <algorithm>

#include "runtime/base/deadline.h"
#include "runtime/value/context.h"

namespace pfl::viewer {
namespace {

/// Enough to judge where paint goes, and how much of it.
constexpr BakeOptions draft_baking{.density = 10, .texel_budget = 0.1, .is_draft = true};

}  // namespace

void load_backdrop(const Project& project, const Files& files, const Program& program, Backdrop& backdrop) {
  backdrop.guidance = project.running.guidance;
  if (!project.input) return;
  try {
    Warnings warnings;
    backdrop.scene = load_scene(files, *project.input, backdrop.budget, project.loading, warnings);
    backdrop.diagnostics.warn_of(warnings);
    backdrop.guidance.map = files.is_file(project.map_path()) ? std::optional(project.map_path()) : std::nullopt;
    program.understand(backdrop.scene, {.guidance = backdrop.guidance, .insight = Insight::Classes},
                       backdrop.diagnostics, backdrop.understanding);
  } catch (const std::exception&) {
    backdrop.diagnostics.error({}, as_error(std::current_exception()));
  }
}

std::vector<std::pair<std::string, std::string>> Staging::settings() const {
  const std::vector<Parameter> parameters = compilation->program->parameters();
  auto kept = wishes.settings;
  std::erase_if(kept,
                [&](const auto& one) { return std::ranges::count(parameters, one.first, &Parameter::name) == 0; });
  return kept;
}

Take Staging::prepare() const {
  Take take{std::make_shared<Exhibit>(backdrop->scene, project->limits, std::make_shared<const Staging>(*this))};
  if (project->input) take.scene->loaded_count = backdrop->scene.id_count();
  return take;
}

void Staging::run(Take& take, bool is_draft, const WorldTile* tile) const {
  constexpr std::size_t most_printed = 100'000;
  Exhibit& made = *take.scene;
  RunOptions options = project->running;
  options.seed = wishes.seed;
  options.settings = settings();
  options.guidance = backdrop->guidance;
  options.tile = tile;
  options.history = &made.history;
  options.recipe = &made.recipe.emplace();
  if (is_draft) options.baking = draft_baking;
  options.print = [&](std::string_view text) { take.printed += take.printed.size() < most_printed ? text : ""; };
  options.save_file = [](const Path&, const std::string&) {};
  bool has_snapshot = false;
  const auto keep = [&](const Scene& scene) {
    take.before = std::make_shared<Exhibit>(scene, project->limits, take.scene);
  };
  if (!tile) {
    options.take_snapshot = [&](std::string_view, const Scene& scene) {
      if (!std::exchange(has_snapshot, true)) keep(scene);
    };
    if (!project->input && !compilation->program->calls("save_snapshot")) options.before_filters = keep;
  }

  try {
    const Deadline deadline(made.budget);
    Understanding understanding = backdrop->understanding;
    if (!compilation->program->run(made.scene, options, take.diagnostics, &understanding)) return;
    made.glb();
    take.is_success = true;
  } catch (const std::exception&) {
    take.diagnostics.error({}, as_error(std::current_exception()));
  }
}

}  // namespace pfl::viewer
