// What lies behind the public classes. In `pfl::api`, the library's own types of the same names need their `pfl::`.
#pragma once

#include <mutex>
#include <set>

#include "compiler/embed/include/pfl/pfl.h"
#include "compiler/program/program.h"
#include "runtime/builtins/registry.h"

namespace pfl::api {

struct Monitor::State {
  std::mutex mutex;
  bool is_cancelled = false;
  /// Of the calls under way.
  std::vector<Budget*> budgets;
};

struct Scene::State {
  /// Meshes that are made on demand point to it, so each call renews it in place.
  Budget budget;
  /// The meshes of a program's constants point to that program's budget.
  std::set<std::shared_ptr<Budget>> program_budgets;
  pfl::Scene scene{budget};
  Understanding understanding;
};

/// Held while a block that is not pure runs.
using Turn = std::timed_mutex;

struct Blocks::State {
  Registry registry;
  std::shared_ptr<Turn> turn;
};

struct Program::State {
  std::shared_ptr<Budget> budget = std::make_shared<Budget>();
  std::unique_ptr<pfl::Program> program;
  std::shared_ptr<Turn> turn;
};

struct detail::Access {
  using ProgramState = Program::State;

  static Monitor::State& state(const Monitor& monitor) { return *monitor.state_; }
  /// Throws a Failure for a scene that was moved from.
  static Scene::State& state(const Scene& scene);
  /// Null if there are none.
  static const auto& state(const Blocks& blocks) { return blocks.state_; }
  static Program program(std::shared_ptr<const ProgramState> state) { return Program(std::move(state)); }

  static Object object(const pfl::Scene& scene, ObjectId id) { return {&scene, id}; }
  static const pfl::Scene& scene_of(const Object& object) { return *static_cast<const pfl::Scene*>(object.scene_); }
  static ObjectId id_of(const Object& object) { return object.id_; }
};

}  // namespace pfl::api
