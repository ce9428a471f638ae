#include "runtime/layout/faults.h"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/layout/walkways.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/mounts.h"

namespace pfl::layout {
namespace {

constexpr double tolerance = 0.01;

bool was_added(const Scene& scene, ObjectId id) {
  const auto found = scene.findings.find(id);
  const Evidence evidence = found == scene.findings.end() ? Evidence::None : found->second.evidence;
  return scene[id].kind == ObjectKind::Node && (evidence == Evidence::None || evidence == Evidence::Saved);
}

class Inspector {
 public:
  Inspector(Venue& venue, ObjectId target, bool checks_all) : venue_(venue), scene_(venue.scene()) {
    for (const ObjectId id : contents_of(scene_, target)) {
      if (!is_drawn(scene_[id].role) || !venue.index().has_triangles(id)) continue;
      const Traits& traits = venue.traits_of(scene_[id].class_id);
      if (traits.is_door) doors_.push_back(id);
      const bool is_chosen = traits.is_loose && (checks_all || was_added(scene_, id)) && !is_fitted(id);
      // The pieces of a thing may well overlap, but what the solver has put on it is a thing of its own, and so is
      // what has come adrift.
      if (mount_of(scene_, id) || (is_chosen && (thing_of(id) == no_id || touches_nothing(id)))) things_.insert(id);
    }
  }

  std::vector<Fault> faults() {
    std::vector<Fault> faults;
    std::map<ObjectId, ObjectId> supports;
    for (const ObjectId id : things_) {
      const Body body = own_body(id);
      supports[id] = holder_of_thing(id, body);
      if (const ObjectId other = first_intersected(id, body); other != no_id)
        faults.push_back({Fault::Kind::Intersects, id, other});
    }
    // Two things may each seem to hold the other.
    for (const auto& [id, first] : supports) {
      ObjectId below = first;
      for (std::size_t steps = 0; steps <= supports.size() && below != id && supports.contains(below); ++steps)
        below = supports[below];
      if (first == no_id || below == id) faults.push_back({Fault::Kind::Floats, id});
    }
    for (const ObjectId door : doors_)
      if (!is_reachable(venue_, door)) faults.push_back({Fault::Kind::Unreachable, door});
    std::ranges::stable_sort(faults, {}, &Fault::object);
    return faults;
  }

 private:
  ObjectId thing_of(ObjectId owner) const {
    return find_holder(scene_, owner, [&](ObjectId id) { return things_.contains(id); });
  }

  /// A grammar has built it into a part of a building, as the curtain of a window or the ladder of a fire escape.
  bool is_fitted(ObjectId id) const {
    if (!scene_[id].is_derived) return false;
    const Traits& holder = venue_.traits_of(scene_[scene_[id].parent].class_id);
    return holder.is_building_part && !holder.is_floor && !holder.is_land;
  }

  bool touches_nothing(ObjectId id) const {
    const Body body = venue_.index().body_of(id);
    return std::ranges::none_of(Obstacles(venue_, {id}).near(body.box, tolerance), [&](const Patch* patch) {
      const Body other{patch->object, {std::make_shared<Patch>(*patch)}, patch->box};
      return distance_between(body, other, tolerance) <= tolerance || bodies_overlap(body, other, tolerance);
    });
  }

  /// The thing that a surface is of, or else its own object.
  ObjectId unit_of(ObjectId owner) const {
    const ObjectId thing = thing_of(owner);
    return thing == no_id ? owner : thing;
  }

  Body own_body(ObjectId id) const {
    Body body = venue_.index().body_of(id);
    const auto is_other = [&](const auto& patch) { return unit_of(patch->object) != id; };
    if (!std::ranges::all_of(body.patches, is_other)) std::erase_if(body.patches, is_other);
    return body;
  }

  std::set<ObjectId> neighbours_of(ObjectId id, const Body& body, double reach) const {
    std::set<ObjectId> units;
    for (const Patch* patch : Obstacles(venue_).near(body.box, reach))
      if (!venue_.is_within(patch->object, &Traits::is_fluid)) units.insert(unit_of(patch->object));
    units.erase(id);
    return units;
  }

  ObjectId holder_of_thing(ObjectId id, const Body& body) const {
    const std::optional<Mount> mount = mount_of(scene_, id);
    const bool may_hang = mount ? mount == Mount::Hanging : !venue_.related(scene_[id].class_id, "HangingFrom").empty();
    ObjectId holder = no_id;
    for (const ObjectId other : neighbours_of(id, body, tolerance)) {
      const Body below = own_body(other);
      if (!rests_on(body, below, tolerance) && (!may_hang || distance_between(body, below, tolerance) > tolerance))
        continue;
      if (!things_.contains(other)) return other;
      if (holder == no_id) holder = other;
    }
    return holder;
  }

  /// A pair of things is found by the later one.
  ObjectId first_intersected(ObjectId id, const Body& body) const {
    for (const ObjectId other : neighbours_of(id, body, 0))
      if ((other < id || !things_.contains(other)) && bodies_overlap(body, own_body(other), tolerance)) return other;
    return no_id;
  }

  Venue& venue_;
  const Scene& scene_;
  std::set<ObjectId> things_;
  std::vector<ObjectId> doors_;
};

}  // namespace

std::vector<Fault> faults_of(Venue& venue, ObjectId target, bool checks_all) {
  return Inspector(venue, target, checks_all).faults();
}

}  // namespace pfl::layout
