// Roofs: what rests on walls and faces the sky.
#include <algorithm>

#include "runtime/classify/reading.h"

namespace pfl::classify {
namespace {

class RoofFinder {
 public:
  explicit RoofFinder(Reading& reading) : reading_(reading), survey_(reading.survey) {
    std::vector<BoxIndex::Entry> boxes;
    for (const Structure& structure : reading.structures)
      for (const Index wall : structure.walls) boxes.push_back({reading.elements[wall].bounds, wall});
    walls_ = BoxIndex(std::move(boxes));
  }

  void find() {
    for (const Sheet& sheet : reading_.sheets) {
      survey_.scene.budget().poll();
      const bool faces_up = sheet.facing == Facing::Up || sheet.facing == Facing::Sloped;
      if (faces_up && (reading_.named_use(sheet.patches[0]) == Use::Roof || is_roof(sheet))) take(sheet);
    }
    for (const Sheet& sheet : rough_slopes())
      if (is_roof(sheet)) take(sheet);
    for (auto& [structure, patches] : by_structure_) {
      for (const Indices& cluster : survey_.clusters(patches, 0.4))
        reading_.add(reading_.by_shape("Roof", 0.8, "it rests on walls and faces the sky"), cluster, structure);
      if (structure == no_id) continue;
      // The tops of the cupboards in an open room cover little of it.
      double covered = 0;
      const double base = reading_.structures[structure].bounds.min.y;
      for (const Index id : patches)
        covered += reading_[id].point.y > base + 1.5 ? reading_[id].area * reading_[id].normal.y : 0;
      const Vec3 size = reading_.structures[structure].bounds.size();
      reading_.structures[structure].has_roof =
          (covered > std::max(0.12 * size.x * size.z, 2.0) && std::min(size.x, size.z) > 1.5) ||
          reading_.structures[structure].is_named;
    }
  }

 private:
  /// Pantiles, thatch and corrugated iron lie in no plane, but their slopes of one material still fill a plan.
  std::vector<Sheet> rough_slopes() const {
    std::map<Index, Indices> by_placement;
    for (Index id = 0; id < survey_.patches.size(); ++id) {
      const Patch& patch = reading_[id];
      if (patch.facing == Facing::Sloped && patch.sky > 0.1F && !is_taken_[id] && reading_.is_free(id) &&
          !is_green(patch.tint) && !walls_.touching(grown(patch.bounds, 4)).empty())
        by_placement[patch.placement].push_back(id);
    }
    std::vector<Sheet> slopes;
    for (const auto& [placement, patches] : by_placement) {
      for (Indices& cluster : survey_.clusters(patches, 0.05)) {
        Sheet sheet = reading_.sheet_from(std::move(cluster));
        const Vec3 size = sheet.bounds.size();
        if (sheet.area >= 5 && sheet.area * sheet.tilt > 0.3 * size.x * size.z) slopes.push_back(std::move(sheet));
      }
    }
    return slopes;
  }

  bool is_roof(const Sheet& sheet) const {
    const Placement& placement = survey_.placement_of(sheet.patches[0]);
    const bool is_named_otherwise =
        is_structural(placement.claim->use) &&
        (placement.claim->is_settled() ||
         (placement.claimant != no_id && placement.claim->use != Use::Wall && placement.claim->use != Use::Ceiling));
    const bool is_wide = sheet.is_broad() || (sheet.facing == Facing::Sloped && sheet.width() >= 0.8);
    if (is_named_otherwise || sheet.sky < 0.2 || sheet.area < 1.5 || !is_wide) return false;
    Bounds built;
    const Element* bearer = nullptr;
    for (const Index id : walls_.touching(underside_of(sheet))) {
      const Element& wall = reading_.elements[id];
      built.include(reading_.structures[wall.structure].bounds);
      // A parapet rises above a flat roof.
      const bool bears = wall.bounds.max.y <= sheet.bounds.max.y + 1.2 && wall.bounds.min.y < sheet.bounds.max.y - 0.5;
      if (bears && (!bearer || plan_length(wall.bounds) > plan_length(bearer->bounds))) bearer = &wall;
    }
    if (built.is_empty() || sheet.bounds.center().y < built.min.y + headroom) return false;
    // The roofs of a terrace run into each other.
    for (const Index id : walls_.touching(grown(sheet.reach, 0.7)))
      if (const Bounds& other = reading_.structures[reading_.elements[id].structure].bounds;
          other.max.y > sheet.reach.min.y && other.min.y < sheet.reach.min.y - headroom)
        built.include(other);
    if (!covers_in_plan(grown(built, std::max(3.5, 0.15 * plan_length(built))), sheet.reach)) return false;
    const bool is_porch = sheet.facing == Facing::Sloped && sheet.width() * sheet.tilt >= 1.6 && sheet.area < 80 &&
                          sheet.bounds.min.y >= built.min.y + headroom;
    return is_porch || (bearer && has_walls_below(sheet, bearer->bounds, plan_length(built)));
  }

  /// Where the walls under it would end. A roof may be a thick slab.
  Bounds underside_of(const Sheet& sheet) const {
    Bounds box = grown(sheet.bounds, 0.7);
    const double bottom = survey_.pieces[reading_[sheet.patches[0]].piece].bounds.min.y;
    box.min.y = std::min(box.min.y, std::max(bottom, sheet.bounds.min.y - 2) - 0.2);
    return box;
  }

  /// Unlike an awning, or a road along the top of a bank.
  bool has_walls_below(const Sheet& sheet, const Bounds& bearer, double span) const {
    Indices patches = sheet.patches;
    std::ranges::stable_sort(patches, std::greater(), [this](Index id) { return reading_[id].area; });
    patches.resize(std::min<std::size_t>(patches.size(), 5));
    const PatchFilter is_wall = [this](Index id) {
      return reading_[id].facing == Facing::Upright && reading_[id].area > 0.3;
    };
    double balance = 0;
    for (const Index id : patches) {
      for (const Vec3& point : survey_.points_on(id, 5)) {
        const Vec3 below(point.x, std::max(std::min(sheet.bounds.min.y, bearer.max.y) - 0.7, bearer.min.y + 0.3),
                         point.z);
        const auto walls = std::ranges::count_if(
            compass, [&](const Vec3& way) { return survey_.cast({below, way, 0, span}, is_wall).has_value(); });
        balance += reading_[id].area * (walls >= 6 ? 3 : -1);
      }
    }
    return balance >= 0;
  }

  Index structure_under(Index id, const Sheet& sheet) const {
    const Patch& patch = reading_[id];
    const ObjectId object = survey_.placement_of(id).object;
    Index best = no_id;
    double least = std::numeric_limits<double>::infinity();
    for (const Index wall : walls_.touching(underside_of(sheet))) {
      const Index structure = reading_.elements[wall].structure;
      const Bounds& bounds = reading_.structures[structure].bounds;
      const Vec3 away = (glm::clamp(patch.point, bounds.min, bounds.max) - patch.point) * Vec3(1, 0, 1);
      const bool is_home = reading_.structures[structure].home == object;
      const double distance = glm::length(away) - (is_home ? 4 : 0) - (0.001 * plan_length(bounds));
      if (distance < least) best = structure;
      least = std::min(least, distance);
    }
    return best;
  }

  void take(const Sheet& sheet) {
    std::map<Index, Index> structure_of_piece;
    for (const Index patch : reading_.free_patches(sheet.patches)) {
      if (reading_.named_use(patch) != Use::Roof && stands_on_something(patch, sheet)) continue;
      is_taken_[patch] = true;
      const auto [entry, is_new] = structure_of_piece.try_emplace(reading_[patch].piece);
      if (is_new) entry->second = structure_under(patch, sheet);
      by_structure_[entry->second].push_back(patch);
    }
  }

  /// The top of a cupboard, of a water tank, or of a thick wall.
  bool stands_on_something(Index patch, const Sheet& sheet) const {
    const Vec3& size = survey_.pieces[reading_[patch].piece].size;
    if (size.z < std::min(0.3 * size.y, 2.0)) return true;
    return reading_.is_furniture_sized(patch) && glm::length(size) > 1.5 && sheet.area < 8;
  }

  Reading& reading_;
  const Survey& survey_;
  BoxIndex walls_;
  std::vector<bool> is_taken_ = std::vector<bool>(survey_.patches.size());
  std::map<Index, Indices> by_structure_;
};

}  // namespace

void find_roofs(Reading& reading) { RoofFinder(reading).find(); }

}  // namespace pfl::classify
