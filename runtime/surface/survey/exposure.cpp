#include "runtime/surface/survey/exposure.h"

#include "runtime/math/planar.h"
#include "runtime/math/portable.h"

namespace pfl::surveying {
namespace {

constexpr int sky_count = 52, sun_count = 12, bearing_count = 16;
/// What is farther to the side casts no shade, and what is higher is no roof.
constexpr double sideways_reach = 16, upward_reach = 60;
constexpr double finest_step = 1.0 / 16;
/// Nodes are raised to multiples of this, so that planes which lie close together share them.
constexpr double depth_step = 1.0 / 32;
/// What stands lower on a surface parts nothing.
constexpr double lift = 0.012;

struct Directions {
  /// Evenly over the sky, and then the sun's through a day in late spring at 48 degrees north.
  std::array<Vec3, sky_count + sun_count> rays;
  std::array<Vec3, bearing_count> bearings;
  double sun_on_level = 0;

  Directions() {
    using portable::cos, portable::sin;
    for (int i = 0; i < sky_count; ++i) {
      const double y = (i + 0.5) / sky_count;
      const double radius = std::sqrt(1 - y * y);
      rays[i] = {radius * cos(i * 137.50776405), y, radius * sin(i * 137.50776405)};
    }
    const Vec3 pole(0, sin(48), -cos(48));
    const Vec3 noon(0, cos(48), sin(48));
    for (int i = 0; i < sun_count; ++i) {
      const double hour = (i + 0.5) * 180 / sun_count - 90;
      rays[sky_count + i] = pole * sin(10) + (noon * cos(hour) + Vec3(sin(hour), 0, 0)) * cos(10);
      sun_on_level += rays[sky_count + i].y;
    }
    for (int i = 0; i < bearing_count; ++i) {
      const double angle = (i + 0.5) * 360 / bearing_count;
      bearings[i] = {cos(angle), 0, sin(angle)};
    }
  }
};

const Directions& directions() {
  static const Directions all;
  return all;
}

double reach_along(const Vec3& direction) {
  return std::min(sideways_reach / std::sqrt(1.0001 - direction.y * direction.y), upward_reach);
}

enum class Way : std::uint8_t { Out, Room, Blocked };

Way way_along(const World& world, const Vec3& point, const Vec3& direction) {
  constexpr double walk = 6;
  constexpr double nook = 1;
  const std::optional<RayHit> hit = world.index().cast({point, direction, 0, walk});
  const double free = hit ? hit->distance - 0.02 : walk;
  if (free < 0.1) return Way::Blocked;
  if (world.is_clear(point + direction * free, up, upward_reach) ||
      (free > 2 && world.is_clear(point + direction * 1.2, up, upward_reach)))
    return Way::Out;
  return free < nook ? Way::Blocked : Way::Room;
}

Vec2 corner_of(int index) { return {index % 2, index / 2}; }

/// A share of some directions, each with a weight.
struct Tally {
  double open = 0, all = 1e-9;

  void add(double weight, bool is_open) {
    all += weight;
    if (is_open) open += weight;
  }
  double share() const { return open / all; }
};

}  // namespace

double unshaded_sun(const Vec3& normal) {
  const Directions& all = directions();
  double sum = 0;
  for (int i = 0; i < sun_count; ++i) sum += std::max(glm::dot(normal, all.rays[sky_count + i]), 0.0);
  return std::min(sum / all.sun_on_level, 1.0);
}

double outdoors_at(const World& world, const Vec3& point) {
  if (world.is_clear(point, up, upward_reach)) return 1;
  // A porch in a corner is open to a quarter of the bearings, and an unglazed window across a room to an eighth.
  constexpr int few = 2;
  constexpr int enough = 4;
  std::array<int, 3> counts{};
  const auto count = [&](Way way) -> int& { return counts[static_cast<std::size_t>(way)]; };
  for (int i = 0; i < bearing_count && count(Way::Out) < enough; ++i) {
    // The first half goes all the way round.
    if (i == bearing_count / 2 && count(Way::Out) == 0) break;
    ++count(way_along(world, point, directions().bearings[i * 2 % bearing_count + i * 2 / bearing_count]));
  }
  if (count(Way::Out) > count(Way::Room)) return 1;
  // Behind a gutter or a fascia, the way out is downwards.
  for (int i = 0; i < bearing_count && count(Way::Room) <= few; i += 3) {
    const Vec3 downwards = directions().bearings[i] * 0.6 - up * 0.8;
    if (way_along(world, point, downwards) == Way::Out) return 1;
  }
  return ramp(few, enough, count(Way::Out));
}

bool is_weathered_behind(const World& world, const Facet& facet) {
  if (!world.pieces()[facet.piece].is_double_sided || facet.normal.y > 0.3) return false;
  const Vec3 middle = point_at(facet.corners, Vec2(1.0 / 3));
  const Vec3 behind = middle - facet.normal * lift;
  // The inside of a thick wall is no outside, even if its top is open.
  if (!world.is_clear(middle - facet.normal * 1e-4, -facet.normal, 0.8)) return false;
  if (facet.normal.y < -0.3) return world.is_clear(behind, up, upward_reach);
  return outdoors_at(world, middle + facet.normal * lift) == 0 && outdoors_at(world, behind) == 1;
}

Exposure ExposureField::at_node(const Key& key, const Vec3& place, const Vec3& normal, bool wants_sky) const {
  View view = views_.get(key, [&] { return View{.outdoors = outdoors_at(world_, place)}; });
  if (!wants_sky || view.outdoors == 0) return {.outdoors = view.outdoors};
  const std::uint64_t known = view.known;
  const Directions& all = directions();
  Tally sky;
  Tally sun;
  Tally rain;
  for (unsigned i = 0; i < all.rays.size(); ++i) {
    const Vec3& ray = all.rays[i];
    const double facing = glm::dot(ray, normal);
    if (facing <= 0.02) continue;
    const std::uint64_t bit = std::uint64_t{1} << i;
    if (!(known & bit) && world_.is_clear(place, ray, reach_along(ray))) view.open |= bit;
    view.known |= bit;
    (i < sky_count ? sky : sun).add(facing, view.open & bit);
    if (i < sky_count) rain.add(facing * ray.y * ray.y * ray.y * ray.y, view.open & bit);
  }
  if (view.known != known) views_.keep(key, view);
  return {sky.share() * view.outdoors, sun.share() * view.outdoors, rain.share() * view.outdoors, view.outdoors};
}

/// A lattice, projected onto a triangle's plane along the axis that is nearest to its normal.
class ExposureField::Reader::Plane {
 public:
  Plane(const Spot& spot, const Lattice& projected) : facet(*spot.facet), normal(spot.normal), lattice(projected) {
    // The factors decide a diagonal wall in one way, whatever the rounding of its triangles.
    const Vec3 size = glm::abs(normal) * Vec3(1, 1.03, 1.013);
    axis = size.y >= size.x && size.y >= size.z ? 1 : size.x > size.z ? 0 : 2;
    u = (axis + 1) % 3;
    v = (axis + 2) % 3;
  }

  /// Of a point above the plane by `lift`.
  Vec3 place(const Vec2& node) const {
    Vec3 point(0);
    point[u] = lattice.at(node.x);
    point[v] = lattice.at(node.y);
    point[axis] = facet.corners[0][axis];
    point[axis] -= height(point) / normal[axis];
    return point;
  }
  double height(const Vec3& point) const { return glm::dot(point - facet.corners[0], normal) - lift; }
  Vec2 flatten(const Vec3& point) const { return Vec2(point[u], point[v]) * lattice.per_metre - lattice_shift; }

  const Facet& facet;
  Vec3 normal;
  const Lattice& lattice;
  int axis, u, v;
};

ExposureField::Reader::Reader(const ExposureField& field, double spacing, bool wants_sky, std::size_t probe_count)
    : field_(field),
      wants_sky_(wants_sky),
      lattices_{Lattice(finest_step, std::max(0.25, 10 * spacing)), Lattice(finest_step, 4 * spacing)},
      cells_{Recent<Cell>(probe_count), Recent<Cell>(probe_count)} {}

void ExposureField::Reader::find_barriers(Cell& cell, const Plane& plane, const glm::ivec2& index) const {
  const Vec3 middle = plane.place(Vec2(index) + 0.5);
  const double reach =
      std::max(glm::distance(middle, plane.place(index)), glm::distance(middle, plane.place(Vec2(index) + Vec2(1, 0))));
  field_.world_.around(middle, reach, [&](const RayHit& hit) {
    const PlacedMesh& placed = field_.world_.pieces()[hit.placement].placed;
    const Corners corners = placed_corners(*placed.mesh, placed.transform, hit.triangle);
    const Vec3 heights(plane.height(corners[0]), plane.height(corners[1]), plane.height(corners[2]));
    std::array<Vec2, 2> ends{};
    int count = 0;
    for (int i = 0; i < 3; ++i) {
      const int j = (i + 1) % 3;
      if ((heights[i] > 0) == (heights[j] > 0)) continue;
      const Vec3 crossing = glm::mix(corners[i], corners[j], heights[i] / (heights[i] - heights[j]));
      ends[count++] = plane.flatten(crossing) - Vec2(index);
    }
    if (count < 2) return;
    const Vec2 low = glm::min(ends[0], ends[1]);
    const Vec2 high = glm::max(ends[0], ends[1]);
    if (low.x <= 1 && low.y <= 1 && high.x >= 0 && high.y >= 0) cell.barriers.push_back({ends[0], ends[1]});
  });
}

void ExposureField::Reader::fill(Cell& cell, const Plane& plane, const glm::ivec2& index) const {
  const World& world = field_.world_;
  const Corners& corners = plane.facet.corners;
  // Within a cell, a narrow triangle is taken to be on one side of any wall. It may have thousands of others around it.
  const double breadth = glm::length(area_normal(corners)) / glm::length(corner_bounds(corners).size());
  const bool is_narrow = breadth < plane.lattice.step / 4;
  const Vec3 closest = point_at(corners, closest_point(corners, plane.place(Vec2(index) + 0.5)).weights);
  const Vec3 inwards = point_at(corners, Vec2(1.0 / 3)) - closest;
  const double pull = std::min(plane.lattice.step / 4 / (glm::length(inwards) + 1e-9), 1.0);
  const Vec3 middle = closest + inwards * pull + plane.normal * lift;
  bool is_indoors = true;
  std::optional<Vec3> some_node;
  cell.barriers.clear();
  cell.usable = 0;
  for (int i = 0; i < 4; ++i) {
    const glm::ivec2 node = index + glm::ivec2(corner_of(i));
    const Vec3 foot = plane.place(node);
    const Between depth = Lattice(depth_step).locate(foot[plane.axis]);
    const int raised = depth.node + (plane.normal[plane.axis] > 0 ? 1 : 0);
    Vec3 place = foot;
    place[plane.axis] = Lattice(depth_step).at(raised);
    if (!world.is_clear(is_narrow ? middle : foot, place)) continue;
    cell.usable |= 1U << i;
    const Key key{{node, raised}, plane.lattice.level * 3 + plane.axis};
    cell.corners[i] = field_.at_node(key, place, plane.normal, wants_sky_);
    is_indoors = is_indoors && cell.corners[i].outdoors == 0;
    some_node = place;
  }
  cell.is_covered = !is_narrow && !some_node;
  if (is_narrow || cell.is_covered || (is_indoors && world.is_clear(middle, *some_node))) return;
  find_barriers(cell, plane, index);
}

Exposure ExposureField::Reader::at(const Spot& spot) {
  for (std::size_t level = 0; level < lattices_.size(); ++level) {
    const Plane plane(spot, lattices_[level]);
    const Vec2 flat = plane.flatten(spot.position + spot.normal * lift);
    const glm::ivec2 index(round_down(flat.x), round_down(flat.y));
    const Vec2 point = flat - Vec2(index);
    const Cell& cell = cells_[level].get(spot.key({index, 0}), [&](Cell& slot) { fill(slot, plane, index); });

    if (cell.is_covered) break;
    // In a slit that is too narrow for any node, those beside it must do.
    const double hidden_weight = level + 1 == lattices_.size() ? 1e-30 : 0;
    Exposure sum;
    double total = 0;
    for (int i = 0; i < 4; ++i) {
      const Vec2 way = corner_of(i) - point;
      const auto parts = [&](const Barrier& barrier) {
        const Vec2 from = barrier.from - point;
        const Vec2 to = barrier.to - point;
        return wedge(way, from) * wedge(way, to) <= 0 && wedge(from, to) * wedge(from - way, to - way) < 0;
      };
      if (!(cell.usable & (1U << i))) continue;
      const Exposure& corner = cell.corners[i];
      // A node in a nook may have missed the way out that its neighbour has found.
      const double trust = std::ranges::any_of(cell.barriers, parts) ? hidden_weight : 0.1 + corner.outdoors;
      const double weight = (1.0001 - std::abs(way.x)) * (1.0001 - std::abs(way.y)) * trust;
      sum = {sum.sky + corner.sky * weight, sum.sun + corner.sun * weight,
             sum.slanting_rain + corner.slanting_rain * weight, sum.outdoors + corner.outdoors * weight};
      total += weight;
    }
    if (total > 0) return {sum.sky / total, sum.sun / total, sum.slanting_rain / total, sum.outdoors / total};
  }
  return {};
}

}  // namespace pfl::surveying
