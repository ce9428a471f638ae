#include "runtime/layout/clearance.h"

#include <algorithm>
#include <set>

namespace pfl::layout {
namespace {

/// Rugs and paper are in nobody's way.
constexpr double flat = 0.03;
/// Before a seat, only legs need room.
constexpr double knee_height = 0.5;
/// A tap, a lamp or a monitor may rise this far before a window.
constexpr double above_sill = 0.5;

/// Those near the block whose class keeps any space free.
std::set<ObjectId> owners_near(const Obstacles& obstacles, const Block& block) {
  Venue& venue = obstacles.venue();
  const double reach = venue.widest_clearance();
  std::set<ObjectId> owners;
  venue.index().around(block.in_world(), reach, [&](const Patch& patch) {
    find_holder(venue.scene(), patch.object, [&](ObjectId holder) {
      const Clearances& clearance = venue.traits_of(venue.scene()[holder].class_id).clearance;
      if (clearance != Clearances() && obstacles.counts(patch)) owners.insert(holder);
      return false;
    });
    return reach;
  });
  return owners;
}

bool is_in_clearance_of(Venue& venue, ObjectId owner, const Block& block) {
  const auto zones = clearances_of(venue.traits_of(venue.scene()[owner].class_id), venue.stance_of(owner));
  return std::ranges::any_of(zones, [&](const Block& zone) { return blocks_meet(zone, block); });
}

bool belong_together(Venue& venue, ClassId a, ClassId b) {
  const auto sits_at = [&](ClassId seat, ClassId other) {
    const std::vector<ClassId>& tables = venue.traits_of(seat).sits_at;
    return std::ranges::any_of(tables,
                               [&](ClassId table) { return venue.scene().vocabulary().descends_from(other, table); });
  };
  return sits_at(a, b) || sits_at(b, a) || (!venue.traits_of(a).sits_at.empty() && !venue.traits_of(b).sits_at.empty());
}

}  // namespace

std::vector<Block> clearances_of(const Traits& traits, const Stance& stance) {
  const Clearances& free = traits.clearance;
  const Vec3 half(std::max(stance.size.x / 2 - 0.01, hair), 0, stance.size.z / 2);
  const double top = std::max(traits.is_seat ? std::min(stance.size.y, knee_height) : stance.size.y, 2 * flat);
  const double bottom = traits.is_window ? std::min(above_sill, top / 2) : flat;
  std::vector<Block> zones;
  const auto add = [&](double depth, const Vec2& low, const Vec2& high) {
    if (depth > 0) zones.push_back({stance.frame, {{low.x, bottom, low.y}, {high.x, top, high.y}}});
  };
  add(free.front, {-half.x, half.z}, {half.x, half.z + free.front});
  add(free.back, {-half.x, -half.z - free.back}, {half.x, -half.z});
  add(free.sides, {half.x, -half.z}, {half.x + free.sides, half.z});
  add(free.sides, {-half.x - free.sides, -half.z}, {-half.x, half.z});
  return zones;
}

Verdict check_clearances(const Obstacles& obstacles, ClassId kind, const Bulk& bulk, const Mat4& frame,
                         const ClassTest& is_partner) {
  if (bulk.size().y < flat) return std::nullopt;
  Venue& venue = obstacles.venue();
  const Scene& scene = venue.scene();
  const auto is_welcome = [&](ObjectId id) {
    if (venue.traits_of(scene[id].class_id).is_door) return false;
    return belong_together(venue, kind, scene[id].class_id) || (is_partner && is_partner(id));
  };
  const Block block{frame, bulk.box};
  for (const ObjectId owner : owners_near(obstacles, block))
    if (!is_welcome(owner) && is_in_clearance_of(venue, owner, block))
      return Hindrance{Hindrance::Kind::InClearance, owner};
  for (const Block& zone : clearances_of(venue.traits_of(kind), {frame, bulk.size()}))
    for (const Patch* patch : obstacles.near(zone.in_world()))
      if (find_holder(scene, patch->object, is_welcome) == no_id && reaches_into(*patch, zone))
        return Hindrance{Hindrance::Kind::Crowded, patch->object};
  return std::nullopt;
}

ObjectId door_obstructed_by(const Obstacles& obstacles, const Block& block) {
  Venue& venue = obstacles.venue();
  for (const ObjectId owner : owners_near(obstacles, block))
    if (venue.traits_of(venue.scene()[owner].class_id).is_door && is_in_clearance_of(venue, owner, block)) return owner;
  return no_id;
}

}  // namespace pfl::layout
