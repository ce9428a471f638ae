#include "runtime/geometry/roofs.h"

#include <algorithm>
#include <array>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/roof/gables.h"
#include "runtime/geometry/roof/underside.h"
#include "runtime/math/portable.h"

namespace pfl {
namespace {

using namespace roof;

/// As shares of the extent. An outline goes wrong only if it misses a coincidence by about the tolerance, and then it
/// is clear of the next.
constexpr std::array tolerances{1e-7, 1e-9, 2e-6, 1e-11};
/// How many tolerances a corner may drift from its plane, over all the events that it comes from.
constexpr double greatest_drift = 16;
constexpr double least_angle = 0.1, greatest_angle = 89;
constexpr double greatest_length = 1e6;

void check_range(std::string_view name, double value, double least, double greatest, std::string_view unit = "") {
  if (std::isnan(value) || value < least || value > greatest)
    fail("a roof's `{}` must be from {} to {}{}, not {}", name, format_float(least), format_float(greatest), unit,
         format_float(value));
}

void check(const RoofPlan& plan) {
  check_range("angle", plan.angle, least_angle, greatest_angle, " degrees");
  check_range("overhang", plan.overhang, 0, greatest_length);
  check_range("gable_overhang", plan.gable_overhang, 0, greatest_length);
  check_range("thickness", plan.thickness, 0.001, greatest_length);
  if (plan.kind == RoofKind::Shed && !(glm::length(plan.direction) > 0))
    fail("a shed roof needs a direction to fall in");
  if (plan.kind != RoofKind::Mansard) return;
  check_range("height", plan.break_height, 0.001, greatest_length);
  if (plan.upper_angle != 0)
    check_range("upper_angle", plan.upper_angle, least_angle, greatest_angle, " degrees, or 0");
  if (plan.upper_angle >= plan.angle)
    fail("a mansard's `upper_angle` must be less than its `angle` of {}, not {}", format_float(plan.angle),
         format_float(plan.upper_angle));
}

/// The part of a convex ring that is to the left of a line.
Ring left_part(const Ring& ring, const Vec2& point, const Vec2& direction) {
  Ring part;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2& next = ring[(i + 1) % ring.size()];
    const double here = wedge(direction, ring[i] - point);
    const double there = wedge(direction, next - point);
    if (here >= 0) part.push_back(ring[i]);
    if (here * there < 0) part.push_back(glm::mix(ring[i], next, here / (here - there)));
  }
  return part;
}

double run_to(const Vec2& apex, const FrontEdge& edge, const Surface& surface) {
  return wedge(edge.direction, apex - surface.plan(edge.start));
}

/// The centroid of the places from which every edge is seen from inside, if there are any.
std::optional<Vec2> find_apex(const Footing& eaves) {
  if (eaves.front.size() != 1) return std::nullopt;
  const double far = eaves.extent;
  Ring kernel{{-far, -far}, {far, -far}, {far, far}, {-far, far}};
  for (const FrontEdge& edge : eaves.front[0])
    kernel = left_part(kernel, eaves.surface.plan(edge.start), edge.direction);
  if (ring_area(kernel) < 1e-6 * far * far) return std::nullopt;
  const Vec2 apex = outline_centroid({{kernel}});
  Ring ring;
  for (const FrontEdge& edge : eaves.front[0]) ring.push_back(eaves.surface.plan(edge.start));
  double perimeter = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) perimeter += glm::distance(ring[i], ring[(i + 1) % ring.size()]);
  // The nearest edge sets the height, so an apex that only just sees it would make a roof that is all but flat.
  const double least_run = ring_area(ring) / perimeter / 2;
  const auto is_clear = [&](const FrontEdge& edge) { return run_to(apex, edge, eaves.surface) >= least_run; };
  return std::ranges::all_of(eaves.front[0], is_clear) ? std::optional(apex) : std::nullopt;
}

void add_pyramid(const Front& front, const Vec2& apex, double rise, Surface& surface) {
  const std::vector<FrontEdge>& ring = front[0];
  const auto run = [&](const FrontEdge& edge) { return run_to(apex, edge, surface); };
  const double height = rise * run(*std::ranges::min_element(ring, {}, run));
  const NodeId top = surface.add_node(Vec3(apex, height));
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Arc eave{ring[i].start, ring[(i + 1) % ring.size()].start};
    surface.facets.push_back({.normal = glm::normalize(Vec3(-left_of(ring[i].direction) * height, run(ring[i]))),
                              .arcs = {eave, {eave.to, top}, {top, eave.from}}});
  }
}

void add_shed(const Front& front, const Vec2& fall, double rise, Surface& surface) {
  for (Vec3& node : surface.nodes) node.z = -rise * glm::dot(Vec2(node), fall);
  surface.facets.push_back({.normal = glm::normalize(Vec3(fall * rise, 1)), .arcs = arcs_of(front)});
}

/// One attempt at a roof, with one tolerance.
class Roofer {
 public:
  Roofer(Footing footing, const RoofPlan& plan, double tolerance, const Budget& budget)
      : footing_(std::move(footing)), plan_(plan), rise_(portable::tan(plan.angle)), budget_(budget) {
    tolerance_ = tolerance * (footing_.extent + std::max(plan.overhang, plan.gable_overhang));
  }

  std::optional<Polyhedron> build() {
    if (plan_.kind == RoofKind::Gable && !mark_gables()) return std::nullopt;
    // What is lost in the tolerance could only make slivers.
    for (double* overhang : {&plan_.overhang, &plan_.gable_overhang})
      if (*overhang < 4 * greatest_drift * tolerance_) *overhang = 0;
    const bool overhangs = plan_.overhang > 0 || plan_.gable_overhang > 0;
    std::optional<Footing> eaves;
    do {
      eaves = overhangs ? find_eaves() : footing_;
      if (!eaves || !add_slopes(*eaves)) return std::nullopt;
    } while (overhangs && plan_.kind == RoofKind::Gable && unmark_buried_gables(footing_, *eaves));
    std::optional<Surface> surface = std::move(eaves->surface);
    if (overhangs || plan_.kind == RoofKind::Shed)
      surface = with_underside(std::move(*surface), footing_, overhangs ? plan_.thickness : 0, 4 * tolerance_, budget_);
    else
      surface->facets.push_back({.normal = Vec3(0, 0, -1), .arcs = arcs_of(reversed(footing_.front))});
    if (!surface) return std::nullopt;
    for (Vec3& node : surface->nodes) node.z = std::abs(node.z) < tolerance_ * rise_ ? 0 : node.z;
    return solid_of(std::move(*surface), greatest_drift * tolerance_, budget_);
  }

 private:
  bool mark_gables() {
    if (plan_.direction != Vec2(0)) {
      mark_gables_along(footing_, plan_.direction);
      return true;
    }
    Surface hipped = footing_.surface;
    if (!sweep(footing_.front, {.tolerance = tolerance_}, hipped, budget_)) return false;
    mark_gables_at_hips(footing_, hipped);
    return true;
  }

  /// The outline, with its edges moved out by their overhangs.
  std::optional<Footing> find_eaves() const {
    const double reach = std::max(plan_.overhang, plan_.gable_overhang);
    const Motion outwards{plan_.overhang / reach, plan_.gable_overhang / reach, 1, reach, tolerance_};
    Footing eaves = footing_;
    const std::optional<Front> front = sweep(reversed(footing_.front), outwards, eaves.surface, budget_);
    if (!front || front->empty()) return std::nullopt;
    eaves.front = reversed(*front);
    eaves.extent += 2 * reach;
    eaves.surface.facets.clear();
    for (Vec3& node : eaves.surface.nodes) node.z = 0;
    return eaves;
  }

  bool add_slopes(Footing& eaves) const {
    if (plan_.kind == RoofKind::Shed) {
      add_shed(eaves.front, glm::normalize(plan_.direction), rise_, eaves.surface);
      return true;
    }
    if (const std::optional<Vec2> apex = plan_.kind == RoofKind::Pyramid ? find_apex(eaves) : std::nullopt) {
      add_pyramid(eaves.front, *apex, rise_, eaves.surface);
      return true;
    }
    Motion motion{.rise = rise_, .tolerance = tolerance_};
    if (plan_.kind == RoofKind::Mansard) motion.duration = plan_.overhang + plan_.break_height / rise_;
    const std::optional<Front> top = sweep(eaves.front, motion, eaves.surface, budget_);
    if (!top || top->empty()) return top.has_value();
    if (plan_.upper_angle == 0) {
      eaves.surface.facets.push_back({.normal = Vec3(0, 0, 1), .arcs = arcs_of(*top)});
      return true;
    }
    const Motion upper{.rise = portable::tan(plan_.upper_angle), .tolerance = tolerance_};
    return sweep(*top, upper, eaves.surface, budget_).has_value();
  }

  Footing footing_;
  RoofPlan plan_;
  double rise_, tolerance_ = 0;
  const Budget& budget_;
};

std::optional<Polyhedron> try_roof(const Footing& footing, const RoofPlan& plan, const Budget& budget) {
  for (const double tolerance : tolerances) {
    std::optional<Polyhedron> roof = Roofer(footing, plan, tolerance, budget).build();
    if (!roof) continue;
    for (Face& face : roof->faces)
      for (std::vector<Vec3>& ring : face.rings)
        for (Vec3& point : ring) point += Vec3(footing.origin, 0);
    return roof;
  }
  return std::nullopt;
}

/// The plan, and then ever plainer ones: with hips for gables, without overhang, and with a flat top ever lower down,
/// which stops short of whatever went wrong.
std::vector<RoofPlan> plans_to_try(RoofPlan plan, double extent) {
  if (plan.kind != RoofKind::Gable) plan.gable_overhang = plan.overhang;
  std::vector<RoofPlan> plans{plan};
  if (plan.kind == RoofKind::Gable) {
    plan.kind = RoofKind::Hip;
    plan.gable_overhang = plan.overhang;
    plans.push_back(plan);
  }
  if (plan.overhang > 0) {
    plan.overhang = plan.gable_overhang = 0;
    plans.push_back(plan);
  }
  if (plan.kind != RoofKind::Mansard) plan.break_height = extent * portable::tan(plan.angle) / 2;
  plan.kind = RoofKind::Mansard;
  plan.upper_angle = 0;
  for (int i = 0; i < 5; ++i) {
    plan.break_height /= 4;
    plans.push_back(plan);
  }
  return plans;
}

}  // namespace

Roof make_roof(const Outline& outline, const RoofPlan& plan, const Budget& budget) {
  check(plan);
  const Footing footing = footing_of(outline, budget);
  bool is_simplified = false;
  for (const RoofPlan& attempt : plans_to_try(plan, footing.extent)) {
    if (std::optional<Polyhedron> solid = try_roof(footing, attempt, budget)) return {std::move(*solid), is_simplified};
    is_simplified = true;
  }
  fail("no roof fits this outline, as its edges cross");
}

}  // namespace pfl
