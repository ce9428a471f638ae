#include "runtime/layout/proposals.h"

#include <algorithm>
#include <set>

#include "runtime/base/hash.h"
#include "runtime/math/portable.h"
#include "runtime/math/unit_fraction.h"
#include "runtime/scene/mounts.h"

namespace pfl::layout {
namespace {

/// What stands on the target, and on that, counts as in it up to here.
constexpr double headroom = 3;

Bounds space_of(Venue& venue, ObjectId target) {
  Bounds box = venue.index().body_of(target).box;
  box.max.y = std::max(box.max.y, box.min.y + headroom);
  return box;
}

}  // namespace

bool Hosts::includes(const Patch& patch) const {
  Venue& venue = obstacles->venue();
  const Scene& scene = venue.scene();
  if (partners) return partners->holder_of(scene, patch.object) != no_id;
  const auto is_unfit = [&](ObjectId id) {
    const Traits& traits = venue.traits_of(scene[id].class_id);
    return traits.is_fluid || (traits.is_prop && !traits.is_floor && mount_of(scene, id));
  };
  return find_holder(scene, patch.object, is_unfit) == no_id;
}

bool Hosts::is_in_target(ObjectId owner, const Vec3& point) const {
  const Scene& scene = obstacles->venue().scene();
  const auto is_target = [&](const PatchHit& hit) { return belongs_to(scene, hit.patch->object, target); };
  if (belongs_to(scene, owner, target)) return true;
  const std::optional<PatchHit> floor = obstacles->floor_below(point - upwards * (is_hanging ? 0.05 : 0));
  const double depth = floor ? floor->distance + 0.06 : headroom;
  return obstacles->cast({point, -upwards, hair, depth}, is_target).has_value();
}

std::optional<Proposal> land(const Hosts& hosts, const Vec3& point, double depth) {
  const std::optional<PatchHit> hit = hosts.obstacles->cast({point, -upwards, 0, depth}, [&](const PatchHit& met) {
    return bearing_normal(*met.patch, met.normal()) && hosts.includes(*met.patch);
  });
  if (!hit) return std::nullopt;
  return Proposal{point - upwards * hit->distance, *bearing_normal(*hit->patch, hit->normal()), hit->patch->object};
}

double Dice::roll() { return unit_of(hash_combine(key_, count_++)); }

Vec3 Dice::direction() {
  const double angle = 360 * roll();
  return {portable::sin(angle), 0, portable::cos(angle)};
}

std::vector<ObjectId> partners_near(const Obstacles& obstacles, ObjectId target, const Partners& partners,
                                    std::uint64_t key, double reach) {
  const double margin = std::max(reach, 0.5);
  const Scene& scene = obstacles.venue().scene();
  std::set<ObjectId> found(partners.objects.begin(), partners.objects.end());
  if (!partners.classes.empty())
    for (const Patch* patch : obstacles.near(space_of(obstacles.venue(), target), margin))
      found.insert(partners.holder_of(scene, patch->object));
  found.erase(no_id);
  std::vector<ObjectId> ordered(found.begin(), found.end());
  std::ranges::stable_sort(ordered, {}, [&](ObjectId id) { return hash_combine(key, scene[id].identity); });
  return ordered;
}

std::vector<const Patch*> patches_of(const Hosts& hosts) {
  std::vector<const Patch*> patches = hosts.obstacles->near(space_of(hosts.obstacles->venue(), hosts.target));
  std::erase_if(patches, [&](const Patch* patch) { return !hosts.includes(*patch); });
  return patches;
}

}  // namespace pfl::layout
