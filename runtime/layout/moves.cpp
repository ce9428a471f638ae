#include "runtime/layout/moves.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "runtime/geometry/box_index.h"
#include "runtime/layout/clearance.h"
#include "runtime/layout/rules.h"
#include "runtime/layout/walkways.h"
#include "runtime/scene/mounts.h"

namespace pfl::layout {
namespace {

/// Artists leave such gaps, and sink things in as far.
constexpr double slack = 0.02;

/// The largest thing that the surface is of and that could stand on the carrier, or `no_id`.
ObjectId thing_above(Venue& venue, ObjectId owner, const Body& carrier) {
  constexpr double overhang = 0.5;
  const Scene& scene = venue.scene();
  Bounds above = grown(carrier.box, Vec3(overhang, 0, overhang));
  above.min.y += std::min(slack, carrier.box.size().y / 2);
  above.max.y = unlimited;
  ObjectId thing = no_id;
  find_holder(scene, owner, [&](ObjectId holder) {
    if (holder == Scene::root || belongs_to(scene, carrier.object, holder) ||
        venue.traits_of(scene[holder].class_id).is_built_in)
      return true;
    if (!encloses(above, venue.index().body_of(holder).box)) return true;
    thing = holder;
    return mount_of(scene, holder).has_value();
  });
  return thing;
}

Body moved(const Body& body, const Mat4& motion) {
  Body copy{body.object};
  for (const auto& patch : body.patches) {
    auto one = std::make_shared<Patch>(*patch);
    one->transform = motion * patch->transform;
    one->box = grown(transformed_bounds(patch->source->bounds(), one->transform), hair);
    copy.box.include(one->box);
    copy.patches.push_back(std::move(one));
  }
  return copy;
}

/// What is near, object by object.
std::map<ObjectId, Body> neighbours_of(const Obstacles& obstacles, const Bounds& box, double reach) {
  std::map<ObjectId, Body> bodies;
  for (const Patch* patch : obstacles.near(box, reach)) {
    Body& body = bodies[patch->object];
    body.object = patch->object;
    body.patches.push_back(std::make_shared<Patch>(*patch));
    body.box.include(patch->box);
  }
  return bodies;
}

bool comes_to_overlap(const Obstacles& obstacles, const Body& before, const Body& after) {
  constexpr double tolerance = 0.001;
  return std::ranges::any_of(neighbours_of(obstacles, after.box, 0), [&](const auto& entry) {
    const Body& other = entry.second;
    const bool is_underfoot =
        other.box.max.y < before.box.min.y + slack && obstacles.venue().traits_at(other.object).is_built_in;
    return !is_underfoot && bodies_overlap(after, other, tolerance) && !bodies_overlap(before, other, tolerance);
  });
}

/// How much the gap to a support may change.
constexpr double leeway = 0.005;

/// Each corner that touched something must do so as closely, or a picture could swing out from its wall.
bool keeps_hold(const Obstacles& obstacles, const Bulk& bulk, const Mat4& frame, const Mat4& motion) {
  const Partners anything{{object_class}};
  const auto gap_at = [&](const Vec3& point) {
    const std::optional<Vec3> closest = nearest_partner(obstacles, anything, point, slack + leeway);
    return closest ? glm::distance(*closest, point) : unlimited;
  };
  return std::ranges::all_of(bulk.extremes, [&](const Vec3& own) {
    const Vec3 corner = transform_point(frame, own);
    const double gap = gap_at(corner);
    return gap > slack || gap_at(transform_point(motion, corner)) <= gap + leeway;
  });
}

/// Each foot that had a support must find one as near. What stood on nothing must keep its hold.
bool keeps_footing(const Obstacles& obstacles, const Bulk& bulk, const Mat4& frame, const Body& before,
                   const Mat4& motion) {
  const auto gap_below = [&](const Vec3& foot) {
    const auto hit = obstacles.cast({foot, -upwards, -slack, slack}, [](const PatchHit& met) {
      return bearing_normal(*met.patch, met.normal()).has_value();
    });
    return hit ? hit->distance : unlimited;
  };
  bool has_stood = false;
  for (const Vec3& own : bulk.feet) {
    const Vec3 foot = transform_point(frame, own);
    const double gap = gap_below(foot);
    if (gap == unlimited) continue;
    has_stood = true;
    if (std::abs(gap_below(transform_point(motion, foot)) - gap) > leeway) return false;
  }
  const auto touches_any = [&](const Body& body) {
    return std::ranges::any_of(neighbours_of(obstacles, body.box, slack),
                               [&](const auto& entry) { return distance_between(body, entry.second, slack) <= slack; });
  };
  if (has_stood || !touches_any(before)) return true;
  // What is sunk deep into something is not held by its corners.
  const auto is_sunk_in = [&](const auto& entry) { return bodies_overlap(before, entry.second, slack); };
  return touches_any(moved(before, motion)) &&
         (keeps_hold(obstacles, bulk, frame, motion) ||
          std::ranges::any_of(neighbours_of(obstacles, before.box, 0), is_sunk_in));
}

/// Within the whole slack, a bottle on a keyboard would seem to stand on the desk.
ObjectId closest_support(Venue& venue, const Body& body) {
  for (const double gap : {leeway, slack})
    if (const ObjectId id = support_of(venue.index(), body, [](ObjectId) { return true; }, gap); id != no_id) return id;
  return no_id;
}

}  // namespace

std::vector<Corners> triangles_of(const Body& body, const Mat4& to_frame) {
  std::vector<Corners> triangles;
  body.for_each_triangle([&](const Patch&, Corners corners) {
    for (Vec3& corner : corners) corner = transform_point(to_frame, corner);
    triangles.push_back(corners);
  });
  return triangles;
}

std::vector<ObjectId> load_of(Venue& venue, ObjectId id) {
  const Scene& scene = venue.scene();
  std::vector<ObjectId> things{id};
  for (std::size_t i = 0; i < things.size(); ++i) {
    const Body carrier = venue.index().body_of(things[i]);
    if (carrier.is_point()) continue;
    std::set<ObjectId> owners;
    for (const Patch* patch : Obstacles(venue, things).near(carrier.box, slack))
      if (patch->box.min.y > carrier.box.min.y - hair) owners.insert(patch->object);
    std::set<ObjectId> candidates;
    for (const ObjectId owner : owners) candidates.insert(thing_above(venue, owner, carrier));
    candidates.erase(no_id);
    for (const ObjectId thing : candidates) {
      const auto is_taken = [&](ObjectId part) {
        return std::ranges::any_of(things, [&](ObjectId top) { return belongs_to(scene, part, top); });
      };
      if (is_taken(thing) || mount_of(scene, thing) == Mount::Hanging) continue;
      const ObjectId support = closest_support(venue, venue.index().body_of(thing));
      if (support == no_id || !is_taken(support)) continue;
      things.push_back(thing);
    }
  }
  things.erase(things.begin());
  std::erase_if(things, [&, all = things](ObjectId inner) {
    return std::ranges::any_of(all, [&](ObjectId outer) { return outer != inner && belongs_to(scene, inner, outer); });
  });
  return things;
}

bool can_move(Venue& venue, const std::vector<ObjectId>& things, const Mat4& motion) {
  const Obstacles obstacles(venue, things);
  const Body body = venue.index().body_of(things[0]);
  if (body.is_point()) return true;
  const Bounds swept = transformed_bounds(body.box, motion);
  const bool is_alone = obstacles.near(body.box, slack).empty() && obstacles.near(swept, slack).empty();
  if (is_alone && things.size() == 1 && !venue.has_doors()) return true;

  const Mat4 upright = venue.stance_of(things[0]).frame;
  const std::vector<Corners> triangles = triangles_of(body, glm::inverse(upright));
  if (triangles.empty()) return true;
  const Bulk bulk(triangles);
  const Block before{upright * glm::inverse(bulk.rest), bulk.box};
  const Block after{motion * before.frame, bulk.box};
  if (!keeps_footing(obstacles, bulk, before.frame, body, motion)) return false;
  for (const ObjectId id : things)
    if (const Body one = venue.index().body_of(id); comes_to_overlap(obstacles, one, moved(one, motion))) return false;
  if (!venue.has_doors()) return true;
  if (const ObjectId door = door_obstructed_by(obstacles, after);
      door != no_id && door != door_obstructed_by(obstacles, before))
    return false;
  return !blocks_the_way(obstacles, after, before);
}

}  // namespace pfl::layout
