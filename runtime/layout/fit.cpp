#include "runtime/layout/fit.h"

#include <algorithm>
#include <tuple>

#include "runtime/geometry/box_index.h"
#include "runtime/layout/enclosure.h"
#include "runtime/scene/mounts.h"

namespace pfl::layout {
namespace {

/// How far a foot looks up and down for its support, and how much the feet may then disagree.
constexpr double foot_reach = 0.012;
constexpr double wobble = 0.006;
/// A deeper drop under any part of it is an edge.
constexpr double deepest_dip = 0.05;
/// How high a bump between its feet may be.
constexpr double bump = 0.003;

}  // namespace

bool blocks_meet(const Block& a, const Block& b) {
  const auto is_apart = [](const Block& one, const Block& other) {
    const Bounds seen = transformed_bounds(other.box, glm::inverse(one.frame) * other.frame);
    return largest(glm::max(seen.min - one.box.max, one.box.min - seen.max)) > -hair;
  };
  return !is_apart(a, b) && !is_apart(b, a);
}

bool reaches_into(const Patch& patch, const Block& block, std::span<const Bounds> parts) {
  const Mat4 inward = glm::inverse(block.frame) * patch.transform;
  const double radius = with_slack(glm::length(block.box.size()) / 2);
  bool is_met = false;
  patch.around(transform_point(block.frame, block.box.center()), radius, [&](std::uint32_t triangle) {
    const Corners corners = placed_corners(patch.source->mesh(), inward, triangle);
    const auto meets = [&](const Bounds& box) { return meets_box(corners, box); };
    is_met = is_met || (meets(block.box) && (parts.empty() || std::ranges::any_of(parts, meets)));
    return is_met ? stop_searching : radius;
  });
  return is_met;
}

std::optional<Vec3> bearing_normal(const Patch& patch, const Vec3& normal) {
  constexpr double least_rise = 0.7;
  if (normal.y > least_rise) return normal;
  if (normal.y < -least_rise && patch.box.size().y < 0.001) return -normal;
  return std::nullopt;
}

bool Obstacles::is_absent(ObjectId id) const {
  return std::ranges::any_of(absent_, [&](ObjectId top) { return belongs_to(venue_.scene(), id, top); });
}

std::optional<PatchHit> Obstacles::cast(const Ray& ray, const FirstHit::Filter& accepts) const {
  return venue_.index().cast(ray, [this](const Patch& patch) { return counts(patch); }, accepts);
}

std::optional<PatchHit> Obstacles::floor_below(const Vec3& point) const {
  constexpr double deepest = 30;
  return cast({point, -upwards, -0.02, deepest}, [&](const PatchHit& hit) {
    return venue_.traits_at(hit.patch->object).is_built_in && bearing_normal(*hit.patch, hit.normal());
  });
}

std::vector<const Patch*> Obstacles::near(const Bounds& box, double reach) const {
  std::vector<const Patch*> patches;
  venue_.index().around(box, reach, [&](const Patch& patch) {
    if (counts(patch)) patches.push_back(&patch);
    return reach;
  });
  std::ranges::sort(patches, {}, [](const Patch* patch) { return std::tie(patch->object, patch->order); });
  return patches;
}

Verdict Obstacles::stand(const Bulk& bulk, Mat4& frame) const {
  const Vec3 up = frame[1];
  const Bounds reach = transformed_bounds(
      {{bulk.box.min.x, -deepest_dip, bulk.box.min.z}, {bulk.box.max.x, foot_reach, bulk.box.max.z}}, frame);
  const double radius = with_slack(glm::length(reach.size()) / 2);
  std::vector<Corners> beneath;
  Block clear_of_floor{frame, bulk.box};
  clear_of_floor.box.min.y = 2 * foot_reach;
  const std::vector<const Patch*> patches = near(reach);
  // In a full room most places fail here, which is quicker than finding each foot's support.
  for (const Patch* patch : patches)
    if (bulk.box.max.y > deepest_dip && patch->box.max.y > reach.max.y + deepest_dip &&
        reaches_into(*patch, clear_of_floor, bulk.slabs))
      return Hindrance{Hindrance::Kind::CutsInto, patch->object};
  for (const Patch* patch : patches) {
    patch->around(reach.center(), radius, [&](std::uint32_t triangle) {
      const Corners corners = patch->corners(triangle);
      if (touches(reach, corner_bounds(corners)) && bearing_normal(*patch, patch->normal(corners)))
        beneath.push_back(corners);
      return radius;
    });
  }
  const auto level_at = [&](const Vec3& point, double depth) {
    const WatertightLine line(transform_point(frame, point), up);
    std::optional<double> highest;
    for (const Corners& corners : beneath)
      if (const auto met = line.crossing(corners); met && met->distance <= foot_reach && met->distance >= -depth)
        highest = std::max(highest.value_or(-depth), met->distance);
    return highest;
  };
  Interval levels{unlimited, -unlimited};
  for (const Vec3& foot : bulk.feet) {
    const std::optional<double> level = level_at(foot, foot_reach);
    if (level) levels = {std::min(levels.from, *level), std::max(levels.to, *level)};
    if (!level || levels.to - levels.from > wobble) return Hindrance{Hindrance::Kind::Overhangs};
  }
  if (!std::ranges::all_of(bulk.outline, [&](const Vec3& point) { return level_at(point, deepest_dip).has_value(); }))
    return Hindrance{Hindrance::Kind::Overhangs};
  if (std::abs(levels.to) > 1e-9) frame[3] += Vec4(up * levels.to, 0);
  return std::nullopt;
}

Verdict Obstacles::collide(const Bulk& bulk, const Mat4& frame) const {
  const auto above = [&](double sole) {
    return Block{frame, {{bulk.box.min.x, sole, bulk.box.min.z}, glm::max(bulk.box.max, Vec3(0, 2 * sole, 0))}};
  };
  const std::vector<const Patch*> patches = near(above(hair).in_world());
  for (const Patch* patch : patches) {
    // Only the ground may be rough: what lies on it must not be stepped on.
    const double sole = mount_of(venue_.scene(), patch->object) ? 0 : std::min(bump, bulk.box.max.y / 4);
    if (reaches_into(*patch, above(sole + 10 * hair), bulk.slabs))
      return Hindrance{Hindrance::Kind::CutsInto, patch->object};
  }
  const Vec3 heart = transform_point(frame, bulk.slabs[0].center() + upwards * hair);
  const ObjectId enclosure = enclosure_of(*this, heart, patches);
  if (enclosure != no_id) return Hindrance{Hindrance::Kind::ShutIn, enclosure};
  return std::nullopt;
}

}  // namespace pfl::layout
