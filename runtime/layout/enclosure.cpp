#include "runtime/layout/enclosure.h"

#include <algorithm>
#include <set>

namespace pfl::layout {
namespace {

/// Upwards, and then in opposite pairs. They are askew, so that they do not run along the seams of a model.
constexpr std::array<Vec3, 9> directions{{{0.0731, 0.9931, 0.0917},
                                          {0.9921, 0.0571, -0.1117},
                                          {-0.9937, 0.0677, 0.0893},
                                          {0.1051, 0.0479, 0.9933},
                                          {-0.0967, 0.0523, -0.9939},
                                          {0.6531, 0.0533, 0.7554},
                                          {-0.6673, 0.0419, -0.7436},
                                          {0.7611, 0.0611, -0.6457},
                                          {-0.7523, 0.0457, 0.6572}}};
constexpr std::size_t most_gaps = 2;

struct Sighting {
  std::optional<PatchHit> first;
  /// Whether that way leads out of a solid.
  bool is_exit = false;
};
using Panorama = std::array<Sighting, directions.size()>;

class Lookout {
 public:
  Lookout(const Obstacles& obstacles, const Vec3& point)
      : obstacles_(obstacles), venue_(obstacles.venue()), point_(point) {}

  /// For solids that are made of many objects.
  ObjectId surrounder(const SceneIndex::PatchFilter& counts) const {
    Panorama view;
    std::size_t gaps = 0;
    for (std::size_t i = 0; i < view.size(); ++i) {
      view[i] = look(directions[i], counts);
      if (!view[i].is_exit && ++gaps > most_gaps) return no_id;
    }
    return is_room(view) ? no_id : std::ranges::find(view, true, &Sighting::is_exit)->first->patch->object;
  }

  /// For one object, whose solids may overlap each other and have faces inside them.
  bool is_inside_of(const SceneIndex::PatchFilter& is_own) const {
    constexpr std::size_t fewest_exits = 2;
    Panorama view;
    std::size_t gaps = 0;
    for (std::size_t i = 0; i < view.size(); ++i) {
      view[i] = look(directions[i], is_own);
      if (!view[i].first && ++gaps > most_gaps) return false;
      if (view[i].first && !view[i].is_exit) view[i].is_exit = has_more_backs(directions[i], is_own);
    }
    const auto exits = static_cast<std::size_t>(std::ranges::count(view, true, &Sighting::is_exit));
    const auto is_cupboard = [&](const Sighting& one) {
      return one.first && venue_.traits_at(one.first->patch->object).is_furnishing;
    };
    return std::ranges::all_of(view, is_cupboard) ||
           (exits >= (gaps == 0 ? fewest_exits : view.size() / 2 + 1) && !is_room(view));
  }

 private:
  Ray ray_along(const Vec3& direction) const { return {point_, direction, 0, 40}; }

  Sighting look(const Vec3& direction, const SceneIndex::PatchFilter& counts) const {
    const std::optional<PatchHit> first = venue_.index().cast(ray_along(direction), counts);
    return {first, first && first->is_back(direction)};
  }

  bool has_more_backs(const Vec3& direction, const SceneIndex::PatchFilter& counts) const {
    int balance = 0;
    venue_.index().cast(ray_along(direction), counts, [&](const PatchHit& hit) {
      balance += hit.is_back(direction) ? 1 : -1;
      return false;
    });
    return balance > 0;
  }

  /// The walls of a room may face any way. But between two that are close is the inside of a wall.
  bool is_room(const Panorama& view) const {
    constexpr double thickest_wall = 1.2;
    for (std::size_t i = 1; i < view.size(); i += 2)
      if (view[i].is_exit && view[i + 1].is_exit &&
          view[i].first->distance + view[i + 1].first->distance < thickest_wall)
        return false;
    const auto is_loose = [&](const Sighting& one) {
      return one.is_exit && !venue_.traits_at(one.first->patch->object).is_built_in;
    };
    const std::optional<PatchHit> floor = obstacles_.floor_below(point_);
    return floor && venue_.is_within(floor->patch->object, &Traits::is_floor) &&
           static_cast<std::size_t>(std::ranges::count_if(view, is_loose)) <= most_gaps;
  }

  const Obstacles& obstacles_;
  Venue& venue_;
  Vec3 point_;
};

}  // namespace

ObjectId enclosure_of(const Obstacles& obstacles, const Vec3& point, std::span<const Patch* const> patches) {
  Venue& venue = obstacles.venue();
  const Scene& scene = venue.scene();
  const auto is_solid = [&](const Patch& patch) {
    return obstacles.counts(patch) && !venue.is_within(patch.object, &Traits::is_fluid);
  };
  const Lookout lookout(obstacles, point);
  if (const ObjectId found = lookout.surrounder(is_solid); found != no_id) return found;
  // A part may be a solid by itself, or only together with the rest of its host.
  std::set<ObjectId> holders;
  for (const Patch* patch : patches)
    if (box_distance(patch->box, {point, point}) == 0 && is_solid(*patch))
      holders.insert({patch->object, holder_of(scene, patch->object, {})});
  // No one part of a hollow host need reach around the point.
  if (const auto above = venue.index().cast({point, directions[0]}, is_solid);
      above && scene[above->patch->object].kind == ObjectKind::Part)
    holders.insert(scene[above->patch->object].parent);
  for (const ObjectId holder : holders) {
    const auto is_own = [&](const Patch& patch) {
      return (patch.object == holder || holder_of(scene, patch.object, {}) == holder) && obstacles.counts(patch);
    };
    if (lookout.is_inside_of(is_own)) return holder;
  }
  return no_id;
}

}  // namespace pfl::layout
