// A compiled script with its understood input, from which scenes are made as often as the page asks.
#pragma once

#include "compiler/viewer/exhibit.h"
#include "compiler/viewer/project.h"
#include "runtime/scene/world_tile.h"

namespace pfl::viewer {

struct Compilation {
  explicit Compilation(const Limits& limits) : budget(limits) {}

  Budget budget;
  std::string text;
  /// Null after an error.
  std::unique_ptr<Program> program;
  Diagnostics diagnostics;
};

/// The input, or an empty scene.
struct Backdrop {
  explicit Backdrop(const Limits& limits) : budget(limits), scene(budget) {}

  Budget budget;
  Scene scene;
  Understanding understanding;
  Guidance guidance;
  Diagnostics diagnostics;
};

/// Fills in the backdrop, as far as it can without an error.
void load_backdrop(const Project& project, const Files& files, const Program& program, Backdrop& backdrop);

struct Take {
  std::shared_ptr<Exhibit> scene;
  /// Null unless the run has passed a snapshot, or has called a filter on a scene of its own making.
  std::shared_ptr<Exhibit> before;
  bool is_success = false;
  std::string printed;
  Diagnostics diagnostics;
};

struct Staging {
  bool is_endless() const { return compilation->program->calls("world_tile"); }
  /// Whether a draft is any quicker than the real thing.
  bool has_drafts() const { return compilation->program->calls("_paint") && !is_endless(); }
  /// The wishes' settings for params that the script has.
  std::vector<std::pair<std::string, std::string>> settings() const;

  /// In two steps, so that the budget of the take's scene can be stopped while it runs.
  Take prepare() const;
  /// The tile may be null.
  void run(Take& take, bool is_draft, const WorldTile* tile) const;

  const Project* project;
  std::shared_ptr<const Compilation> compilation;
  std::shared_ptr<const Backdrop> backdrop;
  Wishes wishes;
};

}  // namespace pfl::viewer
