#include "runtime/derive/roads.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "runtime/geometry/box_index.h"
#include "runtime/scene/class_names.h"

namespace pfl {
namespace {

/// A road that is further away is no street of a site.
constexpr double farthest_street = 100;
/// A side borders on a road that is at most this much further away than the nearest: pavements differ in width.
constexpr double street_leeway = 4;
/// The cosine of the angle within which sides face one street.
constexpr double same_street = 0.85;

/// Not just something that stands on one.
bool is_road(const Scene& scene, const Patch& patch) {
  const ObjectId holder = patch.is_point ? no_id : classed_holder(scene, patch.object);
  return holder != no_id && is_standard(scene, holder, {"Road"});
}

/// A stretch of an outline, in the world.
struct Side {
  Vec3 middle, outwards;
  double length = 0;
  /// To the road before it.
  double distance = unlimited;
};

/// The edges around the faces that look up, or if there are none around those that look down.
std::vector<Side> sides_of(const Form& form, const Mat4& placement, double ground) {
  std::vector<Side> sides;
  const Polyhedron whole = faces_of(form);
  const double handedness = glm::determinant(Mat3(placement)) < 0 ? -1 : 1;
  for (const double up : {1.0, -1.0}) {
    for (const Face& face : whole.faces) {
      if (glm::normalize(Mat3(placement) * face.normal).y * up < 0.5) continue;
      const std::vector<Vec3>& ring = face.rings[0];
      for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec3 from = level_part(transform_point(placement, ring[i]));
        const Vec3 edge = level_part(transform_point(placement, ring[(i + 1) % ring.size()])) - from;
        const double length = glm::length(edge);
        if (length < hair) continue;
        sides.push_back(
            {from + edge / 2.0 + upwards * ground, glm::cross(edge, upwards) * (up * handedness / length), length});
      }
    }
    if (!sides.empty()) break;
  }
  return sides;
}

/// One for each street that the sides border on, with their whole length. The main one is first.
std::vector<Side> frontages(std::vector<Side> sides) {
  double least = unlimited;
  for (const Side& side : sides) least = std::min(least, side.distance);
  std::erase_if(sides,
                [&](const Side& side) { return std::isinf(side.distance) || side.distance > least + street_leeway; });
  // Rounded, so that a surveyor's error does not turn a house around.
  const auto rank = [&](const Side& side) {
    return std::tuple(side.distance > least + 0.5, -std::round(side.length * 4), std::round(side.outwards.z * 100),
                      side.outwards.x);
  };
  std::ranges::sort(sides, {}, [&](const Side& side) { return std::tuple(-side.length, rank(side)); });
  std::vector<Side> streets;
  for (const Side& side : sides) {
    const auto same = std::ranges::find_if(
        streets, [&](const Side& street) { return glm::dot(street.outwards, side.outwards) > same_street; });
    if (same == streets.end()) {
      streets.push_back(side);
    } else {
      same->length += side.length;
      same->distance = std::min(same->distance, side.distance);
    }
  }
  std::ranges::sort(streets, {}, rank);
  return streets;
}

}  // namespace

Body roads_around(const SceneIndex& index, const Bounds& box, ObjectId host) {
  const Scene& scene = index.scene();
  const double spread = 2 * (glm::length(box.size()) + street_leeway);
  std::vector<ObjectId> objects;
  double reach = farthest_street;
  index.around(box, reach, [&](const Patch& patch) {
    if (!is_road(scene, patch) || belongs_to(scene, patch.object, host)) return reach;
    objects.push_back(patch.object);
    return reach = std::min(reach, box_distance(box, patch.box) + glm::length(patch.box.size()) + spread);
  });
  std::ranges::sort(objects);
  objects.erase(std::ranges::unique(objects).begin(), objects.end());
  Body roads;
  for (const ObjectId id : objects) {
    for (const auto& patch : index.body_of(id).patches) {
      if (patch->object != id || box_distance(box, patch->box) > reach) continue;
      roads.patches.push_back(patch);
      roads.box.include(patch->box);
    }
  }
  return roads;
}

double way_to_road(const Body& roads, const Vec3& start, const Vec3& direction) {
  // Each stride is as long as the nearest road allows.
  constexpr int most_strides = 64;
  double way = 0;
  for (int stride = 0; stride < most_strides && way <= farthest_street; ++stride) {
    const Vec3 point = start + direction * way;
    const double left = glm::length(level_part(closest_point_on(roads, point) - point));
    way += left;
    if (left < 1e-3) return way;
  }
  return unlimited;
}

bool may_have_roads(const Scene& scene) {
  for (ClassId id = 0; id < scene.vocabulary().class_count(); ++id)
    if (scene.vocabulary().class_name(id) == "std.Road") return true;
  return false;
}

Streets find_streets(const SceneIndex& index, const Form& form, const Mat4& to_world, ObjectId host) {
  const Mat4 placement = to_world * form.frame.matrix();
  const Bounds box = transformed({Vec3(0), form.size}, placement);
  if (!may_have_roads(index.scene()) || !is_finite(box.size())) return {};
  const Body roads = roads_around(index, box, host);
  if (roads.patches.empty()) return {};
  std::vector<Side> sides = sides_of(form, placement, box.min.y);
  for (Side& side : sides) side.distance = way_to_road(roads, side.middle, side.outwards);
  sides = frontages(std::move(sides));
  if (sides.empty()) sides.push_back({.outwards = level_part(closest_point_on(roads, box.center()) - box.center())});
  Streets streets;
  for (const Side& side : sides) {
    // As a normal, so that it stays square to its side in a stretched space.
    const Vec3 way = level_part(side.outwards * Mat3(to_world));
    if (!std::isnormal(glm::length(way))) continue;
    if (streets.front)
      streets.others.push_back(glm::normalize(way));
    else
      streets.front = glm::normalize(way);
  }
  return streets;
}

}  // namespace pfl
