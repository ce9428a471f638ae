// What one walks on, and what is overhead indoors.
#include <algorithm>

#include "runtime/classify/reading.h"

namespace pfl::classify {
namespace {

enum class Level : std::uint8_t { None, Room, Terrace, Canopy, Land };

bool bounds_a_room(Use use) { return use == Use::Wall || is_opening(use); }

class LevelFinder {
 public:
  explicit LevelFinder(Reading& reading) : reading_(reading), survey_(reading.survey) {
    std::vector<BoxIndex::Entry> boxes;
    for (Index id = 0; id < reading.structures.size(); ++id)
      if (!reading.structures[id].walls.empty()) boxes.push_back({reading.structures[id].bounds, id});
    structures_ = BoxIndex(std::move(boxes));
  }

  void find() {
    for (const Sheet& sheet : reading_.sheets) {
      survey_.scene.budget().poll();
      if (const auto structure = balcony_of(sheet))
        add(Level::Terrace, *structure, reading_.free_patches(sheet.patches));
      if (!can_be_walked_on(sheet)) continue;
      std::map<std::pair<Level, Index>, Indices> found;
      const Indices nearby = structures_.touching(grown(sheet.bounds, 0.6));
      const bool is_high = sheet.area >= 6 && is_aloft(sheet);
      for (const Index patch : reading_.free_patches(sheet.patches))
        found[level_of(patch, sheet, nearby, is_high)].push_back(patch);
      for (const auto& [level, patches] : found) add(level.first, level.second, patches);
    }
  }

 private:
  bool can_be_walked_on(const Sheet& sheet) const {
    const Use named = reading_.named_use(sheet.patches[0]);
    const Placement& placement = survey_.placement_of(sheet.patches[0]);
    if (sheet.facing != Facing::Up && sheet.facing != Facing::Sloped) return false;
    if (named == Use::Floor || named == Use::Land) return placement.claimant != no_id || sheet.area >= 1;
    if (named != Use::None && (placement.claim->is_settled() || named == Use::Roof)) return false;
    if (sheet.facing == Facing::Sloped)
      return sheet.area > 40 && sheet.bounds.size().y < 0.35 * plan_length(sheet.bounds);
    return sheet.area >= 1.5 && (sheet.is_broad() || sheet.area > 25) && !is_top_of_furniture(sheet);
  }

  /// The structure whose upstairs door opens onto the sheet.
  std::optional<Index> balcony_of(const Sheet& sheet) const {
    if (sheet.facing != Facing::Up || sheet.area < 1 || sheet.area > 30 || sheet.breadth < 0.3 || sheet.sky < 0.15)
      return std::nullopt;
    for (const Index id : survey_.patches_touching(grown(sheet.bounds, 0.3))) {
      if (reading_.use_of(id) != Use::Door) continue;
      const Index structure = reading_.elements[reading_.element_of[id]].structure;
      const bool is_at_its_foot = reading_[id].bounds.max.y > sheet.bounds.max.y + 1;
      if (structure != no_id && is_at_its_foot &&
          sheet.bounds.min.y > reading_.structures[structure].bounds.min.y + 1.8)
        return structure;
    }
    return std::nullopt;
  }

  bool is_top_of_furniture(const Sheet& sheet) const {
    if (sheet.area > 14) return false;
    const Index id = reading_.largest_of(sheet.patches);
    if (reading_.is_furniture_sized(id)) return true;
    const auto below = survey_.cast({reading_[id].point, -up, 0.3, 1.5}, [&](Index other) {
      return reading_[other].facing == Facing::Up && reading_.sheet_of[other] != no_id &&
             reading_.sheets[reading_.sheet_of[other]].area > sheet.area;
    });
    return below.has_value();
  }

  /// The structure whose walls stand all round the point.
  Index enclosing_structure(const Vec3& point) const {
    std::map<Index, int> votes;
    for (const Vec3& way : compass)
      if (const auto hit =
              survey_.cast({point, way, 0, 60}, [this](Index patch) { return bounds_a_room(reading_.use_of(patch)); });
          hit && glm::dot(reading_[hit->patch].normal, way) < 0)
        ++votes[reading_.elements[reading_.element_of[hit->patch]].structure];
    for (const auto& [structure, count] : votes)
      if (count >= 5) return structure;
    return no_id;
  }

  /// Some points of the patch that have a ceiling above, if they are `ratio` times the others. Those under a solid
  /// house have no say.
  std::vector<Vec3> covered_points(Index id, double ratio) const {
    std::vector<Vec3> covered;
    std::size_t bare = 0;
    for (const Vec3& point : survey_.points_on(id, reading_[id].area > 2 ? 9 : 1)) {
      const auto above = survey_.first_face({point, up, 1.5, 40});
      if (!above) ++bare;
      if (above && (above->first || reading_[id].sky == 0)) covered.push_back(point);
    }
    return static_cast<double>(covered.size()) > ratio * static_cast<double>(bare) ? covered : std::vector<Vec3>();
  }

  /// A room whose ceiling and near walls are left out, so that one can look in.
  bool is_open_room(const Structure& structure, const Sheet& sheet, const Patch& patch) const {
    const double span = plan_length(structure.bounds);
    const bool is_near = touches(grown(structure.bounds, 0.5), {patch.point, patch.point});
    const bool is_at_their_foot = std::ranges::any_of(structure.walls, [&](Index wall) {
      return std::abs(reading_.elements[wall].bounds.min.y - patch.point.y) < 0.3;
    });
    if (!is_at_their_foot && sheet.area < 0.2 * span * span) return false;
    return !structure.has_roof && !is_green(patch.tint) && sheet.reach.size().y < 1 &&
           (sheet.area <= span * span || (is_near && sheet.area <= 4 * span * span));
  }

  bool has_railing(const Patch& patch, const Sheet& sheet) const {
    return std::ranges::count_if(compass, [&](const Vec3& way) {
             return std::ranges::any_of(std::array{0.15, 0.5, 0.85, 0.95, 1.05}, [&](double height) {
               return survey_.cast({patch.point + up * height, way, 0, plan_length(sheet.bounds)}).has_value();
             });
           }) >= 6;
  }

  /// On posts or on a building, with nothing large on top.
  bool is_aloft(const Sheet& sheet) const {
    if (plan_length(sheet.reach) > 70 || sheet.sky < 0.4 || !sheet.is_broad()) return false;
    const auto is_beneath = [&](Index id) {
      const Structure& structure = reading_.structures[id];
      return structure.has_roof && structure.bounds.max.y < sheet.bounds.min.y + 0.5 &&
             covers_in_plan(grown(structure.bounds, 3), sheet.reach);
    };
    if (std::ranges::any_of(structures_.touching(grown(sheet.bounds, Vec3(0, 4, 0))), is_beneath)) return true;
    const Bounds& piece = survey_.pieces[reading_[sheet.patches[0]].piece].bounds;
    if (sheet.bounds.min.y - piece.min.y > 4) return false;
    const auto is_post = [&](Index id) {
      const Bounds& box = reading_[id].bounds;
      return reading_[id].facing == Facing::Upright && box.min.y < piece.min.y - headroom &&
             box.max.y < sheet.bounds.max.y + 0.3;
    };
    const auto stands_on_it = [&](Index id) { return reading_.structures[id].bounds.min.y > sheet.bounds.min.y - 0.5; };
    return std::ranges::any_of(survey_.patches_touching(grown(piece, 0.1)), is_post) &&
           std::ranges::none_of(structures_.touching(grown(sheet.bounds, 0.3)), stands_on_it);
  }

  /// `nearby` are the structures that the sheet touches.
  std::optional<std::pair<Level, Index>> built_level(Index id, const Sheet& sheet, const Indices& nearby) const {
    const Patch& patch = reading_[id];
    // The floor of a room may run on into its terrace.
    const bool is_within = covers_in_plan(grown(reading_.structures[nearby[0]].bounds, 1), patch.bounds);
    const std::vector<Vec3> covered = covered_points(id, is_within ? 0.4 : 2);
    const Index around = covered.empty() ? no_id : enclosing_structure(covered[covered.size() / 2] + up * 1.2);
    if (around != no_id && (patch.sky < 0.15F || (is_within && patch.area > 10))) return {{Level::Room, around}};
    for (const Index near : nearby) {
      const Structure& structure = reading_.structures[near];
      if (patch.point.y < structure.bounds.max.y - 1.5 && is_open_room(structure, sheet, patch))
        return {{Level::Room, near}};
    }
    const Structure& first = reading_.structures[nearby[0]];
    if (!first.has_roof || is_green(patch.tint) || !sheet.is_broad() || sheet.area > 60 || patch.sky == 0 ||
        patch.open <= 0.5F || patch.breadth < 0.3 || !covers_in_plan(grown(first.bounds, 6), sheet.reach))
      return std::nullopt;
    if (patch.point.y > first.bounds.min.y + 1.8)
      return {{has_railing(patch, sheet) ? Level::Terrace : Level::Canopy, nearby[0]}};
    return covered.empty() || patch.area < 1 || covers_in_plan(grown(patch.bounds, 0.5), first.bounds) ||
                   patch.sky > 0.5F
               ? std::nullopt
               : std::optional(std::pair(Level::Terrace, nearby[0]));
  }

  /// Many artists call the floor of a room its ground.
  bool is_surely_land(Index id, const Sheet& sheet, const Indices& nearby) const {
    const Placement& placement = survey_.placement_of(id);
    if (reading_.named_use(id) != Use::Land) return false;
    if (placement.claim->is_settled()) return true;
    const bool lies_within_walls = std::ranges::any_of(
        nearby, [&](Index near) { return covers_in_plan(grown(reading_.structures[near].bounds, 1.5), sheet.bounds); });
    if (lies_within_walls && placement.claim->class_id == ground_) return false;
    return placement.claimant != no_id || reading_[id].sky > 0.1F;
  }

  std::pair<Level, Index> level_of(Index id, const Sheet& sheet, const Indices& nearby, bool is_high) const {
    const Patch& patch = reading_[id];
    if (is_surely_land(id, sheet, nearby)) return {Level::Land, no_id};
    const bool is_named_floor = reading_.named_use(id) == Use::Floor;
    if (const auto level = nearby.empty() || sheet.facing != Facing::Up ? std::nullopt : built_level(id, sheet, nearby))
      return {is_named_floor && level->first == Level::Canopy ? Level::Terrace : level->first, level->second};
    if (is_named_floor && (nearby.empty() || survey_.placement_of(id).claim->is_settled() || sheet.area < 30))
      return {nearby.empty() ? Level::Room : Level::Terrace, no_id};
    if (is_high) return {Level::Canopy, nearby.empty() ? no_id : nearby[0]};
    const Vec3 object = survey_.own_sizes[survey_.placement_of(id).object];
    const bool is_slab = object.y < 0.15 * object.z && sheet.area >= 3;
    if (is_slab && sheet.area < 40 && reading_.structures.empty() && !is_green(patch.tint) &&
        !is_like_asphalt(sheet.patches))
      return {Level::Room, no_id};
    const bool is_wide =
        is_slab ||
        (nearby.empty() ? sheet.area >= 25 : sheet.area >= 5 && (sheet.is_broad() || sheet.facing == Facing::Sloped));
    const bool is_built_over = std::ranges::any_of(nearby, [&](Index near) {
      const Structure& structure = reading_.structures[near];
      return structure.has_roof && covers_in_plan(grown(structure.bounds, 0.3), sheet.bounds) &&
             (patch.open < 0.5F || patch.sky == 0 ||
              (patch.point.y > structure.bounds.min.y + 1 && !is_green(patch.tint)));
    });
    return {is_wide && sheet.sky > 0.05 && !is_built_over ? Level::Land : Level::None, no_id};
  }

  bool is_like_asphalt(const Indices& patches) const {
    double dark = 0;
    for (const Index id : patches)
      if (brightness(reading_[id].tint) < 0.42F && colorfulness(reading_[id].tint) < 0.07F) dark += reading_[id].area;
    return dark > 0.7 * survey_.area_of(patches);
  }

  /// A floor that runs on under the walls is one for each room, as far as its patches allow.
  std::vector<Indices> rooms_of(const Indices& patches) const {
    DisjointSets sets(patches.size());
    for (Index i = 0; i < patches.size(); ++i) {
      const Patch& patch = reading_[patches[i]];
      for (const Index other : survey_.patches_touching(grown(patch.bounds, 0.3))) {
        const auto found = std::ranges::lower_bound(patches, other);
        const auto j = static_cast<Index>(found - patches.begin());
        if (found == patches.end() || *found != other || sets.find(i) == sets.find(j)) continue;
        const Vec3 way = reading_[other].point - patch.point;
        // Above the doors.
        const Ray across{patch.point + up * 2.25, way / std::max(glm::length(way), 1e-9), 0, glm::length(way)};
        if (glm::length(way) < 0.01 || !survey_.cast(across, reading_.only(Use::Wall))) sets.join(i, j);
      }
    }
    std::vector<Indices> rooms = sets.sort_into_sets(indices_below(patches.size()));
    for (Indices& room : rooms)
      for (Index& patch : room) patch = patches[patch];
    return rooms;
  }

  Claim land_claim(const Indices& patches) const {
    const Index id = reading_.largest_of(patches);
    const MaterialNaming& material = reading_.naming.materials[survey_.placement_of(id).material];
    if (material.substance && reading_.classes.is(*material.substance, "Asphalt"))
      return reading_.by_shape("Road", 0.7, "it is level asphalt, out of doors");
    const Bounds& own = survey_.pieces[reading_[id].piece].bounds;
    const bool bears_a_house = std::ranges::any_of(structures_.touching(grown(own, 0.3)), [&](Index structure) {
      return covers_in_plan(grown(own, 0.3), reading_.structures[structure].bounds);
    });
    if (is_like_asphalt(patches) && !bears_a_house)
      return reading_.by_shape("Road", 0.5, "it is level, dark grey and out of doors");
    if (is_green(reading_[id].tint)) return reading_.by_shape("Ground", 0.8, "it is wide, green and open to the sky");
    return reading_.by_shape("Ground", 0.65, "it is wide, low and open to the sky");
  }

  void add(Level level, Index structure, const Indices& patches) {
    if (level == Level::Land) {
      // By material, which is all that tells a road from the lawn beside it.
      std::map<Index, Indices> by_material;
      for (const Index patch : patches) by_material[reading_[patch].placement].push_back(patch);
      for (const auto& [material, some] : by_material) reading_.add(land_claim(some), some);
    } else if (level == Level::Terrace && survey_.area_of(patches) >= 0.9) {
      reading_.add(reading_.by_shape("Floor", 0.6, "it is the level of a porch or balcony"), patches, structure);
    } else if (level == Level::Canopy && survey_.area_of(patches) >= 3) {
      reading_.add(reading_.by_shape("Roof", 0.6, "it is a canopy, well above the ground"), patches, structure);
    } else if (level == Level::Room) {
      for (const Indices& room : rooms_of(patches)) {
        if (survey_.area_of(room) < 1 && reading_.named_use(room[0]) != Use::Floor) continue;
        const Index floor =
            reading_.add(reading_.by_shape("Floor", 0.8, "it is level, at the foot of walls"), room, structure);
        reading_.elements[floor].is_indoors = true;
      }
    }
  }

  Reading& reading_;
  const Survey& survey_;
  const ClassId ground_ = reading_.classes["Ground"];
  BoxIndex structures_;
};

}  // namespace

void find_floors_and_land(Reading& reading) { LevelFinder(reading).find(); }

void find_ceilings(Reading& reading) {
  for (const Sheet& sheet : reading.sheets) {
    if (sheet.facing != Facing::Down || sheet.area < 1) continue;
    const Use named = reading.named_use(sheet.patches[0]);
    const Placement& placement = reading.survey.placement_of(sheet.patches[0]);
    if (named != Use::None && named != Use::Ceiling && placement.claim->is_settled()) continue;
    Indices overhead;
    Index structure = no_id;
    for (const Index id : reading.free_patches(sheet.patches)) {
      const Patch& patch = reading[id];
      // Through furniture, but not through a lower ceiling.
      const auto below = reading.survey.cast({patch.point, -up, 1e-3}, [&](Index other) {
        return reading.use_of(other) == Use::Floor || reading[other].area > 8;
      });
      const Element* floor =
          below && !reading.is_free(below->patch) ? &reading.elements[reading.element_of[below->patch]] : nullptr;
      const bool is_over_a_room = floor && floor->is_indoors && below->distance > 1.8 && sheet.width() >= 0.7 &&
                                  patch.sky < 0.1F && !reading.is_furniture_sized(id);
      if (is_over_a_room) structure = floor->structure;
      if (is_over_a_room || named == Use::Ceiling) overhead.push_back(id);
    }
    if (reading.survey.area_of(overhead) < 1) continue;
    reading.add(reading.by_shape("Ceiling", 0.8, "it faces down on a room's floor"), overhead, structure);
  }
}

}  // namespace pfl::classify
