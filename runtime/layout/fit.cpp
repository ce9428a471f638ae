#include "runtime/layout/fit.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace pfl::layout {
namespace {

/// How far a foot looks up and down for its support, and how much the feet may then disagree.
constexpr double foot_reach = 0.012;
constexpr double wobble = 0.006;
/// A deeper drop under any part of it is an edge.
constexpr double deepest_dip = 0.05;
/// How high a bump between its feet may be.
constexpr double bump = 0.003;

/// Upwards first. They are askew, so that they do not run along the seams of a model.
constexpr std::array<Vec3, 9> probes{{{0.0731, 0.9931, 0.0917},
                                      {0.9921, 0.0571, -0.1117},
                                      {-0.9937, 0.0677, 0.0893},
                                      {0.1051, 0.0479, 0.9933},
                                      {-0.0967, 0.0523, -0.9939},
                                      {0.6531, 0.0533, 0.7554},
                                      {-0.6673, 0.0419, -0.7436},
                                      {0.7611, 0.0611, -0.6457},
                                      {-0.7523, 0.0457, 0.6572}}};
constexpr std::size_t first_probes = 5;

bool is_from_behind(const PatchHit& hit, const Vec3& direction) { return glm::dot(hit.normal(), direction) > 0; }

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
  const std::vector<const Patch*> beneath = near(transformed_bounds(bulk.box, frame), deepest_dip);
  const auto level_at = [&](const Vec3& point, double depth) -> std::optional<double> {
    FirstHit first({transform_point(frame, point) + up * foot_reach, -up, 0, foot_reach + depth},
                   [](const PatchHit& hit) { return bearing_normal(*hit.patch, hit.normal()).has_value(); });
    for (const Patch* patch : beneath) first.meet(*patch);
    return first.hit() ? std::optional(foot_reach - first.hit()->distance) : std::nullopt;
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

Verdict Obstacles::collide(const Bulk& bulk, const Mat4& frame, ObjectId support) const {
  Block block{frame, bulk.box};
  block.box.min.y = std::min(bump, bulk.box.max.y / 4) + hair;
  block.box.max.y = std::max(block.box.max.y, block.box.min.y + hair);
  const std::vector<const Patch*> patches = near(block.in_world());
  for (const Patch* patch : patches)
    if (reaches_into(*patch, block, bulk.slabs)) return Hindrance{Hindrance::Kind::CutsInto, patch->object};
  const Vec3 heart = transform_point(frame, bulk.slabs[0].center() + upwards * hair);
  const ObjectId enclosure = enclosure_of(heart, patches, venue_.is_within(support, &Traits::is_floor));
  if (enclosure != no_id) return Hindrance{Hindrance::Kind::ShutIn, enclosure};
  return std::nullopt;
}

// Few real meshes are closed, so a point is inside if most directions show it the backs of faces. That is asked of the
// whole scene, for solids of many objects, and of each object by itself, for those that overlap others.
ObjectId Obstacles::enclosure_of(const Vec3& point, std::span<const Patch* const> patches, bool is_on_floor) const {
  constexpr double horizon = 40;
  constexpr double thickest_wall = 0.5;
  constexpr std::size_t most_backs = 3;
  const auto is_inner_side = [&](const std::optional<PatchHit>& hit, const Vec3& direction) {
    // The walls of a room may face any way.
    return hit && is_from_behind(*hit, direction) &&
           !(is_on_floor && hit->distance > thickest_wall && venue_.traits_at(hit->patch->object).is_built_in);
  };
  std::size_t backs = 0;
  for (std::size_t i = 0; i < first_probes && i - backs < first_probes - most_backs; ++i) {
    const std::optional<PatchHit> hit = cast({point, probes[i], 0, horizon});
    if (is_inner_side(hit, probes[i]) && !venue_.is_within(hit->patch->object, &Traits::is_fluid) &&
        ++backs > most_backs)
      return hit->patch->object;
  }

  const Scene& scene = venue_.scene();
  std::set<ObjectId> holders;
  for (const Patch* patch : patches) {
    if (box_distance(patch->box, {point, point}) > 0 || venue_.is_within(patch->object, &Traits::is_fluid)) continue;
    holders.insert(holder_of(scene, patch->object, {}));
  }
  for (const ObjectId holder : holders) {
    const auto is_own = [&](const Patch& patch) {
      return holder_of(scene, patch.object, {}) == holder && counts(patch);
    };
    std::size_t own_backs = 0;
    std::size_t lids = 0;
    for (std::size_t i = 0; i < probes.size() && (i < first_probes || lids == i); ++i) {
      const std::optional<PatchHit> hit = venue_.index().cast({point, probes[i], 0, horizon}, is_own);
      if (i < first_probes && is_inner_side(hit, probes[i])) ++own_backs;
      if (hit && !is_on_floor && venue_.is_within(hit->patch->object, &Traits::is_furnishing)) ++lids;
    }
    if (own_backs > most_backs || lids == probes.size()) return holder;
  }
  return no_id;
}

}  // namespace pfl::layout
