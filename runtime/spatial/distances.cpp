// How far things are apart, and what is near.
#include <algorithm>
#include <map>

#include "runtime/spatial/queries.h"

namespace pfl {
namespace {

/// Infinite if it is above `limit`.
double patch_distance(const Patch& a, const Patch& b, double limit) {
  const bool a_is_coarser = a.triangle_count() <= b.triangle_count();
  const Patch& coarse = a_is_coarser ? a : b;
  const Patch& fine = a_is_coarser ? b : a;
  double least = unlimited;
  for (std::uint32_t t = 0; t < coarse.triangle_count() && least > 0; ++t) {
    const Corners corners = coarse.corners(t);
    const Bounds box = corner_bounds(corners);
    if (box.is_empty() || box_distance(box, fine.box) > with_slack(limit)) continue;
    const double radius = glm::length(box.size()) / 2;
    fine.around(box.center(), with_slack(radius + limit), [&](std::uint32_t other) {
      const Corners others = fine.corners(other);
      const Bounds other_box = corner_bounds(others);
      if (!other_box.is_empty() && box_distance(box, other_box) <= with_slack(limit)) {
        const double distance =
            radius == 0 ? closest_point(others, corners[0]).distance : triangle_distance(corners, others);
        if (distance <= limit) least = limit = distance;
      }
      return least == 0 ? stop_searching : with_slack(radius + limit);
    });
  }
  return least;
}

/// The nearest boxes first, so that the limit soon rules out the rest.
std::vector<std::pair<double, const Patch*>> patches_near(const Body& body, const Bounds& box, double limit) {
  std::vector<std::pair<double, const Patch*>> near;
  for (const auto& patch : body.patches)
    if (const double gap = box_distance(patch->box, box); gap <= with_slack(limit)) near.emplace_back(gap, patch.get());
  std::ranges::stable_sort(near, {}, [](const auto& entry) { return entry.first; });
  return near;
}

double distance_to_patch(const Body& body, const Patch& patch, double limit) {
  double least = unlimited;
  for (const auto& [gap, own] : patches_near(body, patch.box, limit)) {
    if (gap > with_slack(limit) || least == 0) break;
    least = std::min(least, patch_distance(*own, patch, limit));
    limit = std::min(limit, least);
  }
  return least;
}

/// The objects whose distance from the body this patch bears on, the innermost first.
std::vector<ObjectId> objects_of(const SceneIndex& index, const Patch& patch, const Body& body, const ClassTest& test) {
  const Scene& scene = index.scene();
  std::vector<ObjectId> objects;
  if (patch.is_point) {
    if (test && test(patch.object) && !index.has_triangles(patch.object)) objects.push_back(patch.object);
  } else if (test) {
    find_holder(scene, patch.object, [&](ObjectId holder) {
      if (test(holder)) objects.push_back(holder);
      return false;
    });
  } else {
    objects.push_back(holder_of(scene, patch.object, test));
  }
  if (!objects.empty() && belongs_to(scene, patch.object, body.object)) objects.clear();
  return objects;
}

}  // namespace

ObjectId holder_of(const Scene& scene, ObjectId owner, const ClassTest& test) {
  if (test) return find_holder(scene, owner, test);
  return scene[owner].kind == ObjectKind::Part ? scene[owner].parent : owner;
}

double distance_between(const Body& a, const Body& b, double limit) {
  double least = unlimited;
  for (const auto& [gap, patch] : patches_near(b, a.box, limit)) {
    if (gap > with_slack(limit) || least == 0) break;
    least = std::min(least, distance_to_patch(a, *patch, limit));
    limit = std::min(limit, least);
  }
  return least;
}

Vec3 closest_point_on(const Body& body, const Vec3& point) {
  std::optional<PatchHit> best;
  Vec3 closest = body.box.center();
  const auto reach = [&] { return best ? with_slack(best->distance) : unlimited; };
  for (const auto& near : patches_near(body, {point, point}, unlimited)) {
    if (near.first > reach()) break;
    near.second->around(point, reach(), [&](std::uint32_t triangle) {
      const Corners corners = near.second->corners(triangle);
      const TrianglePoint found = closest_point(corners, point);
      const PatchHit hit{near.second, triangle, found.distance};
      if (hit.distance < unlimited && (!best || hit.precedes(*best))) {
        best = hit;
        closest = point_at(corners, found.weights);
      }
      return reach();
    });
  }
  return closest;
}

ObjectId nearest_object(const SceneIndex& index, const Body& body, const ClassTest& test, double within) {
  std::pair best(within, no_id);
  index.around(body.box, within, [&](const Patch& patch) {
    const std::vector<ObjectId> objects = objects_of(index, patch, body, test);
    if (objects.empty()) return best.first;
    const double distance = distance_to_patch(body, patch, best.first);
    if (distance < unlimited) best = std::min(best, {distance, objects[0]});
    return best.first;
  });
  return best.second;
}

std::vector<ObjectId> objects_within(const SceneIndex& index, const Body& body, const ClassTest& test, double within) {
  std::map<ObjectId, double> distances;
  index.around(body.box, within, [&](const Patch& patch) {
    const std::vector<ObjectId> objects = objects_of(index, patch, body, test);
    // Only a distance that is less than one of theirs so far matters.
    double limit = 0;
    for (const ObjectId id : objects) {
      const auto known = distances.find(id);
      limit = std::max(limit, known == distances.end() ? within : known->second);
    }
    const double distance = objects.empty() ? unlimited : distance_to_patch(body, patch, limit);
    if (distance == unlimited) return within;
    for (const ObjectId id : objects) {
      double& least = distances.try_emplace(id, distance).first->second;
      least = std::min(least, distance);
    }
    return within;
  });
  std::vector<ObjectId> objects;
  objects.reserve(distances.size());
  for (const auto& entry : distances) objects.push_back(entry.first);
  std::ranges::stable_sort(objects, {}, [&](ObjectId id) { return distances.at(id); });
  return objects;
}

}  // namespace pfl
