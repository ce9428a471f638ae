#include "runtime/geometry/tube_rings.h"

#include <algorithm>
#include <numbers>

#include "runtime/math/directions.h"

namespace pfl {

std::span<const TubeRing> RingPlacer::place(std::span<const LineJoint> joints, const CenterLine& line) {
  joints_ = joints;
  is_loop_ = is_loop(joints);
  distances_.assign(1, 0);
  for (std::size_t i = 1; i < joints.size(); ++i)
    distances_.push_back(distances_.back() + glm::distance(joints[i - 1].position, joints[i].position));
  rings_.clear();
  for (std::size_t i = 0; i < joints.size(); ++i) add_rings(i);
  if (line.bulge > 0 && !is_loop_ && rings_.back().radius > 0)
    add_dome(std::min<double>(line.bulge, rings_.back().radius));
  carry_axes(line.across);
  return rings_;
}

Vec3 RingPlacer::point_at(double distance, std::size_t near) const {
  const double length = distances_.back();
  if (is_loop_ && distance < 0) distance += length;
  if (is_loop_ && distance > length) distance -= length;
  if (distance <= 0) return joints_.front().position;
  if (distance >= length) return joints_.back().position;
  std::size_t after = distance < distances_[near] ? near : near + 1;
  if (distance < distances_[after - 1] || distance >= distances_[after])
    after = static_cast<std::size_t>(std::ranges::upper_bound(distances_, distance) - distances_.begin());
  const double share = (distance - distances_[after - 1]) / (distances_[after] - distances_[after - 1]);
  return glm::mix(joints_[after - 1].position, joints_[after].position, share);
}

Vec3 RingPlacer::onward_from(std::size_t joint) const {
  const std::size_t start = std::min(joint, joints_.size() - 2);
  const double reach = std::max(joints_[start].width, joints_[start + 1].width) / 4;
  const double length = distances_[start + 1] - distances_[start];
  const Vec3 leg = joints_[start + 1].position - joints_[start].position;
  if (length > 2 * reach) return leg / length;
  const double middle = distances_[start] + length / 2;
  const Vec3 earlier = rings_.empty() ? Vec3(0, 1, 0) : rings_.back().onward;
  return unit_or(point_at(middle + reach, start) - point_at(middle - reach, start), unit_or(leg, earlier), reach / 1e6);
}

void RingPlacer::add_rings(std::size_t joint) {
  const Vec3 onward = onward_from(joint);
  const double reach = joints_[joint].width / 2;
  const Vec3& center = joints_[joint].position;
  if (reach <= 1e-12 * (distances_[joint] + glm::length(center))) {
    add_mitre(joint, onward, onward, onward);
    return;
  }
  const Vec3 before = (center - point_at(distances_[joint] - reach, joint)) / reach;
  const Vec3 after = (point_at(distances_[joint] + reach, joint) - center) / reach;
  const bool turns_back = glm::dot(before, after) < -1e-3 && std::min(glm::length(before), glm::length(after)) > 0.5;
  if (!turns_back) {
    add_mitre(joint, before, after, onward);
    return;
  }
  // One mitre would reach far out. Two of a right angle each do not.
  const Vec3 from = glm::normalize(before);
  const Vec3 to = glm::normalize(after);
  const Vec3 aside = unit_across(from, to);
  const Vec3 back = glm::length(from + to) < 1e-6 ? aside : unit_across(to, from);
  add_mitre(joint, from, aside, glm::normalize(from + aside + back + to));
  add_mitre(joint, back, to, onward);
}

void RingPlacer::add_mitre(std::size_t joint, const Vec3& before, const Vec3& after, const Vec3& onward) {
  TubeRing& ring = rings_.emplace_back();
  ring.center = joints_[joint].position;
  ring.radius = joints_[joint].width / 2;
  ring.distance = distances_[joint];
  ring.onward = onward;
  ring.stretch = Vec3(0);
  const double straight = glm::length(before + after);
  const double winding = glm::length(before) + glm::length(after);
  ring.forward = straight > 1e-6 * winding ? (before + after) / straight : onward;
  if (straight <= 1e-6 * winding || straight >= (1 - 1e-12) * winding) return;
  const double widening = std::min(winding / straight, std::numbers::sqrt2) - 1;
  ring.stretch = unit_across(ring.forward, after - before) * std::sqrt(widening);
}

void RingPlacer::add_dome(double height) {
  rings_.back().onward = rings_.back().forward;
  const TubeRing base = rings_.back();
  constexpr double halfway = std::numbers::sqrt2 / 2;
  for (const Vec2& profile : {Vec2(halfway, halfway), Vec2(0, 1)}) {
    TubeRing& ring = rings_.emplace_back(base);
    ring.radius *= profile.x;
    ring.center += base.forward * (height * profile.y);
    ring.distance += height * profile.y;
  }
}

void RingPlacer::carry_axes(const Vec3& across) {
  Vec3 direction = rings_.front().onward;
  Vec3 right = unit_across(direction, across);
  for (TubeRing& ring : rings_) {
    ring.right = unit_across(ring.forward, carried(right, direction, ring.forward));
    ring.up = glm::cross(ring.forward, ring.right);
    right = carried(ring.right, ring.forward, ring.onward);
    direction = ring.onward;
  }
}

}  // namespace pfl
