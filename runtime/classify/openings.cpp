// Gathers the signs of windows and doors. Those from names, holes and bare frames are found here.
#include <algorithm>

#include "runtime/classify/opening.h"

namespace pfl::classify {
namespace {

class GapFinder : WallProbe {
 public:
  using WallProbe::WallProbe;

  void find() {
    for (Index element = 0; element < reading_.elements.size(); ++element) add_named(element);
    for (Index piece = 0; piece < survey_.pieces.size(); ++piece) {
      survey_.scene.budget().poll();
      add_if_frame(piece);
      for (const Index id : survey_.pieces[piece].patches)
        if (reading_.use_of(id) == Use::Wall) add_holes(id);
    }
  }

 private:
  void add_named(Index id) {
    const Element& element = reading_.elements[id];
    if (!is_opening(element.claim.use)) return;
    const auto face = front_of(element.seeds);
    if (!face) return;
    found_.push_back(open_in(wall_at(*face), reading_[*face].normal, element.seeds, element.claim));
    found_.back().element = id;
    if (element.claim.use == Use::Window && element.claimant == no_id) reading_.is_pane[*face] = true;
  }

  void add_holes(Index id) {
    const auto& border = survey_.region_of(id).border;
    if (border.size() < 7) return;
    std::map<Index, Index> numbers;
    for (const auto& [from, to] : border)
      for (const Index vertex : {from, to}) numbers.try_emplace(vertex, numbers.size());
    DisjointSets loops(numbers.size());
    for (const auto& [from, to] : border) loops.join(numbers[from], numbers[to]);
    const Mat3 axes = axes_facing(reading_[id].normal);
    std::map<Index, Bounds> boxes;
    for (const auto& [vertex, number] : numbers)
      boxes[loops.find(number)].include(survey_.vertex(reading_[id].placement, vertex) * axes);
    const Vec3 whole = survey_.bounds_along(id, axes).size();
    // What is nearly all holes is a frame.
    if (reading_[id].area < 0.25 * whole.x * whole.y) return;
    for (const auto& [loop, box] : boxes) {
      const Vec3 size = box.size();
      if (size.x >= whole.x || size.y >= whole.y || !is_between(size.x, 0.35, 8) || !is_between(size.y, 0.35, 6))
        continue;
      // Between the timbers of a frame, more of the wall shows.
      const PatchFilter is_wider = [&](Index other) {
        return other != id && reading_[other].area > 1.5 * size.x * size.y &&
               glm::dot(reading_[other].normal, axes[2]) > 0.9;
      };
      if (!survey_.cast({axes * box.center(), -axes[2], 0, 0.4}, is_wider))
        found_.push_back({reading_.by_shape("Window", 0.75, "it fills a hole in a wall"), axes, box, id});
    }
  }

  /// A window that has lost its glass, or never had any.
  void add_if_frame(Index id) {
    const Piece& piece = survey_.pieces[id];
    if (!is_between(piece.bounds.size().y, 0.5, 4) || !is_between(plan_length(piece.bounds), 0.5, 6)) return;
    const auto face = front_of(piece.patches);
    if (!face || !reading_.is_free(*face) || reading_[*face].breadth > 0.3) return;
    for (const Index near : survey_.patches_touching(grown(piece.bounds, 0.15))) {
      if (reading_.use_of(near) != Use::Wall || reading_[near].breadth < 0.2) continue;
      Opening opening =
          open_in(near, up, piece.patches, reading_.by_shape("Window", 0.7, "it is a frame in a gap of a wall"));
      if (opening.box.size().x < 0.5 || opening.box.size().z > 0.7) continue;
      if (has_frame_outline(opening, piece.patches) && is_gap(opening, id) && walls_around(opening).size() >= 3)
        found_.push_back(std::move(opening));
      return;
    }
  }
};

}  // namespace

std::optional<Index> WallProbe::wall_at(Index id) const {
  const Patch& patch = reading_[id];
  std::optional<Index> best;
  for (const Index other : survey_.patches_touching(grown(patch.bounds, 0.6))) {
    const Patch& wall = reading_[other];
    if (other == id || reading_.use_of(other) != Use::Wall || std::abs(glm::dot(wall.normal, patch.normal)) < 0.9 ||
        std::abs(glm::dot(patch.point - wall.point, wall.normal)) > 0.55)
      continue;
    const auto rank = [&](Index one) {
      return std::pair(glm::dot(reading_[one].normal, patch.normal) > 0, reading_[one].area);
    };
    if (!best || rank(other) > rank(*best)) best = other;
  }
  return best;
}

Opening WallProbe::open_in(std::optional<Index> wall, const Vec3& normal, const Indices& patches, Claim claim) const {
  Opening opening{.claim = std::move(claim), .axes = axes_facing(wall ? reading_[*wall].normal : normal), .wall = wall};
  for (const Index patch : patches) opening.box.include(survey_.bounds_along(patch, opening.axes));
  return opening;
}

std::optional<Index> WallProbe::largest_upright(const Indices& patches) const {
  const auto weight = [this](Index id) { return std::pair(!reading_[id].is_hidden(), reading_[id].area); };
  std::optional<Index> best;
  for (const Index id : patches)
    if (reading_[id].facing == Facing::Upright && (!best || weight(id) > weight(*best))) best = id;
  return best;
}

std::optional<Index> WallProbe::front_of(const Indices& patches) const {
  const std::optional<Index> largest = largest_upright(patches);
  if (!largest) return std::nullopt;
  const Vec3 size = open_in(std::nullopt, reading_[*largest].normal, patches, {}).box.size();
  if (size.z <= size.x) return largest;
  Indices across = patches;
  std::erase_if(across,
                [&](Index id) { return std::abs(glm::dot(reading_[id].normal, reading_[*largest].normal)) > 0.3; });
  return largest_upright(across);
}

bool WallProbe::is_takeable(Index id) const {
  const Placement& placement = survey_.placement_of(id);
  if (placement.claim->use == Use::Thing && placement.claimant != no_id) return false;
  return !reading_[id].is_hidden() &&
         (reading_.is_free(id) || (reading_.use_of(id) == Use::Wall && !placement.claim->is_settled()));
}

std::optional<Index> WallProbe::wall_showing(const Opening& opening, double x, double y, Index but_for) const {
  const Vec3 from = opening.axes * Vec3(x, y, opening.box.max.z + 0.6);
  const auto hit = survey_.cast({from, -opening.axes[2], 0, 1.2}, [&](Index patch) {
    return reading_.use_of(patch) == Use::Wall && reading_[patch].piece != but_for;
  });
  return hit ? std::optional(hit->patch) : std::nullopt;
}

Indices WallProbe::walls_around(const Opening& opening) const {
  Indices walls;
  for (const Vec2& side : {Vec2(-1, 0), Vec2(1, 0), Vec2(0, -1), Vec2(0, 1)}) {
    // The second try gets past a wide frame, or a groove.
    for (const Vec2& reach : {Vec2(0.25, 0.1), Vec2(0.5, -0.2)}) {
      const Vec2 size = opening.box.size();
      const Vec2 at =
          Vec2(opening.box.center()) + side * (size / 2.0 + reach.x) + Vec2(side.y, side.x) * size * reach.y;
      const auto wall = wall_showing(opening, at.x, at.y);
      if (!wall) continue;
      walls.push_back(*wall);
      break;
    }
  }
  return walls;
}

bool WallProbe::is_gap(const Opening& opening, Index piece) const {
  return std::ranges::none_of(std::array{0.3, 0.7}, [&](double share) {
    const Vec3 at = opening.box.min + opening.box.size() * share;
    return wall_showing(opening, at.x, at.y, piece).has_value();
  });
}

bool WallProbe::has_frame_outline(const Opening& opening, const Indices& patches) const {
  const PatchFilter is_own = [&](Index patch) { return std::ranges::binary_search(patches, patch); };
  constexpr Vec2 places[] = {{0.025, 0.3}, {0.975, 0.3}, {0.025, 0.6}, {0.975, 0.6}, {0.5, 0.985}};
  return std::ranges::all_of(places, [&](const Vec2& place) {
    // The first try may fall between two planks.
    return std::ranges::any_of(std::array{0.0, 0.03}, [&](double shift) {
      const Vec3 from = opening.box.min + opening.box.size() * Vec3(place, 1) + Vec3(shift, 0, 0.01);
      return survey_.cast({opening.axes * from, -opening.axes[2], 0, 1}, is_own).has_value();
    });
  });
}

void find_openings(Reading& reading) {
  std::vector<Opening> signs;
  GapFinder(reading, signs).find();
  find_doors(reading, signs);
  find_panes(reading, signs);
  fit_openings(reading, std::move(signs));
}

}  // namespace pfl::classify
