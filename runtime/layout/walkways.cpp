#include "runtime/layout/walkways.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "runtime/geometry/box_index.h"
#include "runtime/scene/mounts.h"

namespace pfl::layout {
namespace {

constexpr double head_height = 1.7;
/// Half the width of a gap that one can just pass.
constexpr double shoulder = 0.25;
constexpr int longest_side = 1000;
/// In cells. Nobody misses a corner that is so small.
constexpr std::size_t largest_nook = 50;

std::set<ObjectId> doors_in(const Obstacles& obstacles, const Bounds& window) {
  Venue& venue = obstacles.venue();
  const auto is_door = [&](ObjectId id) { return venue.traits_of(venue.scene()[id].class_id).is_door; };
  std::set<ObjectId> doors;
  for (const Patch* patch : obstacles.near(window)) doors.insert(find_holder(venue.scene(), patch->object, is_door));
  doors.erase(no_id);
  return doors;
}

/// The solver puts such things anywhere, so they must not bar the way where a rug or a threshold lifts them a little.
bool is_stepped_over(Venue& venue, const Patch& patch, double level) {
  if (patch.box.max.y <= level + step_height || patch.box.min.y > level + 2 * step_height ||
      patch.box.size().y > step_height)
    return false;
  const Scene& scene = venue.scene();
  const ObjectId thing = find_holder(scene, patch.object, [&](ObjectId id) { return mount_of(scene, id).has_value(); });
  return thing != no_id && venue.index().body_of(thing).box.size().y <= step_height;
}

Bounds window_around(const Bounds& box, double margin) {
  return {{box.min.x - margin, box.min.y - step_height, box.min.z - margin},
          {box.max.x + margin, box.min.y + head_height, box.max.z + margin}};
}

/// Whether two areas that matter were one before.
bool splits_within(const Obstacles& obstacles, const Block& added, const std::optional<Block>& removed, double margin) {
  const Bounds window = window_around(added.in_world(), margin);
  WalkGrid before(obstacles, window, added.in_world().min.y);
  WalkGrid after = before;
  if (removed) before.block(*removed);
  after.block(added);
  const WalkGrid::Areas old_areas = before.areas();
  const WalkGrid::Areas new_areas = after.areas();

  std::vector<std::size_t> weights(std::ranges::max(new_areas) + 1);
  for (std::size_t cell = 0; cell < new_areas.size(); ++cell)
    weights[new_areas[cell]] += after.is_at_border(cell) ? largest_nook + 1 : 1;
  // The way to a door may be in the window although the door is not.
  for (const ObjectId door : doors_in(obstacles, grown(window, Vec3(1, 0, 1)))) {
    for (const double side : {1.0, -1.0}) {
      const std::vector<std::size_t> cells = after.approach(obstacles.venue().stance_of(door), side);
      const auto is_open_in = [&](const WalkGrid::Areas& areas) {
        return std::ranges::any_of(cells, [&](std::size_t cell) { return areas[cell] != 0; });
      };
      if (is_open_in(old_areas) && !is_open_in(new_areas)) return true;
      for (const std::size_t cell : cells) weights[new_areas[cell]] += largest_nook + 1;
    }
  }
  std::vector<std::uint32_t> heirs(std::ranges::max(old_areas) + 1);
  for (std::size_t cell = 0; cell < new_areas.size(); ++cell) {
    const std::uint32_t area = new_areas[cell];
    if (area == 0 || old_areas[cell] == 0 || weights[area] <= largest_nook) continue;
    if (const std::uint32_t heir = std::exchange(heirs[old_areas[cell]], area); heir != 0 && heir != area) return true;
  }
  return false;
}

}  // namespace

// The level is rounded, so that a rug and the floor below it share their stamps.
WalkGrid::WalkGrid(const Bounds& window, double level)
    : first_(glm::floor(Vec2(window.min.x, window.min.z) / cell_size)),
      size_(glm::clamp(glm::ceil(inward(window.max)), 1.0, double{longest_side})),
      level_(std::round(level * 50) / 50),
      cells_(static_cast<std::size_t>(size_.x) * static_cast<std::size_t>(size_.y)) {}

WalkGrid::WalkGrid(const Obstacles& obstacles, const Bounds& window, double level,
                   const SceneIndex::PatchFilter& hinders)
    : WalkGrid(window, level) {
  constexpr double widest_stamp = 6;
  const Bounds reach = grown(window, Vec3(shoulder + cell_size, 0, shoulder + cell_size));
  for (const Patch* patch : obstacles.near(reach)) {
    const bool is_in_the_way = (!hinders || hinders(*patch)) && !is_stepped_over(obstacles.venue(), *patch, level_);
    if (largest(patch->box.size()) <= widest_stamp) {
      add_stamp(obstacles.venue(), *patch, is_in_the_way);
    } else {
      add(*patch, reach, is_in_the_way);
    }
  }
}

// Each thing that is placed looks at its neighbours again, so their triangles are gone through only once.
void WalkGrid::add_stamp(Venue& venue, const Patch& patch, bool hinders) {
  Stamp& stamp = venue.stamp_of(patch, level_);
  const ModelId model = venue.scene()[patch.object].model;
  if (stamp.patch.source != patch.source || stamp.patch.transform != patch.transform || stamp.model != model) {
    const Bounds window = grown(patch.box, shoulder + cell_size);
    WalkGrid own(window, level_);
    own.add(patch, window, true);
    stamp = {patch, model, own.first_, own.size_, std::move(own.cells_)};
  }
  const glm::ivec2 offset = glm::clamp(stamp.first - first_, -Vec2(stamp.size), Vec2(size_));
  const glm::ivec2 low = glm::max(offset, 0);
  const glm::ivec2 high = glm::min(offset + stamp.size, size_);
  const std::uint8_t mask = hinders ? HasFloor | IsBlocked : HasFloor;
  for (int y = low.y; y < high.y && low.x < high.x; ++y) {
    std::uint8_t* row = &cells_[static_cast<std::size_t>(y) * size_.x + low.x];
    const std::uint8_t* marks =
        &stamp.cells[static_cast<std::size_t>(y - offset.y) * stamp.size.x + (low.x - offset.x)];
    for (int x = 0; x < high.x - low.x; ++x) row[x] |= marks[x] & mask;
  }
}

void WalkGrid::add(const Patch& patch, const Bounds& window, bool hinders) {
  const double radius = with_slack(glm::length(window.size()) / 2);
  const auto visit = [&](std::uint32_t triangle) {
    const Corners corners = patch.corners(triangle);
    const Bounds box = corner_bounds(corners);
    if (!touches(box, window)) return radius;
    if (box.min.y < level_ + step_height && bearing_normal(patch, patch.normal(corners)))
      fill(between_heights(corners, level_ - step_height, level_ + step_height), HasFloor);
    if (hinders && box.max.y > level_ + step_height && !is_blocked_around(box)) {
      const std::vector<Vec3> polygon = between_heights(corners, level_ + step_height, level_ + head_height);
      fill(polygon, IsBlocked);
      block_along(polygon);
    }
    return radius;
  };
  if (encloses(grown(window, 1), patch.box)) {
    for (std::uint32_t triangle = 0; triangle < patch.triangle_count(); ++triangle) visit(triangle);
  } else {
    patch.around(window.center(), radius, visit);
  }
}

// Most triangles of a detailed thing add nothing to what the earlier ones have blocked.
bool WalkGrid::is_blocked_around(const Bounds& box) const {
  constexpr double reach = shoulder / cell_size + 1e-6;
  const Vec2 from = inward(box.min);
  const Vec2 to = inward(box.max);
  const glm::ivec2 low = glm::clamp(glm::ceil(from - reach), Vec2(0), Vec2(size_));
  const glm::ivec2 high = glm::clamp(glm::floor(to + reach), Vec2(-1), Vec2(size_ - 1));
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      if (cells_[static_cast<std::size_t>(y) * size_.x + x] & IsBlocked) continue;
      const Vec2 gap = Vec2(x, y) - glm::clamp(Vec2(x, y), from, to);
      if (glm::dot(gap, gap) < reach * reach) return false;
    }
  }
  return true;
}

void WalkGrid::fill(std::span<const Vec3> polygon, Cell mark) {
  // Wide enough to bridge the joints between tiles and boards.
  constexpr double overlap = 0.2;
  Interval rows{unlimited, -unlimited};
  for (const Vec3& corner : polygon)
    rows = {std::min(rows.from, inward(corner).y), std::max(rows.to, inward(corner).y)};
  const double last_row = std::min(rows.to + overlap, size_.y - 1.0);
  for (double row = std::max(std::ceil(rows.from - overlap), 0.0); row <= last_row; ++row) {
    const double y = std::clamp(row, rows.from, rows.to);
    Interval span{unlimited, -unlimited};
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Vec2 a = inward(polygon[i]);
      const Vec2 b = inward(polygon[(i + 1) % polygon.size()]);
      if ((a.y - y) * (b.y - y) > 0) continue;
      const double x = a.y == b.y ? a.x : glm::mix(a.x, b.x, (y - a.y) / (b.y - a.y));
      span = {std::min(span.from, x), std::max(span.to, x)};
    }
    const double last = std::min(span.to + overlap, size_.x - 1.0);
    for (double x = std::max(std::ceil(span.from - overlap), 0.0); x <= last; ++x)
      cells_[static_cast<std::size_t>(row * size_.x + x)] |= mark;
  }
}

void WalkGrid::block_along(std::span<const Vec3> polygon) {
  constexpr double reach = shoulder / cell_size;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec2 from = inward(polygon[i]);
    const Vec2 along = inward(polygon[(i + 1) % polygon.size()]) - from;
    const double squared = glm::dot(along, along);
    if (squared == 0 && i > 0) continue;
    const glm::ivec2 low = glm::clamp(glm::ceil(glm::min(from, from + along) - reach), Vec2(0), Vec2(size_));
    const glm::ivec2 high = glm::clamp(glm::floor(glm::max(from, from + along) + reach), Vec2(-1), Vec2(size_ - 1));
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        std::uint8_t& cell = cells_[static_cast<std::size_t>(y) * size_.x + x];
        if (cell & IsBlocked) continue;
        const Vec2 offset = Vec2(x, y) - from;
        const Vec2 gap = offset - along * (squared > 0 ? std::clamp(glm::dot(offset, along) / squared, 0.0, 1.0) : 0.0);
        if (glm::dot(gap, gap) < reach * reach) cell |= IsBlocked;
      }
    }
  }
}

void WalkGrid::block(const Block& block) {
  const auto corner = [&](double x, double z) { return transform_point(block.frame, {x, 0, z}); };
  const Bounds& box = block.box;
  const std::array plan{corner(box.min.x, box.min.z), corner(box.max.x, box.min.z), corner(box.max.x, box.max.z),
                        corner(box.min.x, box.max.z)};
  fill(plan, IsBlocked);
  block_along(plan);
}

WalkGrid::Areas WalkGrid::areas() const {
  const auto width = static_cast<std::size_t>(size_.x);
  Areas areas(cells_.size());
  std::uint32_t count = 0;
  std::vector<std::size_t> pending;
  const auto reach = [&](std::size_t cell) {
    if (cells_[cell] != HasFloor || areas[cell] != 0) return;
    areas[cell] = count;
    pending.push_back(cell);
  };
  for (std::size_t start = 0; start < cells_.size(); ++start) {
    if (cells_[start] != HasFloor || areas[start] != 0) continue;
    ++count;
    for (reach(start); !pending.empty();) {
      const std::size_t cell = pending.back();
      pending.pop_back();
      if (cell % width > 0) reach(cell - 1);
      if (cell % width + 1 < width) reach(cell + 1);
      if (cell >= width) reach(cell - width);
      if (cell + width < cells_.size()) reach(cell + width);
    }
  }
  return areas;
}

std::vector<std::size_t> WalkGrid::approach(const Stance& door, double side) const {
  std::vector<std::size_t> cells;
  if (std::abs(door.frame[3].y - level_) > step_height + 0.1) return cells;
  for (const double out : {0.3, 0.4, 0.5}) {
    for (const double share : {-0.25, -0.125, 0.0, 0.125, 0.25}) {
      const Vec2 cell = glm::round(inward(door.at({share * door.size.x, 0, side * (door.size.z / 2 + out)})));
      if (cell.x >= 0 && cell.y >= 0 && cell.x < size_.x && cell.y < size_.y)
        cells.push_back(static_cast<std::size_t>(cell.y * size_.x + cell.x));
    }
  }
  return cells;
}

bool WalkGrid::is_at_border(std::size_t cell) const {
  const auto width = static_cast<std::size_t>(size_.x);
  return cell < width || cell + width >= cells_.size() || cell % width == 0 || cell % width + 1 == width;
}

// If the ways around it stay open within a window, so do all ways that pass through that window.
bool blocks_the_way(const Obstacles& obstacles, const Block& added, const std::optional<Block>& removed) {
  constexpr double first_margin = 0.7;
  constexpr double second_margin = 5;
  return added.box.size().y > step_height && splits_within(obstacles, added, removed, first_margin) &&
         splits_within(obstacles, added, removed, second_margin);
}

bool is_reachable(Venue& venue, ObjectId door) {
  constexpr double margin = 12;
  const Obstacles obstacles(venue);
  const Stance stance = venue.stance_of(door);
  const Vec3 foot = stance.frame[3];
  const Bounds window = window_around({foot, foot}, margin);
  const WalkGrid grid(obstacles, window, foot.y);
  const WalkGrid::Areas now = grid.areas();
  const WalkGrid::Areas bare = WalkGrid(obstacles, window, foot.y, [&](const Patch& patch) {
                                 const Traits& traits = venue.traits_at(patch.object);
                                 return traits.is_built_in || !venue.is_within(patch.object, &Traits::is_loose);
                               }).areas();
  std::vector<std::size_t> sizes(std::ranges::max(now) + 1);
  for (const std::uint32_t area : now) ++sizes[area];
  const auto areas_before = [&](ObjectId id, double side, const WalkGrid::Areas& areas) {
    std::set<std::uint32_t> found;
    for (const std::size_t cell : grid.approach(venue.stance_of(id), side)) found.insert(areas[cell]);
    found.erase(0);
    return found;
  };
  const auto share_one = [](const std::set<std::uint32_t>& a, const std::set<std::uint32_t>& b) {
    return std::ranges::any_of(a, [&](std::uint32_t area) { return b.contains(area); });
  };
  const std::set<ObjectId> doors = doors_in(obstacles, grown(window, Vec3(-margin / 3, 0, -margin / 3)));
  for (const double side : {1.0, -1.0}) {
    const std::set<std::uint32_t> room = areas_before(door, side, bare);
    const std::set<std::uint32_t> reached = areas_before(door, side, now);
    std::size_t free_count = 0;
    std::size_t reached_count = 0;
    bool leads_away = false;
    for (std::size_t cell = 0; cell < now.size(); ++cell) {
      if (now[cell] == 0 || !room.contains(bare[cell])) continue;
      free_count += sizes[now[cell]] > largest_nook ? 1 : 0;
      reached_count += reached.contains(now[cell]) ? 1 : 0;
      leads_away = leads_away || (reached.contains(now[cell]) && grid.is_at_border(cell));
    }
    if (room.empty() || leads_away) continue;
    if (reached_count == 0 || 2 * reached_count < free_count) return false;
    for (const ObjectId other : doors) {
      for (const double other_side : {1.0, -1.0}) {
        // A door that is itself barred is reported by itself.
        const std::set<std::uint32_t> before_other = areas_before(other, other_side, now);
        if (!before_other.empty() && share_one(room, areas_before(other, other_side, bare)) &&
            !share_one(reached, before_other))
          return false;
      }
    }
  }
  return true;
}

}  // namespace pfl::layout
