// Which way an object faces. Artists turn their models any way, so its axes are only the last resort.
#include <algorithm>
#include <cmath>

#include "runtime/math/planar.h"
#include "runtime/math/portable.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/mounts.h"
#include "runtime/spatial/queries.h"

namespace pfl {
namespace {

bool is_aimed(const Scene& scene, const Body& body) {
  return body.is_point() && (scene.cameras.contains(body.object) || scene.lights.contains(body.object));
}

/// glTF's +z, or -y in a frame whose z is up.
Vec3 front_by_axes(const Mat4& frame) {
  for (const Vec3& axis : {Vec3(frame[2]), -Vec3(frame[1])})
    if (glm::length(level_part(axis)) > 0.5 * glm::length(axis)) return glm::normalize(level_part(axis));
  return {0, 0, 1};
}

struct Grain {
  Vec3 axis;
  /// 1 if all upright faces follow it, and 0 if they are turned every way.
  double strength;
};

/// The way that the upright faces look, where turns by a half (`folds` = 2) or a quarter (4) count as the same.
Grain grain_of(const Body& body, int folds) {
  Vec2 sum(0);
  double total = 0;
  body.for_each_triangle([&](const Patch&, const Corners& corners) {
    const Vec3 normal = level_part(area_normal(corners));
    const double area = glm::length(normal);
    if (area == 0) return;
    Vec2 turned = Vec2(normal.x, normal.z) / area;
    for (int fold = 1; fold < folds; fold *= 2) turned = pfl::turned(turned, turned);
    sum += turned * area;
    total += area;
  });
  if (!std::isnormal(total)) return {{0, 0, 1}, 0};
  const double angle = portable::atan2(sum.y, sum.x) / folds;
  return {{portable::cos(angle), 0, portable::sin(angle)}, glm::length(sum) / total};
}

/// Away from the part that rises highest.
std::optional<Vec3> front_of_seat(const Body& body) {
  const Bounds bounds = body.tight_bounds();
  Vec3 high(0);
  int high_count = 0;
  const std::vector<SurfacePoint> samples = body.samples(1024);
  for (const SurfacePoint& sample : samples) {
    if (sample.point.y < bounds.max.y - bounds.size().y / 4) continue;
    high += level_part(sample.point - bounds.center());
    ++high_count;
  }
  if (high_count == 0) return std::nullopt;
  const Vec3 lean = -high / static_cast<double>(high_count);
  const auto [axis, strength] = grain_of(body, 4);
  const std::array axes{axis, glm::cross(upwards, axis)};
  // Along each axis as a share of the width there, or the noise along a long sofa would outweigh its back.
  std::array<double, 2> leans{};
  for (std::size_t i = 0; i < 2; ++i) {
    const auto along = [&](const SurfacePoint& sample) { return glm::dot(sample.point - bounds.center(), axes[i]); };
    const auto [first, last] = std::ranges::minmax(samples, {}, along);
    leans[i] =
        (glm::dot(lean, axes[i]) + (along(first) + along(last)) / 2) / std::max(along(last) - along(first), hair);
  }
  const std::size_t best = std::abs(leans[0]) >= std::abs(leans[1]) ? 0 : 1;
  if (std::abs(leans[best]) < 0.1) return std::nullopt;
  if (strength < 0.25 && glm::length(lean) > hair) return glm::normalize(lean);
  return leans[best] > 0 ? axes[best] : -axes[best];
}

/// The side of a flat, upright thing that has more room before it.
std::optional<Vec3> front_of_panel(const SceneIndex& index, const Body& body, const Vec3& by_axes) {
  constexpr double horizon = 50;
  const auto [axis, strength] = grain_of(body, 2);
  if (strength < 0.4) return std::nullopt;
  const Scene& scene = index.scene();
  const auto is_other = [&](const Patch& patch) { return !belongs_to(scene, patch.object, body.object); };
  const std::vector<SurfacePoint> samples = body.samples(32);
  double room = 0;
  double outwards = 0;
  for (const auto& [point, normal] : samples) {
    outwards += glm::dot(normal, axis);
    for (const double side : {1.0, -1.0}) {
      const auto hit = index.cast({point, axis * side, hair, horizon}, is_other);
      // By the root, so that a view through one doorway does not decide.
      room += side * std::sqrt(hit ? hit->distance : horizon);
    }
  }
  const auto count = static_cast<double>(samples.size());
  // A sheet has only one side.
  const double leaning = std::abs(outwards) > count / 2 ? outwards
                         : std::abs(room) > count / 10  ? room
                                                        : glm::dot(axis, by_axes);
  return leaning >= 0 ? axis : -axis;
}

/// The side that is free, opposite one that has a wall behind it.
Vec3 front_of_fitting(const SceneIndex& index, const Body& body, const Vec3& by_axes) {
  constexpr double nearest_free = 0.4;
  const Scene& scene = index.scene();
  const auto is_wall = [&](const Patch& patch) {
    return find_holder(scene, patch.object, [&](ObjectId id) { return is_standard(scene, id, {"Wall"}); }) != no_id;
  };
  const Vec3 middle = body.box.center();
  const auto has_wall = [&](const Vec3& side) {
    return index.cast({middle, side, 0, glm::dot(glm::abs(side), body.box.size()) / 2 + nearest_free}, is_wall)
        .has_value();
  };
  const Vec3 across = glm::cross(upwards, by_axes);
  for (const Vec3& side : {by_axes, -by_axes, across, -across})
    if (has_wall(-side) && !has_wall(side)) return side;
  return by_axes;
}

}  // namespace

Vec3 front_of(const SceneIndex& index, const Body& body) {
  const Scene& scene = index.scene();
  const Mat4 frame = scene.world_transform(body.object);
  if (const Vec3 aim = -Vec3(frame[2]); is_aimed(scene, body) && glm::length(aim) > 0) return glm::normalize(aim);
  const Vec3 by_axes = front_by_axes(frame);
  if (mount_of(scene, body.object)) return by_axes;
  if (is_standard(scene, body.object,
                  {"Cabinet", "Shelf", "Counter", "Desk", "Workbench", "Fridge", "Stove", "Dishwasher",
                   "WashingMachine", "VendingMachine", "Sink", "Fireplace", "Piano"}))
    return front_of_fitting(index, body, by_axes);
  if (is_standard(scene, body.object, {"Chair", "Sofa", "Bench", "Bed", "Toilet"}))
    return front_of_seat(body).value_or(by_axes);
  if (is_standard(
          scene, body.object,
          {"Wall", "Facade", "Window", "Door", "Monitor", "Television", "Picture", "Mirror", "Sign", "Noticeboard"}))
    return front_of_panel(index, body, by_axes).value_or(by_axes);
  return by_axes;
}

bool is_facing(const SceneIndex& index, const Body& body, const Body& other, double degrees) {
  const Vec3 front = front_of(index, body);
  const Bounds bounds = body.tight_bounds();
  const Vec3 center = bounds.center();
  if (other.cast({center, front})) return true;
  // From its front edge and no lower than need be, so that a chair pushed under a table finds the top and not a leg.
  Vec3 probe = center + front * (glm::dot(glm::abs(front), bounds.size()) / 2);
  probe.y = std::clamp(other.box.max.y, bounds.min.y, bounds.max.y);
  Vec3 towards = closest_point_on(other, probe) - center;
  if (!is_aimed(index.scene(), body)) towards = level_part(towards);
  const double distance = glm::length(towards);
  return distance > hair && glm::dot(towards, front) / distance >= portable::cos(degrees) - 1e-12;
}

}  // namespace pfl
