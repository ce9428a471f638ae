#include "runtime/layout/fit.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "runtime/geometry/box_index.h"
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

/// Looks around from a point.
struct Probe {
  static constexpr double horizon = 40;

  Venue& venue;
  Vec3 point;
  bool is_on_floor;

  /// The back of a face that is met first or, if it `counts_all`, that is left over when fronts and backs cancel out.
  std::optional<PatchHit> exit(const Vec3& direction, const SceneIndex::PatchFilter& counts, bool counts_all) const {
    const auto is_back = [&](const PatchHit& hit) { return glm::dot(hit.normal(), direction) > 0; };
    const Ray ray{point, direction, 0, horizon};
    const std::optional<PatchHit> first = venue.index().cast(ray, counts);
    if (!first || is_back(*first)) return first;
    if (!counts_all) return std::nullopt;
    int balance = 0;
    venue.index().cast(ray, counts, [&](const PatchHit& hit) {
      balance += is_back(hit) ? 1 : -1;
      return false;
    });
    return balance > 0 ? first : std::nullopt;
  }

  ObjectId surrounder(const SceneIndex::PatchFilter& counts, bool counts_all) const {
    constexpr std::size_t most_open = 1;
    constexpr double thickest_wall = 1.2;
    std::array<std::optional<PatchHit>, first_probes> exits;
    std::size_t open = 0;
    for (std::size_t i = 0; i < first_probes; ++i) {
      exits[i] = exit(probes[i], counts, counts_all);
      if (!exits[i] && ++open > most_open) return no_id;
    }
    const auto is_narrow = [&](std::size_t i) {
      return exits[i] && exits[i + 1] && exits[i]->distance + exits[i + 1]->distance < thickest_wall;
    };
    const ObjectId found = (exits[1] ? exits[1] : exits[2])->patch->object;
    // The walls of a room may face any way.
    const bool is_room = is_on_floor && !is_narrow(1) && !is_narrow(3) && venue.traits_at(found).is_built_in;
    return is_room ? no_id : found;
  }

  /// Shut in by a piece of furniture, even if its inside is modelled.
  bool is_in_cupboard(const SceneIndex::PatchFilter& counts) const {
    return !is_on_floor && std::ranges::all_of(probes, [&](const Vec3& direction) {
      const std::optional<PatchHit> hit = venue.index().cast({point, direction, 0, horizon}, counts);
      return hit && venue.traits_at(hit->patch->object).is_furnishing;
    });
  }
};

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

Verdict Obstacles::collide(const Bulk& bulk, const Mat4& frame, ObjectId support) const {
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
  const ObjectId enclosure = enclosure_of(heart, patches, venue_.is_within(support, &Traits::is_floor));
  if (enclosure != no_id) return Hindrance{Hindrance::Kind::ShutIn, enclosure};
  return std::nullopt;
}

// Few real meshes are closed, so a point is inside if most directions show it the backs of faces. That is asked of the
// whole scene, for solids of many objects, and of each object by itself, for those that overlap others.
ObjectId Obstacles::enclosure_of(const Vec3& point, std::span<const Patch* const> patches, bool is_on_floor) const {
  const Scene& scene = venue_.scene();
  const auto is_solid = [&](const Patch& patch) {
    return counts(patch) && !venue_.is_within(patch.object, &Traits::is_fluid);
  };
  const Probe probe{venue_, point, is_on_floor};
  if (const ObjectId found = probe.surrounder(is_solid, false); found != no_id) return found;
  std::set<ObjectId> holders;
  for (const Patch* patch : patches)
    if (box_distance(patch->box, {point, point}) == 0 && is_solid(*patch))
      holders.insert({patch->object, holder_of(scene, patch->object, {})});
  for (const ObjectId holder : holders) {
    const auto is_own = [&](const Patch& patch) {
      return (patch.object == holder || holder_of(scene, patch.object, {}) == holder) && counts(patch);
    };
    if (probe.surrounder(is_own, true) != no_id || probe.is_in_cupboard(is_own)) return holder;
  }
  return no_id;
}

}  // namespace pfl::layout
