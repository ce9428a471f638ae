// What reaches into what, is inside it, or rests on it.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "runtime/math/portable.h"
#include "runtime/scene/class_names.h"
#include "runtime/spatial/queries.h"

namespace pfl {
namespace {

// ---- Inside

/// Whether the body's faces close around the point and look away from it.
bool is_in_solid(const Body& body, const Vec3& point) {
  if (box_distance(body.box, {point, point}) > 0) return false;
  // Askew, so that they do not run through the edges of a model, where one crossing would count twice.
  static constexpr std::array<Vec3, 6> directions{{{0.0731, 0.9931, 0.0917},
                                                   {0.0613, -0.9945, -0.0853},
                                                   {0.9921, 0.0571, -0.1117},
                                                   {-0.9937, -0.0677, -0.0893},
                                                   {0.1051, -0.0479, 0.9933},
                                                   {-0.0967, 0.0523, -0.9939}}};
  return std::ranges::all_of(directions, [&](const Vec3& direction) {
    int exits = 0;
    body.cast({point, direction}, [&](const PatchHit& hit) {
      exits += hit.is_back(direction) ? 1 : -1;
      return false;
    });
    return exits > 0;
  });
}

enum class Enclosure : std::uint8_t { Room, Building, Other };

/// Judges by the directions in which the container is met, so that it may have doorways, or lack a side.
bool is_enclosed(const Body& container, Enclosure kind, const Vec3& point) {
  constexpr int directions = 16;
  const Vec3 lifted = point + upwards * hair;
  int walls = 0;
  for (int i = 0; i < directions; ++i) {
    const double angle = 360.0 * (i + 0.4) / directions;
    walls += container.cast({lifted, {portable::cos(angle), 0, portable::sin(angle)}}) ? 1 : 0;
  }
  const bool has_floor = container.cast({lifted, -upwards}).has_value();
  const bool has_roof = container.cast({lifted, upwards}).has_value();
  if (kind == Enclosure::Room && has_floor) return true;
  if (has_floor && has_roof && walls >= 10) return true;
  // Walls alone make a pen, or the courtyard of a building.
  return walls >= 12 && (kind != Enclosure::Building || has_roof || has_floor);
}

// ---- Overlaps

/// Each edge moved inwards by `margin`, if anything is left.
std::optional<Corners> inset(const Corners& t, double margin) {
  const Vec3 sides(glm::distance(t[1], t[2]), glm::distance(t[0], t[2]), glm::distance(t[0], t[1]));
  const double perimeter = sides.x + sides.y + sides.z;
  const double inradius = glm::length(area_normal(t)) / perimeter;
  if (!std::isfinite(inradius) || inradius <= margin) return std::nullopt;
  const Vec3 center = point_at(t, Vec2(sides.y, sides.z) / perimeter);
  const double factor = 1 - margin / inradius;
  return Corners{center + (t[0] - center) * factor, center + (t[1] - center) * factor,
                 center + (t[2] - center) * factor};
}

/// Whether the triangles of the patch that meet this face reach out on both its sides.
bool passes_through(const Patch& patch, const Corners& whole_face, double tolerance) {
  const std::optional<Corners> face = inset(whole_face, tolerance);
  if (!face) return false;
  const Bounds box = corner_bounds(*face);
  if (box_distance(box, patch.box) > hair) return false;
  const Vec3 normal = glm::normalize(area_normal(whole_face));
  const double radius = glm::length(box.size()) / 2 + hair;
  Interval reach;
  const auto is_through = [&] { return reach.from < -tolerance && reach.to > tolerance; };
  patch.around(box.center(), radius, [&](std::uint32_t triangle) {
    const Corners corners = patch.corners(triangle);
    if (box_distance(box, corner_bounds(corners)) > hair || triangle_distance(*face, corners) > hair / 10)
      return radius;
    for (const Vec3& corner : corners) {
      const double height = glm::dot(corner - whole_face[0], normal);
      reach = {std::min(reach.from, height), std::max(reach.to, height)};
    }
    return is_through() ? stop_searching : radius;
  });
  return is_through();
}

/// Ascending.
std::vector<std::uint32_t> triangles_in(const Patch& patch, const Bounds& box) {
  std::vector<std::uint32_t> triangles;
  if (box_distance(patch.box, box) > hair) return triangles;
  const double radius = with_slack(glm::length(box.size()) / 2 + hair);
  patch.around(box.center(), radius, [&](std::uint32_t triangle) {
    if (box_distance(corner_bounds(patch.corners(triangle)), box) <= hair) triangles.push_back(triangle);
    return radius;
  });
  std::ranges::sort(triangles);
  return triangles;
}

bool is_deep_in(const Body& solid, const Vec3& point, double depth) {
  return is_in_solid(solid, point) && glm::distance(closest_point_on(solid, point), point) > depth;
}

/// Whether `other` passes through a face of the body, or has some of the body in its solid.
bool is_invaded(const Body& body, const Body& other, double tolerance) {
  constexpr std::size_t most_probes = 64;
  if (body.is_point()) return is_deep_in(other, body.box.center(), tolerance);
  for (const auto& patch : body.patches) {
    const std::vector<std::uint32_t> triangles = triangles_in(*patch, other.box);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      const Corners face = patch->corners(triangles[i]);
      const Bounds box = corner_bounds(face);
      const auto is_crossed_by = [&](const auto& crossing) {
        return box_distance(box, crossing->box) <= hair && passes_through(*crossing, face, tolerance);
      };
      if (std::ranges::any_of(other.patches, is_crossed_by)) return true;
      if (i % (triangles.size() / most_probes + 1) != 0) continue;
      const Vec3 middle = point_at(face, Vec2(1.0 / 3));
      // Two solids in the same place have no point of their surfaces deep in each other.
      const Vec3 beneath = middle - patch->normal(face) * (2 * tolerance);
      if (is_deep_in(other, middle, tolerance) || (is_deep_in(other, beneath, tolerance) && is_in_solid(body, beneath)))
        return true;
    }
  }
  return false;
}

// ---- Resting

/// Looks for what is just beneath a body.
class Underside {
 public:
  Underside(const Body& body, double gap)
      : body_(body), bounds_(body.tight_bounds()), gap_(gap), sinking_(std::min(bounds_.size().y / 4, 0.5) + hair) {}

  /// Where a support can be.
  Bounds reach() const { return {bounds_.min - upwards * (gap_ + hair), bounds_.max + upwards * hair}; }

  /// Down through its lowest corners, which find the feet that a grid would miss.
  std::vector<Ray> rays_at_feet() const {
    constexpr std::size_t most = 32;
    std::vector<Vec3> feet;
    body_.for_each_triangle([&](const Patch&, const Corners& corners) {
      for (const Vec3& corner : corners)
        // Drawn in a little, so that what only stands beside it is not met.
        if (corner.y <= bounds_.min.y + gap_ + hair) feet.push_back(corner + inwards(corner));
    });
    std::vector<Ray> rays;
    for (std::size_t i = 0; i < feet.size(); i += feet.size() / most + 1) rays.push_back(ray_at(feet[i]));
    return rays;
  }

  /// Down through a grid over the part of it that lies above or below `region`.
  std::vector<Ray> rays_over(const Bounds& region) const {
    constexpr int cells = 7;
    const Bounds shared{glm::max(bounds_.min, region.min), glm::min(bounds_.max, region.max)};
    std::vector<Ray> rays;
    if (shared.size().x <= hair || shared.size().z <= hair) return rays;
    for (int i = 0; i < cells * cells; ++i) {
      const int row = i / cells;
      Vec3 start = shared.min + shared.size() * Vec3(i % cells + 0.5, 0, row + 0.5) / double{cells};
      start.y = bounds_.min.y;
      if (const auto hit = body_.cast({start, upwards, -hair, bounds_.size().y / 2 + hair}))
        rays.push_back(ray_at(start + upwards * hit->distance));
    }
    return rays;
  }

  bool can_carry(const PatchHit& hit, const Ray& ray) const {
    const double slope = hit.normal().y;
    // A face that looks down is the bottom of something else, unless it is a sheet that was modelled upside down.
    return slope > 0.3 || (slope < -0.3 && hit.patch->box.max.y <= ray.origin.y - sinking_ + 2 * hair);
  }

 private:
  Vec3 inwards(const Vec3& point) const { return glm::clamp(bounds_.center() - point, -hair, hair) * Vec3(1, 0, 1); }
  Ray ray_at(const Vec3& point) const { return {point + upwards * sinking_, -upwards, 0, sinking_ + gap_ + hair}; }

  const Body& body_;
  Bounds bounds_;
  double gap_;
  /// How deep it may stand in its support, as a tree does in the ground.
  double sinking_;
};

}  // namespace

bool bodies_overlap(const Body& a, const Body& b, double tolerance) {
  tolerance = std::max(tolerance, hair);
  return box_distance(a.box, b.box) == 0 && (is_invaded(a, b, tolerance) || is_invaded(b, a, tolerance));
}

std::vector<ObjectId> objects_overlapping(const SceneIndex& index, const Body& body, const ClassTest& test,
                                          double tolerance) {
  const Scene& scene = index.scene();
  std::set<ObjectId> candidates;
  index.around(body.box, 0, [&](const Patch& patch) {
    if (patch.is_point || belongs_to(scene, patch.object, body.object)) return 0.0;
    if (!test) candidates.insert(holder_of(scene, patch.object, test));
    find_holder(scene, patch.object, [&](ObjectId holder) {
      if (test && test(holder)) candidates.insert(holder);
      return false;
    });
    return 0.0;
  });
  std::vector<ObjectId> objects;
  for (const ObjectId id : candidates) {
    Body other = index.body_of(id, body.object);
    if (!test)
      std::erase_if(other.patches, [&](const auto& patch) { return holder_of(scene, patch->object, {}) != id; });
    if (!other.patches.empty() && bodies_overlap(body, other, tolerance)) objects.push_back(id);
  }
  return objects;
}

bool is_inside(const Scene& scene, const Body& inner, const Body& container) {
  constexpr int sample_count = 15;
  constexpr double room_height = 2.5;
  const Enclosure kind = is_standard(scene, container.object, {"Room", "Storey"}) ? Enclosure::Room
                         : is_standard(scene, container.object, {"Building"})     ? Enclosure::Building
                                                                                  : Enclosure::Other;
  Bounds box = container.box;
  // Of some rooms only the floor is modelled.
  if (kind == Enclosure::Room) box.max.y = std::max(box.max.y, box.min.y + room_height);
  if (box_distance(box, inner.box) > hair) return false;
  const auto holds = [&](const Vec3& point) {
    return box_distance(box, {point, point}) <= hair &&
           (is_in_solid(container, point) || is_enclosed(container, kind, point));
  };
  const std::vector<SurfacePoint> samples = inner.samples(sample_count);
  if (samples.empty()) return holds(inner.box.center());
  // Off the surface, which may lie on the container's.
  const auto is_held = [&](const SurfacePoint& sample) {
    return holds(glm::mix(sample.point, inner.box.center(), 0.01));
  };
  return std::ranges::count_if(samples, is_held) > sample_count / 2;
}

bool rests_on(const Body& upper, const Body& lower, double gap) {
  if (box_distance(upper.box, lower.box) > gap + hair) return false;
  const Underside underside(upper, gap);
  const auto is_carried = [&](const Ray& ray) {
    return lower.cast(ray, [&](const PatchHit& hit) { return underside.can_carry(hit, ray); }).has_value();
  };
  const Bounds reach = underside.reach();
  return std::ranges::any_of(underside.rays_at_feet(), is_carried) ||
         std::ranges::any_of(lower.patches, [&](const auto& patch) {
           return box_distance(patch->box, reach) == 0 &&
                  std::ranges::any_of(underside.rays_over(patch->box), is_carried);
         });
}

ObjectId support_of(const SceneIndex& index, const Body& body, const ClassTest& test, double gap) {
  const Scene& scene = index.scene();
  const Underside underside(body, gap);
  const auto counts = [&](const Patch& patch) {
    return !patch.is_point && !belongs_to(scene, patch.object, body.object) &&
           holder_of(scene, patch.object, test) != no_id;
  };
  std::map<ObjectId, int> votes;
  const auto vote = [&](const std::vector<Ray>& rays) {
    for (const Ray& ray : rays)
      if (const auto hit = index.cast(ray, counts, [&](const PatchHit& met) { return underside.can_carry(met, ray); }))
        ++votes[holder_of(scene, hit->patch->object, test)];
  };
  vote(underside.rays_at_feet());
  vote(underside.rays_over(body.box));
  if (votes.empty()) {
    // A plank may lie on trestles so thin that the grid falls between them.
    const Bounds reach = underside.reach();
    index.around(reach, 0, [&](const Patch& patch) {
      if (counts(patch)) vote(underside.rays_over(patch.box));
      return 0.0;
    });
  }
  const auto most = std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
  return most == votes.end() ? no_id : most->first;
}

}  // namespace pfl
