#include "runtime/layout/venue.h"

#include <algorithm>
#include <utility>

#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/plan_hull.h"

namespace pfl::layout {
namespace {

/// A circle fills 0.79 of its square.
constexpr double fullest_round = 0.86;

/// In a merged house, a door or window may have been given bits of trim from far away. Its leaf or pane then tells
/// where it is.
Stance stance_of_opening(const Body& body, const Stance& whole, bool is_door) {
  constexpr double thickest = 1.3;
  constexpr double most_leaves = 3;
  constexpr double widest = 2.5;
  const auto width_of = [](const Bounds& box) { return glm::length(Vec2(box.size().x, box.size().z)); };
  std::shared_ptr<const Patch> leaf;
  for (const auto& patch : body.patches) {
    const bool could_be = patch->box.size().y > (is_door ? 1.6 : 0.5) && width_of(patch->box) > 0.55;
    if (could_be && (!leaf || width_of(patch->box) < width_of(leaf->box))) leaf = patch;
  }
  const bool is_sprawling =
      leaf && (std::min(whole.size.x, whole.size.z) > thickest ||
               std::max(whole.size.x, whole.size.z) > std::max(most_leaves * width_of(leaf->box), widest));
  if (!is_sprawling) return whole;
  const Body core{body.object, {leaf}, leaf->box};
  const Stance stance = stance_around(core, whole.front());
  return stance.size.x >= stance.size.z ? stance : stance_around(core, stance.frame[0]);
}

}  // namespace

Stance stance_around(const Body& body, const Vec3& front) {
  std::vector<Vec2> points;
  Bounds bounds;
  body.for_each_triangle([&](const Patch&, const Corners& corners) {
    for (const Vec3& corner : corners) {
      points.emplace_back(corner.x, corner.z);
      bounds.include(corner);
    }
  });
  if (points.empty()) return {};
  const Ring hull = convex_hull(std::move(points));
  const TurnedRectangle plan = smallest_rectangle(hull);
  const Vec3 along(plan.axis.x, 0, plan.axis.y);
  const Vec3 across(-along.z, 0, along.x);
  const bool faces_along = std::abs(glm::dot(front, along)) > std::abs(glm::dot(front, across));
  const Vec3 axis = faces_along ? along : across;
  return {.frame = frame_at({plan.center.x, bounds.min.y, plan.center.y}, glm::dot(axis, front) < 0 ? -axis : axis),
          .size = {plan.size[faces_along ? 1 : 0], bounds.size().y, plan.size[faces_along ? 0 : 1]},
          .is_round = ring_area(hull) < fullest_round * plan.size.x * plan.size.y};
}

Mat4 frame_at(const Vec3& point, const Vec3& front, const Vec3& up) {
  const Vec3 right = glm::normalize(glm::cross(up, front));
  return {Vec4(right, 0), Vec4(up, 0), Vec4(glm::cross(right, up), 0), Vec4(point, 1)};
}

std::vector<ClassId> Venue::related(ClassId kind, std::string_view relation) {
  std::vector<ClassId> others;
  for (const RelationFacts& one : facts_of(kind).relations)
    if (one.kind == relation) others.push_back(scene_.vocabulary().class_named(one.other_class));
  return others;
}

const Traits& Venue::traits_of(ClassId kind) {
  if (const auto known = traits_.find(kind); known != traits_.end()) return known->second;
  Vocabulary& vocabulary = scene_.vocabulary();
  const auto is_any = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names,
                               [&](auto name) { return vocabulary.descends_from(kind, vocabulary.class_named(name)); });
  };
  const ClassFacts& facts = facts_of(kind);
  return traits_[kind] = {.clearance = facts.clearance,
                          .sits_at = related(kind, "Around"),
                          .is_built_in = is_any({"std.Building", "std.BuildingPart", "std.Storey", "std.Room",
                                                 "std.Land", "std.Structure", "std.Fence", "std.Sky"}),
                          .is_door = is_any({"std.Door"}),
                          .is_floor = is_any({"std.Floor", "std.Rug"}),
                          .is_land = is_any({"std.Land", "std.Roof", "std.Porch", "std.Balcony"}),
                          .is_wall = is_any({"std.Wall"}),
                          .is_ceiling = is_any({"std.Ceiling"}),
                          .is_seat = std::ranges::count(facts.services, "Seat") > 0,
                          .is_prop = is_any({"std.Prop", "std.Rock", "std.Plant"}),
                          .is_furnishing = is_any({"std.Furniture", "std.Appliance"}),
                          .is_loose = is_any({"std.Furniture", "std.Appliance", "std.Prop", "std.Lamp", "std.Vehicle",
                                              "std.HousePlant"}),
                          .is_fluid = is_any({"std.Sky", "std.Cloud", "std.Waters"}),
                          .is_window = is_any({"std.Window"}),
                          .is_building_part = is_any({"std.BuildingPart"})};
}

bool Venue::is_within(ObjectId id, bool Traits::* trait) {
  return find_holder(scene_, id, [&](ObjectId holder) { return traits_of(scene_[holder].class_id).*trait; }) != no_id;
}

const Traits& Venue::traits_at(ObjectId id) {
  const ObjectId known = classed_holder(scene_, id);
  return traits_of(known == no_id ? object_class : scene_[known].class_id);
}

const Stance& Venue::stance_of(ObjectId id) {
  KnownStance& known = stances_[id];
  if (const Mat4 transform = scene_.world_transform(id);
      transform != known.transform || scene_[id].model != known.model) {
    const Body body = index().body_of(id);
    known = {stance_around(body, front_of(index_, body)), transform, scene_[id].model};
    if (const Traits& traits = traits_of(scene_[id].class_id); traits.is_door || traits.is_window)
      known.stance = stance_of_opening(body, known.stance, traits.is_door);
  }
  return known.stance;
}

double Venue::widest_clearance() {
  if (!widest_clearance_) {
    widest_clearance_ = 0;
    for (const ClassFacts& facts : catalog_.all())
      widest_clearance_ =
          std::max({*widest_clearance_, facts.clearance.front, facts.clearance.back, facts.clearance.sides});
  }
  return *widest_clearance_;
}

bool Venue::has_doors() {
  if (std::exchange(retag_count_, scene_.retag_count()) != scene_.retag_count()) doorless_count_ = 0;
  while (doorless_count_ < scene_.id_count() && !traits_of(scene_[doorless_count_].class_id).is_door) ++doorless_count_;
  return doorless_count_ < scene_.id_count();
}

}  // namespace pfl::layout
