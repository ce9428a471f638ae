#include "runtime/surface/survey/ground.h"

#include "runtime/scene/class_names.h"

namespace pfl::surveying {
namespace {

constexpr double nothing = std::numeric_limits<double>::infinity();
/// How far to the side ground is looked for.
constexpr double beside = 3;
/// A road or a floor may lie this far above the ground that runs on below it, and a foundation may go so deep.
constexpr double paving = 0.5, foundation = 1.5;
/// What is flat and this wide is no roof.
constexpr double terrain_width = 40;

double width_of(const Bounds& box) { return std::min(box.size().x, box.size().z); }

Bounds plan_of(const Bounds& box) { return {{box.min.x, 0, box.min.z}, {box.max.x, 0, box.max.z}}; }

bool is_flat(const Piece& piece) {
  const Vec3 size = piece.box.size();
  // The sills all round a house may be one wide mesh too.
  return width_of(piece.box) >= std::max(3.0, 4 * size.y) &&
         mesh_area(*piece.placed.mesh, piece.placed.transform) >= 0.4 * size.x * size.z;
}

template <typename Test>
std::vector<Piece> pieces_where(const World& world, const Test& test) {
  std::vector<Piece> pieces;
  std::ranges::copy_if(world.pieces(), std::back_inserter(pieces), test);
  return pieces;
}

struct Level {
  double y = nothing;
  bool is_terrain = false;
};

/// The lowest surface that faces up, or what is laid on that.
Level level_in(const World& world, double x, double z) {
  std::vector<Level> tops;
  Level underside{-nothing};
  world.index().cast({{x, farthest, z}, -up}, [&](const RayHit& hit) {
    const Facet facet = world.facet(hit);
    const Level level{point_at(facet.corners, hit.weights).y,
                      width_of(world.pieces()[hit.placement].box) >= terrain_width};
    if (facet.normal.y > 0.3) tops.push_back(level);
    if (facet.normal.y < -0.3) underside.y = std::max(underside.y, level.y);
    return false;
  });
  if (tops.empty()) return underside.y == -nothing ? Level{} : underside;
  const double lowest = std::ranges::min(tops, {}, &Level::y).y;
  Level result{lowest};
  for (const Level& top : tops)
    if (top.y <= lowest + paving) result = {std::max(result.y, top.y), result.is_terrain || top.is_terrain};
  return result;
}

/// The same, and failing that the mean of what is found on the smallest ring around that meets any.
Level level_near(const World& world, double x, double z) {
  if (world.pieces().empty()) return {};
  if (const Level below = level_in(world, x, z); below.y != nothing) return below;
  for (const double radius : {beside / 4, beside, 3 * beside}) {
    Level sum{0};
    int count = 0;
    for (const Vec2& way : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)}) {
      const Level found = level_in(world, x + way.x * radius, z + way.y * radius);
      if (found.y == nothing) continue;
      sum = {sum.y + found.y, sum.is_terrain || found.is_terrain};
      ++count;
    }
    if (count > 0) return {sum.y / count, sum.is_terrain};
  }
  return {};
}

}  // namespace

GroundMap::GroundMap(const Scene& scene, const World& world)
    : world_(world),
      land_(pieces_where(world, [&](const Piece& piece) { return is_standard(scene, piece.object, {"Land"}); }),
            scene.budget()),
      flats_(pieces_where(world, is_flat), scene.budget()) {
  const auto plan = [&](std::uint32_t piece) { return plan_of(world.pieces()[piece].box); };
  Bounds all;
  for (std::uint32_t i = 0; i < world.pieces().size(); ++i) all.include(plan(i));
  plans_ = std::make_unique<BoxTree>(FloatFrame(all), world.pieces().size(), plan, scene.budget());
}

double GroundMap::foot_at(double x, double z, double reach) const {
  const Vec3 point(x, 0, z);
  double foot = nothing;
  plans_->around(point, reach, [&](std::uint32_t piece) {
    const Bounds& box = world_.pieces()[piece].box;
    if (box_distance(plan_of(box), {point, point}) <= reach) foot = std::min(foot, box.min.y);
    return reach;
  });
  return foot;
}

double GroundMap::level_at(double x, double z, double reach) const {
  if (const Level land = level_near(land_, x, z); land.y != nothing) return land.y;
  const Level flat = level_near(flats_, x, z);
  const double foot = foot_at(x, z, reach);
  if (flat.is_terrain || flat.y <= foot + foundation) return flat.y == nothing ? 0 : flat.y;
  return foot;
}

GroundMap::Reader::Reader(const GroundMap& map, double spacing, std::size_t probe_count)
    : map_(map), lattice_(0.25, 6 * spacing), cells_(probe_count) {}

double GroundMap::Reader::height(const Vec3& point) {
  const Between x = lattice_.locate(point.x);
  const Between z = lattice_.locate(point.z);
  const glm::ivec3 cell(x.node, 0, z.node);
  const std::array<double, 4>& levels = cells_.get({cell}, [&](std::array<double, 4>& slot) {
    for (int i = 0; i < 4; ++i) {
      const glm::ivec3 node = cell + glm::ivec3(i % 2, 0, i / 2);
      slot[i] = map_.levels_.get({node, lattice_.level}, [&] {
        return map_.level_at(lattice_.at(node.x), lattice_.at(node.z), std::max(beside, 2 * lattice_.step));
      });
    }
  });
  const double level =
      glm::mix(glm::mix(levels[0], levels[1], x.share), glm::mix(levels[2], levels[3], x.share), z.share);
  return std::max(point.y - level, 0.0);
}

}  // namespace pfl::surveying
