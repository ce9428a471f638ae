// What is high on a building, and no roof: awnings, parapets and chimneys.
#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/classify/reading.h"

namespace pfl::classify {

void find_awnings(Reading& reading) {
  const Survey& survey = reading.survey;
  for (const Sheet& sheet : reading.sheets) {
    if (sheet.facing != Facing::Sloped || sheet.area < 1 || sheet.area > 40 || sheet.width() < 0.6 || sheet.sky < 0.1)
      continue;
    const Piece& piece = survey.pieces[reading[sheet.patches[0]].piece];
    const Bounds below{sheet.bounds.min - Vec3(0.3, 1.2, 0.3),
                       Vec3(sheet.bounds.max.x + 0.3, sheet.bounds.min.y, sheet.bounds.max.z + 0.3)};
    const Indices nearby = survey.patches_touching(below);
    const auto opening = std::ranges::find_if(nearby, [&](Index id) { return is_opening(reading.use_of(id)); });
    if (opening == nearby.end() || (piece.size.x < 1.2 && piece.size.z < 0.9) ||
        !encloses(grown(sheet.bounds, 0.6), piece.bounds) || reading.named_use(sheet.patches[0]) != Use::None ||
        !reading.are_free(piece.patches) || survey.nearest(reading[sheet.patches[0]].point, 1, reading.only(Use::Roof)))
      continue;
    Indices patches;
    for (const Index id : reading.free_patches(survey.patches_touching(sheet.bounds)))
      if (encloses(grown(sheet.bounds, 0.6), survey.pieces[reading[id].piece].bounds) &&
          reading.sheet_of[id] == reading.sheet_of[sheet.patches[0]])
        std::ranges::copy(reading.free_patches(survey.pieces[reading[id].piece].patches), std::back_inserter(patches));
    std::ranges::sort(patches);
    patches.erase(std::ranges::unique(patches).begin(), patches.end());
    const Index structure = reading.elements[reading.element_of[*opening]].structure;
    reading.add(reading.by_shape("Awning", 0.6, "it slopes out above a window or door"), patches, structure);
  }
}

void find_parapets(Reading& reading) {
  const Survey& survey = reading.survey;
  for (const Piece& piece : survey.pieces) {
    double deck = -std::numeric_limits<double>::infinity();
    bool is_pitched = false;
    for (const Index id : piece.patches) {
      if (reading.use_of(id) != Use::Roof || reading[id].breadth < 1) continue;
      deck = std::max(deck, reading[id].point.y);
      is_pitched |= reading[id].normal.y < 0.97;
    }
    if (is_pitched || !std::isfinite(deck) || piece.bounds.max.y < deck + 0.08 ||
        reading.named_use(piece.patches[0]) == Use::Roof)
      continue;
    std::vector<std::pair<Index, Index>> found;
    for (const Index id : piece.patches) {
      const bool is_rim = reading.use_of(id) == Use::Roof && reading[id].point.y > deck + 0.05;
      if (reading[id].is_hidden() || (!is_rim && !reading.is_free(id))) continue;
      if (const auto wall = survey.nearest(reading[id].point, 3, reading.only(Use::Wall)))
        found.emplace_back(id, reading.element_of[wall->patch]);
    }
    for (const auto& [patch, wall] : found) reading.element_of[patch] = wall;
  }
}

void find_chimneys(Reading& reading) {
  const Survey& survey = reading.survey;
  const auto roof_count = static_cast<Index>(reading.elements.size());
  for (Index id = 0; id < roof_count; ++id) {
    const Element roof = reading.elements[id];
    if (roof.claim.use != Use::Roof || roof.seeds.empty()) continue;
    const Patch& covering = reading[reading.largest_of(roof.seeds)];
    std::set<Index> pieces;
    for (const Index patch : survey.patches_touching({roof.bounds.min, roof.bounds.max + up * 3.0}))
      if (reading.is_free(patch) && !look_alike(reading[patch].tint, covering.tint))
        pieces.insert(reading[patch].piece);
    Indices loose;
    for (const Index piece : pieces)
      if (const Piece& one = survey.pieces[piece];
          plan_length(one.bounds) < std::min(2.2, 1 + one.bounds.size().y) && !one.is_hidden &&
          reading.are_free(one.patches) &&
          survey.cast({Vec3(one.bounds.center().x, one.bounds.max.y, one.bounds.center().z), -up},
                      reading.only(Use::Roof)))
        loose.insert(loose.end(), one.patches.begin(), one.patches.end());
    for (const Indices& cluster : survey.clusters(loose, 0.02)) {
      const Bounds box = survey.bounds_of(cluster);
      const Vec3 top(box.center().x, box.max.y, box.center().z);
      const auto below = survey.cast({top, -up}, reading.only(Use::Roof));
      const double widest = std::max(box.size().x, box.size().z);
      if (!below || below->distance < 0.55 || widest > 2 || std::min(box.size().x, box.size().z) < 0.25 ||
          box.size().y < (reading[below->patch].facing == Facing::Up ? 1.8 : 0.9) * widest)
        continue;
      reading.add(reading.by_shape("Chimney", 0.7, "it is a stack that rises from a roof"), cluster, roof.structure);
    }
  }
}

}  // namespace pfl::classify
