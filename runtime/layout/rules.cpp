#include "runtime/layout/rules.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/mounts.h"

namespace pfl::layout {
namespace {

double ramp(double zero, double one, double x) { return std::clamp((x - zero) / (one - zero), 0.0, 1.0); }

Vec3 middle_of(const Bulk& bulk, const Pose& pose) { return transform_point(pose.frame, bulk.box.center()); }
double reach_of(const Bulk& bulk) { return glm::length(bulk.size()) / 2; }

bool meets_partner(const Obstacles& obstacles, const Partners& partners, const Ray& ray) {
  const Scene& scene = obstacles.venue().scene();
  return obstacles.cast(ray, [&](const PatchHit& hit) { return partners.holder_of(scene, hit.patch->object) != no_id; })
      .has_value();
}

/// The share of its back that has a partner right behind it.
double backing(const Obstacles& obstacles, const Rule& rule, const Bulk& bulk, const Pose& pose) {
  constexpr double widest_gap = 0.1;
  double backed = 0;
  for (const double across : {-0.45, 0.0, 0.45}) {
    const Vec3 start(across * bulk.size().x, std::min(bulk.size().y / 2, 0.4), 0);
    const double depth = bulk.box.max.z + rule.lengths.x + widest_gap;
    backed +=
        meets_partner(obstacles, rule.partners, {transform_point(pose.frame, start), -Vec3(pose.frame[2]), 0, depth})
            ? 1
            : 0;
  }
  return backed / 3;
}

/// It goes by real corners of the thing, so the true distance is never more.
double nearness(const Obstacles& obstacles, const Rule& rule, const Bulk& bulk, const Pose& pose) {
  const double wanted = rule.lengths.x;
  const double farthest = rule.weight ? 2 * wanted + 2 : wanted;
  const auto point = nearest_partner(obstacles, rule.partners, middle_of(bulk, pose), farthest + reach_of(bulk));
  double gap = unlimited;
  for (std::size_t i = 0; point && i < bulk.extremes.size(); ++i)
    gap = std::min(gap, glm::distance(transform_point(pose.frame, bulk.extremes[i]), *point));
  return gap <= wanted ? 1 : gap < farthest ? ramp(farthest, wanted, gap) : 0;
}

bool has_margin(const Obstacles& obstacles, const Rule& rule, const Bulk& bulk, const Pose& pose) {
  if (rule.partners.point) {
    const Vec3 point = transform_point(glm::inverse(pose.frame), *rule.partners.point);
    return box_distance(bulk.box, {point, point}) >= rule.lengths.x;
  }
  const Block margin{pose.frame, {bulk.box.min - rule.lengths.x, bulk.box.max + rule.lengths.x}};
  return std::ranges::none_of(obstacles.near(margin.in_world()), [&](const Patch* patch) {
    return rule.partners.holder_of(obstacles.venue().scene(), patch->object) != no_id && reaches_into(*patch, margin);
  });
}

/// It goes by a ball around the thing and, for a hard rule, by its box too. So the true distance is never less.
double farness(const Obstacles& obstacles, const Rule& rule, const Bulk& bulk, const Pose& pose) {
  const Vec3 middle = middle_of(bulk, pose);
  const double wanted = rule.lengths.x + reach_of(bulk);
  const std::optional<Vec3> point = nearest_partner(obstacles, rule.partners, middle, wanted);
  if (!point) return 1;
  const double distance = glm::distance(*point, middle);
  if (!rule.weight && distance >= rule.lengths.x && has_margin(obstacles, rule, bulk, pose)) return 1;
  return ramp(0, wanted, distance);
}

double aim(const Vec3& towards, const Rule& rule, const Pose& pose) {
  constexpr double within_45_degrees = 0.707;
  const Vec3 level = level_part(towards);
  const double cosine = glm::length(level) > hair ? glm::dot(glm::normalize(level), Vec3(pose.frame[2])) : 1;
  return rule.weight ? ramp(0.2, 0.97, cosine) : cosine >= within_45_degrees ? 1 : 0;
}

bool is_in_partner(const Obstacles& obstacles, const Partners& partners, const Vec3& point, ObjectId support) {
  Venue& venue = obstacles.venue();
  const Scene& scene = venue.scene();
  const auto is_partner = [&](ObjectId id) { return partners.includes(scene, id); };
  if (find_holder(scene, support, is_partner) != no_id) return true;
  const std::optional<PatchHit> floor = obstacles.floor_below(point);
  const ObjectId holder = floor ? find_holder(scene, floor->patch->object, is_partner) : no_id;
  const auto holds = [&](ObjectId id) {
    return is_inside(scene, venue.index().body_at(point), venue.index().body_of(id));
  };
  return holder != no_id || std::ranges::any_of(partners.objects, holds);
}

}  // namespace

bool Partners::includes(const Scene& scene, ObjectId id) const {
  const auto is_of = [&](ClassId kind) { return scene.vocabulary().descends_from(scene[id].class_id, kind); };
  return std::ranges::any_of(classes, is_of) || std::ranges::count(objects, id) > 0;
}

ObjectId Partners::holder_of(const Scene& scene, ObjectId owner) const {
  const ObjectId found =
      find_holder(scene, owner, [&](ObjectId id) { return includes(scene, id) || mount_of(scene, id); });
  return found != no_id && includes(scene, found) ? found : no_id;
}

std::string_view spelling_of(const Vocabulary& vocabulary, ClassId kind) {
  return unqualified(vocabulary.class_name(kind));
}

std::string describe(const Rule& rule, const Vocabulary& vocabulary) {
  constexpr std::array names{"on",     "hanging_from", "under",   "against", "near",    "far_from",  "facing", "around",
                             "beside", "inside",       "in_rows", "at",      "heading", "at_height", "scored"};
  std::string subject = rule.link == Link::Scored ? fmt::format("\"{}\"", printable(rule.name)) : "";
  for (const ClassId kind : rule.partners.classes)
    subject += fmt::format("{}{}", subject.empty() ? "" : " | ", spelling_of(vocabulary, kind));
  if (subject.empty()) subject = "…";
  if (rule.link == Link::Near || rule.link == Link::FarFrom) subject += fmt::format(", {}", rule.lengths.x);
  return fmt::format("{}({})", names[static_cast<std::size_t>(rule.link)], subject);
}

void add_usual_rules(Venue& venue, ClassId kind, std::vector<Rule>& rules) {
  const std::size_t given_count = rules.size();
  const auto is_given = [&](std::initializer_list<Link> links) {
    return std::ranges::any_of(std::span(rules).first(given_count),
                               [&](const Rule& rule) { return std::ranges::count(links, rule.link) > 0; });
  };
  if (is_given({Link::At})) return;
  const auto add = [&](Link link, std::string_view relation, double weight, double length = 0) {
    std::vector<ClassId> classes = venue.related(kind, relation);
    if (!classes.empty() && !is_given({link})) rules.push_back({link, {std::move(classes)}, {length, 0}, weight});
  };
  const bool has_slots = is_given({Link::Around, Link::Beside, Link::InRows});
  if (!has_slots && !is_given({Link::Heading})) {
    add(Link::Against, "Against", 3);
    if (!is_given({Link::Against, Link::Facing})) add(Link::Around, "Around", 3, -1);
    if (const std::optional<Vec2>& gaps = venue.facts_of(kind).row_gaps) rules.push_back({Link::InRows, {}, *gaps, 2});
    add(Link::Facing, "Facing", 1);
  }
  add(Link::Under, "Under", 2);
  add(Link::Near, "Near", 1, 0.4);
  add(Link::FarFrom, "FarFrom", 1, 1);
  add(Link::Inside, "In", 1);
}

std::optional<Vec3> nearest_partner(const Obstacles& obstacles, const Partners& partners, const Vec3& point,
                                    double within) {
  if (partners.point) return glm::distance(*partners.point, point) <= within ? partners.point : std::nullopt;
  Venue& venue = obstacles.venue();
  std::optional<PatchHit> best;
  std::optional<Vec3> closest;
  const auto reach = [&] { return with_slack(best ? best->distance : within); };
  venue.index().around({point, point}, within, [&](const Patch& patch) {
    if (obstacles.is_absent(patch.object) || partners.holder_of(venue.scene(), patch.object) == no_id) return reach();
    if (patch.is_point && venue.index().has_triangles(patch.object)) return reach();
    patch.around(point, reach(), [&](std::uint32_t triangle) {
      const Corners corners = patch.corners(triangle);
      const TrianglePoint found = closest_point(corners, point);
      if (const PatchHit hit{&patch, triangle, found.distance};
          hit.distance <= within && (!best || hit.precedes(*best))) {
        best = hit;
        closest = point_at(corners, found.weights);
      }
      return reach();
    });
    return reach();
  });
  return closest;
}

double obedience(const Obstacles& obstacles, const Rule& rule, const Bulk& bulk, const Pose& pose) {
  constexpr double highest_cover = 3;
  const Vec3 middle = middle_of(bulk, pose);
  switch (rule.link) {
    case Link::On:
    case Link::HangingFrom:
      return pose.is_hanging == (rule.link == Link::HangingFrom) &&
             rule.partners.holder_of(obstacles.venue().scene(), pose.support) != no_id;
    case Link::Under:
      return meets_partner(obstacles, rule.partners, {middle, upwards, 0, bulk.size().y / 2 + highest_cover});
    case Link::Against: return backing(obstacles, rule, bulk, pose);
    case Link::Near: return nearness(obstacles, rule, bulk, pose);
    case Link::FarFrom: return farness(obstacles, rule, bulk, pose);
    case Link::Facing: {
      const auto point = nearest_partner(obstacles, rule.partners, middle, rule.farthest_faced());
      return point ? aim(*point - middle, rule, pose) : 0;
    }
    case Link::Heading: return aim(*rule.partners.point, rule, pose);
    case Link::Inside: return is_in_partner(obstacles, rule.partners, middle, pose.support);
    case Link::AtHeight: {
      const std::optional<PatchHit> floor = obstacles.floor_below(pose.is_hanging ? middle : Vec3(pose.frame[3]));
      return floor && floor->distance > rule.lengths.x - 0.01 && floor->distance < rule.lengths.y + 0.01;
    }
    case Link::Scored: {
      const double score = rule.score(pose);
      if (std::isnan(score)) fail("the rule `{}` gives nan", printable(rule.name));
      return rule.weight ? std::clamp(score, 0.0, 1.0) : score > 0 ? 1 : 0;
    }
    default: throw InternalError("a rule with slots cannot judge a place");
  }
}

}  // namespace pfl::layout
