#include "runtime/layout/posing.h"

#include <algorithm>
#include <cmath>

namespace pfl::layout {
namespace {

/// Between a thing and the wall or ceiling that it touches, so that their faces do not flicker.
constexpr double air = 0.002;

Vec3 heading_of(const Vec3& v) { return glm::normalize(level_part(v)); }

Vec3 nearest_axis(const Stance& stance, const Vec3& direction) {
  const Vec3 right = stance.frame[0];
  const Vec3 axis =
      std::abs(glm::dot(direction, right)) > std::abs(glm::dot(direction, stance.front())) ? right : stance.front();
  return glm::dot(axis, direction) < 0 ? -axis : axis;
}

}  // namespace

const Rule* Poser::find(Link link) const {
  const auto found = std::ranges::find(rules, link, &Rule::link);
  return found == rules.end() ? nullptr : &*found;
}

std::optional<Proposal> Poser::pushed_against(const Rule& rule, const Proposal& proposal) const {
  constexpr double farthest = 12;
  constexpr double skirting = 0.09;
  constexpr double useless_gap = 0.4;
  const Obstacles& obstacles = *hosts.obstacles;
  const Vec3 lift = upwards * std::min(bulk.size().y / 2, 0.4);
  const Vec3 direction = dice.direction();
  const auto wall = obstacles.cast({proposal.point + lift, direction, 0, farthest}, [&](const PatchHit& hit) {
    return std::abs(hit.normal().y) < 0.3 &&
           rule.partners.holder_of(obstacles.venue().scene(), hit.patch->object) != no_id;
  });
  if (!wall) return std::nullopt;
  const Vec3 front = heading_of(wall->normal()) * (wall->is_back(direction) ? -1.0 : 1.0);
  Vec3 point = proposal.point + direction * wall->distance + front * (bulk.box.max.z + rule.lengths.x + air);
  // It goes into a corner, or up to a neighbour, rather than leave a gap that is good for nothing.
  const double reach = bulk.box.max.x + (find(Link::InRows) ? farthest : traits.is_prop ? 0 : useless_gap);
  const Vec3 right = glm::cross(upwards, front);
  const auto to_right = obstacles.cast({point + lift, right, 0, reach});
  const auto to_left = obstacles.cast({point + lift, -right, 0, to_right ? to_right->distance : reach});
  if (const auto& side = to_left ? to_left : to_right)
    point += right * ((side->distance - bulk.box.max.x - 0.03) * (to_left ? -1 : 1));
  std::optional<Proposal> pushed = land(hosts, point + upwards * 0.1, 0.2);
  if (pushed) *pushed = {pushed->point, pushed->normal, pushed->support, front, front * skirting};
  return pushed;
}

Vec3 Poser::front_at(const Proposal& proposal) const {
  if (proposal.front) return *proposal.front;
  if (const Rule* heading = find(Link::Heading)) return heading_of(*heading->partners.point);
  Vec3 front = dice.direction();
  if (const Rule* facing = find(Link::Facing)) {
    const Vec3 middle = proposal.point + bulk.box.center();
    const auto point = nearest_partner(*hosts.obstacles, facing->partners, middle, facing->farthest_faced());
    if (point && is_finite(heading_of(*point - middle))) front = heading_of(*point - middle);
    if (facing->partners.point) return front;
  }
  return traits.is_prop ? front : nearest_axis(hosts.obstacles->venue().stance_of(proposal.support), front);
}

std::optional<Attempt> Poser::hung(const Proposal& proposal) const {
  constexpr double eye_height = 1.55;
  if (proposal.normal.y < -0.5)
    return Attempt{{frame_at(proposal.point - upwards * bulk.size().y, front_at(proposal)), proposal.support, true}};
  const Vec3 front = heading_of(proposal.normal);
  Vec3 middle = proposal.point + front * (bulk.box.max.z + air);
  if (!proposal.keeps_height) {
    const std::optional<PatchHit> floor = hosts.obstacles->floor_below(middle + front * 0.2);
    if (!floor || !hosts.is_in_target(floor->patch->object, middle)) return std::nullopt;
    const Rule* height = find(Link::AtHeight);
    middle.y += (height ? glm::mix(height->lengths.x, height->lengths.y, dice.roll()) : eye_height) - floor->distance;
  }
  return Attempt{{frame_at(middle - bulk.box.center(), front), proposal.support, true}};
}

std::optional<Attempt> Poser::pose_at(Proposal proposal, bool may_slide) const {
  // The cosines of 25° and 5°.
  const double least_rise = traits.is_prop ? 0.906 : 0.996;
  if (hosts.is_hanging) return hung(proposal);
  if (const Rule* against = find(Link::Against); against && may_slide)
    proposal = pushed_against(*against, proposal).value_or(proposal);
  if (proposal.normal.y < least_rise) return std::nullopt;
  const Vec3 up = proposal.normal.y > 0.99999 ? upwards : proposal.normal;
  return Attempt{{frame_at(proposal.point, front_at(proposal), up), proposal.support}, proposal.retreat};
}

Verdict Poser::settle(Pose& pose) const {
  constexpr double reach = 0.01;
  if (!pose.is_hanging) return hosts.obstacles->stand(bulk, pose.frame);
  const auto gap_from = [&](const Vec3& point, const Vec3& direction) -> std::optional<double> {
    const auto hit =
        hosts.obstacles->cast({transform_point(pose.frame, point), Mat3(pose.frame) * direction, -reach, reach},
                              [&](const PatchHit& met) { return hosts.includes(*met.patch); });
    return hit ? std::optional(hit->distance) : std::nullopt;
  };
  if (const auto gap =
          gap_from(std::ranges::max(bulk.extremes, {}, [](const Vec3& point) { return point.y; }), upwards)) {
    pose.frame[3].y += *gap - air;
    return std::nullopt;
  }
  for (const Vec2 share : {Vec2(0, 0), Vec2(-1, -1), Vec2(1, -1), Vec2(-1, 1), Vec2(1, 1)})
    if (!gap_from(bulk.box.center() + Vec3(share * 0.48, -0.5) * bulk.size(), {0, 0, -1}))
      return Hindrance{Hindrance::Kind::Overhangs};
  return std::nullopt;
}

}  // namespace pfl::layout
