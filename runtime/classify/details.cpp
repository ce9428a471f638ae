// The small patches that the large ones leave over: edges, reveals, beams, tiles, trim, and what is never seen.
#include <algorithm>
#include <queue>

#include "runtime/base/parallel.h"
#include "runtime/classify/reading.h"

namespace pfl::classify {
namespace {

/// What it costs an element to spread over a patch. It can afford 1 in all.
double cost_of_spreading(const Reading& reading, const Element& element, Index id) {
  const Patch& patch = reading[id];
  const Use use = element.claim.use;
  const Use named = reading.named_use(id);
  const bool is_base = patch.normal.y < -0.9 && patch.breadth > 1 && use == Use::Wall && named != use;
  if (patch.is_hidden() && !is_base) return 0.001;
  const bool is_upright = patch.facing == Facing::Upright;
  if (named == use) return (use == Use::Wall) == is_upright ? 0.002 : 0.004;
  switch (use) {
    case Use::Wall:
      // The underside of a storey that juts out is wall, and that of the whole house is not.
      if (patch.normal.y < -0.9 && patch.breadth > 1)
        return element.structure != no_id && patch.point.y > reading.structures[element.structure].bounds.min.y + 1
                   ? 0.5
                   : 2;
      return (patch.breadth * (is_upright ? 0.6 : 1.2)) + (0.5 * std::max(patch.point.y - element.bounds.max.y, 0.0));
    case Use::Roof: {
      const double away = glm::distance(patch.point, glm::clamp(patch.point, element.bounds.min, element.bounds.max));
      return (patch.normal.y < -0.2 ? 0.01 : patch.breadth * (is_upright ? 1 : 0.4)) +
             (0.5 * std::max(away - 0.5, 0.0));
    }
    case Use::Ceiling: return patch.breadth * (patch.point.y >= element.bounds.min.y ? 0.2 : 1);
    case Use::Floor:
    case Use::Land:
      if (patch.bounds.max.y <= element.bounds.max.y + 0.02)
        return patch.breadth * (patch.normal.y < -0.2 ? 0.02 : 0.8);
      return use == Use::Land && (!is_upright || patch.bounds.size().y < 0.3) ? patch.breadth * 0.05 : 2;
    default: return 2;
  }
}

/// The steep skirt of a mansard has no walls below it, but the look of the roof that it touches.
void extend_roofs(Reading& reading) {
  for (const Sheet& sheet : reading.sheets) {
    if (sheet.facing != Facing::Sloped || sheet.area < 0.5 || sheet.sky < 0.1) continue;
    const Indices free = reading.free_patches(sheet.patches);
    if (free.empty() || reading.named_use(free[0]) != Use::None) continue;
    const Patch& first = reading[free[0]];
    for (const Index other : reading.survey.patches_touching(grown(sheet.bounds, 0.3))) {
      const Patch& covering = reading[other];
      if (reading.use_of(other) != Use::Roof || covering.facing != Facing::Sloped ||
          covering.placement != first.placement || glm::distance(covering.tint, first.tint) > 0.04F)
        continue;
      for (const Index patch : free) reading.element_of[patch] = reading.element_of[other];
      break;
    }
  }
}

/// Along the edges of the mesh, cheapest first.
void spread_over_pieces(Reading& reading) {
  using Step = std::tuple<double, Index, Index>;
  std::priority_queue<Step, std::vector<Step>, std::greater<>> steps;
  const auto offer = [&](Index from, double spent) {
    const Index element = reading.element_of[from];
    for (const Index to : reading.survey.neighbors(from)) {
      if (!reading.is_free(to)) continue;
      const double cost = spent + cost_of_spreading(reading, reading.elements[element], to);
      if (cost <= 1) steps.emplace(cost, to, element);
    }
  };
  for (Index patch = 0; patch < reading.element_of.size(); ++patch)
    if (!reading.is_free(patch)) offer(patch, 0);
  while (!steps.empty()) {
    const auto [cost, patch, element] = steps.top();
    steps.pop();
    if (!reading.is_free(patch)) continue;
    reading.element_of[patch] = element;
    offer(patch, cost);
  }
}

/// Long and slender.
bool is_timber(const Piece& piece) {
  const double length = glm::length(piece.bounds.size());
  return piece.area < 1.3 * length * length;
}

/// How far from an element a loose piece may reach, and still be a part of it.
double reach_of(const Reading& reading, const Piece& piece, Index element, bool is_indoors) {
  const Vec3 size = piece.bounds.size();
  // Stylised houses have timbers in proportion to their size.
  const double chunk = std::clamp(0.07 * plan_length(reading.elements[element].bounds), 0.5, 0.9);
  switch (reading.elements[element].claim.use) {
    case Use::Roof: return is_timber(piece) ? chunk : 0.5;
    case Use::Ceiling: return plan_length(piece.bounds) > 1.5 ? 0.4 : 0;
    case Use::Floor: return size.y < 0.012 ? 0.012 : 0;
    case Use::Land: return size.y < 0.2 ? 0.2 : 0;
    default: break;
  }
  if (!is_indoors) return is_timber(piece) ? chunk : 0.5;
  // Skirting, posts and panelling, but no picture or shelf.
  const bool is_long = size.y > 2.3 || (plan_length(piece.bounds) > 2 && size.y < 0.4);
  return is_long ? (size.y > 2.3 ? 0.5 : 0.25) : (std::min(plan_length(piece.bounds), size.y) < 0.25 ? 0.05 : 0);
}

/// The walls of a stage set or a cut-away have no outside.
bool is_furnished_side(const Reading& reading, const Piece& piece, Index bearer) {
  const Index structure = reading.elements[bearer].structure;
  if (structure != no_id && !reading.structures[structure].has_roof && !reading.structures[structure].is_named)
    return true;
  const auto seen_area = [&](Index patch) { return reading[patch].area * (0.01 + reading[patch].open); };
  const Patch& face = reading[*std::ranges::max_element(piece.patches, {}, seen_area)];
  return face.sky < 0.15F && reading.is_indoors(face.point + face.normal * 0.2 + up * 0.05);
}

/// By patch of a loose piece: the element that it lies on. Empty if the piece stands apart.
Indices bearers_of(const Reading& reading, const Piece& piece) {
  const Survey& survey = reading.survey;
  const Use named = reading.named_use(piece.patches[0]);
  const auto is_by_a_wall = [&](Index patch) {
    return survey.nearest(reading[patch].point, 0.06, reading.only(Use::Wall)).has_value();
  };
  // Skirting is as low as a kerb.
  const bool is_flat = piece.bounds.size().y < 0.2 && (piece.bounds.size().y < 0.03 || !is_by_a_wall(piece.patches[0]));
  const PatchFilter can_bear = [&](Index patch) {
    const Use use = reading.use_of(patch);
    if (named != Use::None) return use == named;
    // What stands on a flat roof is no part of it.
    const bool is_level = use == Use::Floor || use == Use::Land ||
                          (use == Use::Roof && reading.elements[reading.element_of[patch]].bounds.size().y < 0.3);
    return is_level ? is_flat && (use != Use::Roof || piece.bounds.size().y < 0.1)
                    : use == Use::Wall || use == Use::Roof || use == Use::Ceiling;
  };
  const std::vector<Vec3> points = survey.outline_of(piece);
  std::optional<bool> is_indoors;
  std::map<Index, std::size_t> votes;
  std::size_t misses = 0;
  for (const Vec3& point : points) {
    const auto hit = survey.nearest(point, named == Use::None ? 0.9 : 1.5, can_bear);
    const Index element = hit ? reading.element_of[hit->patch] : no_id;
    if (hit && !is_indoors) is_indoors = is_furnished_side(reading, piece, element);
    if (hit && (named != Use::None || hit->distance <= reach_of(reading, piece, element, *is_indoors))) {
      ++votes[element];
    } else if (++misses > points.size() / (named == Use::None && std::min(piece.size.x, piece.size.y) < 3 ? 6 : 2)) {
      return {};
    }
  }
  if (votes.empty()) return {};
  Indices bearers(piece.patches.size(),
                  std::ranges::max_element(votes, {}, &decltype(votes)::value_type::second)->first);
  // A tie beam ends in the roof, but runs along the wall.
  if (const auto hit = votes.size() > 1 ? survey.nearest(piece.bounds.center(), 0.6, can_bear) : std::nullopt)
    std::ranges::fill(bearers, reading.element_of[hit->patch]);
  // A portal frame or a cornice runs along several.
  if (std::min(piece.bounds.size().y, plan_length(piece.bounds)) > 2 ||
      std::min(piece.bounds.size().x, piece.bounds.size().z) > 2)
    for (std::size_t i = 0; i < bearers.size(); ++i)
      if (const auto hit = survey.nearest(reading[piece.patches[i]].point, 0.6, can_bear))
        bearers[i] = reading.element_of[hit->patch];
  return bearers;
}

void attach_loose_pieces(Reading& reading, bool is_first) {
  const std::vector<Piece>& pieces = reading.survey.pieces;
  std::vector<Indices> bearers(pieces.size());
  parallel_for(reading.survey.scene.budget(), pieces.size(), [&](std::size_t id) {
    const Piece& piece = pieces[id];
    const Placement& placement = reading.survey.placements[piece.placement];
    const bool is_named_thing =
        placement.claimant != no_id && (placement.claim->use == Use::Thing ||
                                        (placement.claim->use == Use::Whole && placement.claimant == placement.object &&
                                         piece.size == reading.survey.own_sizes[placement.object]));
    const bool is_layer = piece.is_hidden && piece.area > 2 && !is_structural(placement.claim->use);
    if (!is_named_thing && !is_layer && (is_first || is_timber(piece)) && reading.are_free(piece.patches))
      bearers[id] = bearers_of(reading, piece);
  });
  for (Index id = 0; id < pieces.size(); ++id)
    for (std::size_t i = 0; i < bearers[id].size(); ++i) reading.element_of[pieces[id].patches[i]] = bearers[id][i];
}

/// Where most of a piece is one element, the scraps that no edge leads to are too.
void complete_pieces(Reading& reading) {
  for (const Piece& piece : reading.survey.pieces) {
    const Indices free = reading.free_patches(piece.patches);
    if (free.empty() || free.size() == piece.patches.size()) continue;
    const bool is_named = reading.named_use(free[0]) != Use::None;
    if (!is_named && reading.survey.area_of(free) > 0.25 * piece.area) continue;
    std::vector<std::pair<Index, Index>> found;
    for (const Index patch : free) {
      if (reading[patch].breadth > 1 && !is_named) continue;
      const auto hit = reading.survey.nearest(reading[patch].point, is_named ? 3 : 0.4, [&](Index other) {
        return reading[other].piece == reading[patch].piece && !reading.is_free(other);
      });
      if (hit) found.emplace_back(patch, reading.element_of[hit->patch]);
    }
    for (const auto& [patch, element] : found) reading.element_of[patch] = element;
  }
}

/// Posts, corbels and portal frames, which touch a building but stand too far out to be its surface.
void take_timbers(Reading& reading) {
  const Survey& survey = reading.survey;
  const PatchFilter is_built = [&](Index patch) {
    const Use use = reading.use_of(patch);
    return (use == Use::Wall || use == Use::Roof || use == Use::Ceiling) &&
           reading.elements[reading.element_of[patch]].structure != no_id;
  };
  for (const Piece& piece : survey.pieces) {
    const Use named = survey.placements[piece.placement].claim->use;
    const double length = std::max(piece.size.x, piece.size.y);
    if ((named != Use::None && named != Use::Whole) || piece.is_hidden || length < 0.9 ||
        piece.area > 0.9 * length * length || !reading.are_free(piece.patches))
      continue;
    for (const Vec3& point : survey.outline_of(piece)) {
      const auto hit = survey.nearest(point, 0.25, is_built);
      if (!hit) continue;
      const Index bearer = reading.element_of[hit->patch];
      // Indoors, the shorter ones are legs and rails of furniture.
      if (length < 3 && is_furnished_side(reading, piece, bearer)) break;
      const Index structure = reading.elements[bearer].structure;
      const Claim claim = reading.by_shape(piece.size.y > 3 * piece.size.x ? "Column" : "Beam", 0.55,
                                           "it is slender, and joins a building");
      reading.add(claim, piece.patches, structure);
      break;
    }
  }
}

/// What a name has claimed, and no shape has found a place for.
void take_named_rest(Reading& reading) {
  const Survey& survey = reading.survey;
  for (const Placement& placement : survey.placements) {
    const Use use = placement.claim->use;
    if (!placement.topology || (!is_structural(use) && use != Use::Fitting)) continue;
    Indices patches = indices_below(placement.topology->regions.size());
    for (Index& patch : patches) patch += placement.first_patch;
    for (const Indices& cluster : survey.clusters(reading.free_patches(patches), 0.1)) {
      // The material of a floor is also used for rafters and shelves.
      const bool is_level = use == Use::Floor || use == Use::Ceiling || use == Use::Land;
      if (!is_level || placement.claimant != no_id || placement.claim->is_settled() ||
          survey.bounds_of(cluster).size().y < 0.3)
        reading.add(*placement.claim, cluster);
    }
  }
}

void take_hidden_layers(Reading& reading) {
  const Survey& survey = reading.survey;
  std::map<std::pair<Index, Index>, Indices> layers;
  for (const Piece& piece : survey.pieces) {
    if (!piece.is_hidden || !reading.is_free(piece.patches[0])) continue;
    const auto hit = survey.nearest(reading[piece.patches[0]].point, 1, [&](Index patch) {
      return !reading.is_free(patch) && reading.elements[reading.element_of[patch]].structure != no_id;
    });
    if (!hit || plan_length(piece.bounds) + piece.bounds.size().y < 2) continue;
    Indices& layer = layers[{reading.elements[reading.element_of[hit->patch]].structure, piece.placement}];
    layer.insert(layer.end(), piece.patches.begin(), piece.patches.end());
  }
  for (const auto& [place, patches] : layers) {
    reading.add(reading.by_shape("Framing", 0.7, "it is hidden within a building"), patches, place.first);
  }
}

}  // namespace

void attach_details(Reading& reading) {
  extend_roofs(reading);
  spread_over_pieces(reading);
  complete_pieces(reading);
  attach_loose_pieces(reading, true);
  // A ridge lies on the tiles, and a corbel on a beam.
  attach_loose_pieces(reading, false);
  take_hidden_layers(reading);
  take_named_rest(reading);
  take_timbers(reading);
}

}  // namespace pfl::classify
