// Where a person can walk, on a grid over one level of a floor.
#pragma once

#include "runtime/layout/fit.h"

namespace pfl::layout {

/// People step over what is lower.
constexpr double step_height = 0.25;

class WalkGrid {
 public:
  /// 0 where nobody can stand, and else a number for each area that hangs together.
  using Areas = std::vector<std::uint32_t>;
  static constexpr double cell_size = 0.1;

  /// Covers `window`, for the floor at `level`. Only what `hinders` is in the way, and all else is only floor.
  WalkGrid(const Obstacles& obstacles, const Bounds& window, double level, const SceneIndex::PatchFilter& hinders = {});

  void block(const Block& block);
  Areas areas() const;
  /// The cells from which one goes through a door, on the side of its front (1) or its back (-1).
  std::vector<std::size_t> approach(const Stance& door, double side) const;
  bool is_at_border(std::size_t cell) const;

 private:
  enum Cell : std::uint8_t { HasFloor = 1, IsBlocked = 2 };

  /// With nothing marked.
  WalkGrid(const Bounds& window, double level);

  Vec2 inward(const Vec3& point) const { return Vec2(point.x, point.z) / cell_size - first_; }
  void add(const Patch& patch, const Bounds& window, bool hinders);
  void add_stamp(Venue& venue, const Patch& patch, bool hinders);
  bool is_blocked_around(const Bounds& box) const;
  void fill(std::span<const Vec3> polygon, Cell mark);
  void block_along(std::span<const Vec3> polygon);

  Vec2 first_;
  glm::ivec2 size_;
  double level_;
  std::vector<std::uint8_t> cells_;
};

/// Whether `added` would cut a door, or a larger piece of the floor, off from the rest. `removed` is where it was.
bool blocks_the_way(const Obstacles& obstacles, const Block& added, const std::optional<Block>& removed = {});

/// Whether one can get from each side of the door that has a floor to most of that floor, and to the other doors on it.
/// Only loose things can bar it: what the building itself cuts off does not count.
bool is_reachable(Venue& venue, ObjectId door);

}  // namespace pfl::layout
