#include "runtime/classify/reading.h"

#include <algorithm>

#include "runtime/base/parallel.h"

namespace pfl::classify {
namespace {

bool is_compact(const Vec3& size) { return size.x < 2.8 && size.y > 0.3 && size.y < 3 && size.z > 0.35 * size.x; }

bool lie_in_one_plane(const Patch& a, const Patch& b) {
  // Tiles overlap, and are laid by hand.
  const bool is_sloped = a.facing == Facing::Sloped;
  const double tolerance = is_sloped ? 0.15 : 0.06;
  const Vec3& normal = a.area > b.area ? a.normal : b.normal;
  return glm::dot(a.normal, b.normal) > (is_sloped ? 0.93 : 0.985) &&
         std::abs(glm::dot(a.point - b.point, normal)) <= tolerance;
}

/// What is found in one house of a terrace must not depend on the next.
bool are_neighbouring_houses(const Survey& survey, Index a, Index b) {
  const ObjectId first = survey.placement_of(a).object;
  const ObjectId second = survey.placement_of(b).object;
  const auto is_house_sized = [&](ObjectId id) { return survey.own_sizes[id].z > 2.5 && survey.own_sizes[id].y > 2.4; };
  return first != second && is_house_sized(first) && is_house_sized(second) &&
         !is_stacked(survey.own_bounds[first], survey.own_bounds[second]);
}

/// The tops and bottoms of beams and mouldings would chain everything together.
bool can_join_sheet(const Patch& patch) { return !patch.is_hidden() && patch.area >= 0.005; }

/// The patches beside this one that its sheet goes on in.
Indices fellows_in_sheet(const Reading& reading, Index id) {
  const Survey& survey = reading.survey;
  const Patch& patch = reading[id];
  const Claim& claim = *survey.placement_of(id).claim;
  const auto is_same_sort = [&](Index other) {
    return can_join_sheet(reading[other]) && reading.is_free(other) && reading[other].facing == patch.facing &&
           reading.named_use(other) == reading.named_use(id) &&
           (!is_structural(claim.use) || survey.placement_of(other).claim->class_id == claim.class_id);
  };
  Indices fellows;
  for (const Index other : survey.neighbors(id))
    if (is_same_sort(other) && glm::dot(patch.normal, reading[other].normal) > 0.85) fellows.push_back(other);
  if (patch.area < 0.02) return fellows;
  // Kit pieces have bevels, which leave grooves between their faces.
  const double gap = patch.area > 0.5 ? 0.3 : 0.05;
  for (const Index other : survey.patches_touching(grown(patch.bounds, gap)))
    if (lie_in_one_plane(patch, reading[other]) && is_same_sort(other) && !are_neighbouring_houses(survey, id, other))
      fellows.push_back(other);
  return fellows;
}

void find_reaches(Reading& reading) {
  const std::vector<Patch>& patches = reading.survey.patches;
  const auto is_walkable = [&](Index id) { return patches[id].normal.y > 0.6 && !patches[id].is_hidden(); };
  DisjointSets sets(patches.size());
  for (Index id = 0; id < patches.size(); ++id)
    if (is_walkable(id))
      for (const Index other : reading.survey.neighbors(id))
        if (is_walkable(other)) sets.join(id, other);
  std::map<Index, Bounds> reaches;
  for (Index id = 0; id < patches.size(); ++id)
    if (is_walkable(id)) reaches[sets.find(id)].include(patches[id].bounds);
  for (Sheet& sheet : reading.sheets) {
    for (const Index id : sheet.patches)
      if (is_walkable(id)) sheet.reach.include(reaches[sets.find(id)]);
  }
}

}  // namespace

Use Reading::named_use(Index patch) const {
  const Use use = survey.placement_of(patch).claim->use;
  return is_structural(use) ? use : Use::None;
}

PatchFilter Reading::only(Use use) const {
  return [this, use](Index patch) { return use_of(patch) == use; };
}

Indices Reading::free_patches(const Indices& patches) const {
  Indices free;
  std::ranges::copy_if(patches, std::back_inserter(free), [this](Index patch) { return is_free(patch); });
  return free;
}

bool Reading::are_free(const Indices& patches) const {
  return std::ranges::all_of(patches, [this](Index patch) { return is_free(patch); });
}

Index Reading::largest_of(const Indices& patches) const {
  return *std::ranges::max_element(patches, {}, [this](Index patch) { return (*this)[patch].area; });
}

bool Reading::is_furniture_sized(Index patch) const {
  const Placement& placement = survey.placement_of(patch);
  if (placement.claimant != no_id && placement.claim->use == Use::Thing) return true;
  const bool is_named_whole = placement.claimant == placement.object && placement.claim->use == Use::Whole;
  const Vec3 object = survey.own_sizes[placement.object];
  const Vec3 piece = survey.pieces[survey.patches[patch].piece].size;
  if (is_named_whole && glm::length(piece) > 0.5 * glm::length(object)) return false;
  return is_compact(piece) || (!is_named_whole && is_compact(object));
}

bool Reading::is_indoors(const Vec3& point) const {
  const auto hit = survey.cast({point, -up}, [this](Index patch) {
    return use_of(patch) == Use::Floor || use_of(patch) == Use::Roof || use_of(patch) == Use::Land;
  });
  return hit && elements[element_of[hit->patch]].is_indoors;
}

Sheet Reading::sheet_from(Indices patches) const {
  Sheet sheet{
      .facing = (*this)[patches[0]].facing, .bounds = survey.bounds_of(patches), .area = survey.area_of(patches)};
  for (const Index id : patches) {
    const Patch& patch = (*this)[id];
    sheet.sky += patch.sky * patch.area / sheet.area;
    sheet.tilt += std::abs(patch.normal.y) * patch.area / sheet.area;
    sheet.breadth = std::max(sheet.breadth, patch.breadth);
  }
  const Vec3 size = survey.size_of(patches);
  sheet.length = std::min(plan_length(sheet.bounds), glm::length(Vec2(size.x, size.z)));
  sheet.reach = sheet.bounds;
  sheet.patches = std::move(patches);
  return sheet;
}

Claim Reading::by_shape(std::string_view class_name, double confidence, std::string reason) const {
  const ClassId id = classes[class_name];
  return {id, classes.use_of(id), Evidence::Shape, confidence, std::move(reason)};
}

Index Reading::add(Claim claim, const Indices& patches, Index structure) {
  const auto id = static_cast<Index>(elements.size());
  Element element{
      .claim = std::move(claim), .seeds = patches, .bounds = survey.bounds_of(patches), .structure = structure};
  const Placement& largest = survey.placement_of(largest_of(patches));
  const Use use = element.claim.use;
  if (largest.claim->use == use && (is_structural(use) || largest.claim->class_id == element.claim.class_id)) {
    element.claim = *largest.claim;
    element.claimant = largest.claimant;
  }
  elements.push_back(std::move(element));
  for (const Index patch : patches) element_of[patch] = id;
  return id;
}

std::vector<Indices> Reading::patches_of_elements() const {
  std::vector<Indices> patches(elements.size());
  for (Index patch = 0; patch < element_of.size(); ++patch)
    if (!is_free(patch)) patches[element_of[patch]].push_back(patch);
  return patches;
}

void find_sheets(Reading& reading) {
  Indices members = indices_below(reading.survey.patches.size());
  std::erase_if(members, [&](Index id) { return !can_join_sheet(reading[id]) || !reading.is_free(id); });
  std::vector<Indices> fellows(members.size());
  parallel_for(reading.survey.scene.budget(), members.size(),
               [&](std::size_t i) { fellows[i] = fellows_in_sheet(reading, members[i]); });
  DisjointSets sets(reading.survey.patches.size());
  for (std::size_t i = 0; i < members.size(); ++i)
    for (const Index other : fellows[i]) sets.join(members[i], other);
  for (Indices& patches : sets.sort_into_sets(members)) {
    for (const Index patch : patches) reading.sheet_of[patch] = static_cast<Index>(reading.sheets.size());
    reading.sheets.push_back(reading.sheet_from(std::move(patches)));
  }
  find_reaches(reading);
}

void take_named_fittings(Reading& reading) {
  const Survey& survey = reading.survey;
  // In the order of the survey, as the addresses of claims have none.
  std::map<const Claim*, Index> numbers;
  std::vector<Indices> claimed;
  for (Index patch = 0; patch < survey.patches.size(); ++patch) {
    const Claim& claim = *survey.placement_of(patch).claim;
    const auto [entry, is_new] = numbers.try_emplace(&claim, claimed.size());
    if (is_new) claimed.emplace_back();
    claimed[entry->second].push_back(patch);
  }
  for (const Indices& patches : claimed) {
    const Placement& placement = survey.placement_of(patches[0]);
    const Claim& claim = *placement.claim;
    // Beams and trim are a part of the wall or roof that they lie on.
    const auto is_a = [&](std::string_view name) { return reading.classes.is(claim.class_id, name); };
    const bool is_detail = placement.claimant == no_id && !claim.is_settled() &&
                           (is_a("Trim") || is_a("Beam") || is_a("Foundation") || is_a("Framing") || is_a("Column"));
    const bool is_told = claim.is_settled() && claim.use != Use::Whole && !is_structural(claim.use);
    if (is_opening(claim.use) || (claim.use == Use::Fitting && !is_detail) || is_told)
      for (const Indices& cluster : survey.clusters(patches, claim.use == Use::Window ? 0.15 : 0.05))
        reading.add(claim, cluster);
  }
}

void read_structure(Reading& reading) {
  take_named_fittings(reading);
  find_sheets(reading);
  find_walls(reading);
  find_structures(reading);
  find_openings(reading);
  find_roofs(reading);
  drop_unlikely_structures(reading);
  find_floors_and_land(reading);
  drop_banks(reading);
}

}  // namespace pfl::classify
