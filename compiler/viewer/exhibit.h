// A scene on the page. Several threads may ask about it at once.
#pragma once

#include <mutex>

#include "runtime/geometry/ray_index.h"
#include "runtime/io/json_tree.h"
#include "runtime/scene/history.h"
#include "runtime/scene/recipe.h"

namespace pfl::rendering {
class Stage;
}

namespace pfl::viewer {

class Exhibit {
 public:
  /// It keeps `source` alive, which owns the budgets that the scene was made with.
  Exhibit(Scene start, const Limits& limits, std::shared_ptr<const void> source);
  Exhibit(const Exhibit&) = delete;
  Exhibit& operator=(const Exhibit&) = delete;
  ~Exhibit();

  /// One file that holds all that the scene shows, without colliders and the like. It is made when it is first asked
  /// for.
  const std::string& glb() const;
  /// The thing that a camera sees along a ray, which is in the units of that file. `no_id` if there is none.
  ObjectId thing_at(Ray ray) const;
  /// Where to stand at first, in those units: at the scene's first camera, or as `pfl render` would. Null if it is
  /// empty.
  Json first_view() const;
  /// By its short id. `no_id` if there is none.
  ObjectId find(std::string_view id) const;

 private:
  std::shared_ptr<const void> source_;

 public:
  /// A run may fill these in before any other thread sees them.
  Budget budget;
  Scene scene;
  History history;
  std::optional<Recipe> recipe;
  /// How many of the objects are those of the input.
  std::size_t loaded_count = 0;

 private:
  /// Needs the lock.
  const rendering::Stage& stage() const;

  mutable std::mutex making_;
  mutable std::string glb_;
  mutable std::unique_ptr<rendering::Stage> stage_;
};

/// Its class and why, its attributes, what holds it, who has made and changed it, and its outline.
Json describe_object(const Exhibit& exhibit, ObjectId id);

}  // namespace pfl::viewer
