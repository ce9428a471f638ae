#include "runtime/scene/footprints.h"

#include <algorithm>
#include <limits>

#include "runtime/base/parallel.h"
#include "runtime/geometry/linework.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/measures.h"

namespace pfl {
namespace {

using PlanTriangle = std::array<Vec2, 3>;

/// Its own mesh with its parts or, if it has none, all that it holds. What stands on land is not land.
void visit_body(const Scene& scene, ObjectId top, const MeshVisitor& visit) {
  const bool has_mesh = has_own_mesh(scene, top);
  const bool only_land = is_standard(scene, top, {"Land"});
  const auto stands_on_it = [&](ObjectId id) {
    for (; id != top && id != no_id; id = scene[id].parent)
      if (scene[id].class_id != object_class && !is_standard(scene, id, {"Land"})) return true;
    return false;
  };
  for (const ObjectId id : contents_of(scene, top)) {
    const bool is_own = id == top || (scene[id].parent == top && scene[id].kind == ObjectKind::Part);
    if (is_own || (!has_mesh && !(only_land && stands_on_it(id))))
      visit_own_meshes(scene, id, scene.world_transform(id), visit);
  }
}

/// Anticlockwise. Those that face up or, as with a sheet that was turned over, else those that face down.
std::vector<PlanTriangle> triangles_from_above(const Scene& scene, ObjectId id) {
  constexpr double least_area = 1e-9;
  std::vector<PlanTriangle> upward;
  std::vector<PlanTriangle> downward;
  const MeshVisitor collect = [&](const Mesh& mesh, const Mat4& frame) {
    for (const Triangle& triangle : mesh.triangles) {
      PlanTriangle corners{};
      for (std::size_t i = 0; i < 3; ++i) {
        const Vec4 point = frame * Vec4(mesh.positions[triangle[i]], 1);
        corners[i] = {point.x, point.z};
      }
      const double turn = doubled_area(corners[0], corners[1], corners[2]);
      if (turn < -least_area) upward.push_back({corners[0], corners[2], corners[1]});
      if (turn > least_area) downward.push_back(corners);
    }
  };
  visit_body(scene, id, collect);
  return upward.empty() ? downward : upward;
}

double area_of(std::span<const Outline> outlines) {
  double area = 0;
  for (const Outline& outline : outlines) area += outline_area(outline);
  return area;
}

std::vector<Outlines> places_of(const Scene& scene, std::span<const ObjectId> objects) {
  constexpr double half_a_point = 0.001;
  std::vector<Outlines> places(objects.size());
  parallel_for(scene.budget(), objects.size(), [&](std::size_t i) {
    places[i] = footprint_of(scene, objects[i]);
    const Vec4 position = scene.world_transform(objects[i])[3];
    const Vec2 point(position.x, position.z);
    if (places[i].empty()) places[i] = {rectangle_outline(point - half_a_point, point + half_a_point)};
  });
  return places;
}

/// How well two places belong together, the least first: minus their common area, or else their distance.
std::optional<double> rank_of(const Outlines& one, const Outlines& other, double reach) {
  // Neighbours that were drawn apart overlap by a hair.
  constexpr double least_share = 0.005;
  const double common = area_of(outlines_within(one, other));
  if (common > least_share * std::min(area_of(one), area_of(other))) return -common;
  if (reach <= 0) return std::nullopt;
  const double distance = distance_between(one, other);
  return distance <= reach ? std::optional(distance) : std::nullopt;
}

}  // namespace

Outlines footprint_of(const Scene& scene, ObjectId id) {
  // A mesh in 32 bits has corners that are so far off its straight sides.
  constexpr double rounding = 2e-4;
  Outlines pieces;
  for (const PlanTriangle& corners : triangles_from_above(scene, id))
    pieces.push_back({{Ring(corners.begin(), corners.end())}});
  Outlines outlines;
  for (const Outline& rough : united_outlines(pieces))
    if (const Outline outline = straightened(rough, {rounding}); !outline.rings.empty())
      outlines.push_back(is_simple(outline) ? outline : rough);
  return outlines;
}

Vec2 heights_of_footprint(const Scene& scene, ObjectId id) {
  Bounds box;
  visit_body(scene, id, [&](const Mesh& mesh, const Mat4& frame) { box.include(mesh_bounds(mesh, frame)); });
  return box.is_empty() ? Vec2(scene.world_transform(id)[3].y) : Vec2(box.min.y, box.max.y);
}

std::vector<std::vector<std::size_t>> join_by_place(const Scene& scene, std::span<const ObjectId> objects,
                                                    std::span<const ObjectId> others, double reach) {
  const std::vector<Outlines> own_places = places_of(scene, objects);
  const std::vector<Outlines> other_places = places_of(scene, others);
  std::vector<BoxIndex::Entry> entries;
  entries.reserve(others.size());
  for (std::uint32_t i = 0; i < others.size(); ++i) entries.push_back({outline_bounds(other_places[i]), i});
  const BoxIndex index(std::move(entries));

  std::vector<std::vector<std::size_t>> joined(objects.size());
  parallel_for(scene.budget(), objects.size(), [&](std::size_t i) {
    std::vector<std::pair<double, std::size_t>> ranked;
    for (const std::uint32_t other : index.touching(grown(outline_bounds(own_places[i]), reach))) {
      if (others[other] == objects[i]) continue;
      if (const auto rank = rank_of(own_places[i], other_places[other], reach)) ranked.emplace_back(*rank, other);
    }
    std::ranges::sort(ranked);
    for (const auto& [rank, other] : ranked) joined[i].push_back(other);
  });
  return joined;
}

PlanIndex::PlanIndex(const Scene& scene, std::span<const ObjectId> objects) {
  std::vector<BoxIndex::Entry> entries;
  for (const ObjectId id : objects) {
    scene.budget().poll();
    for (const PlanTriangle& corners : triangles_from_above(scene, id)) {
      Bounds box;
      for (const Vec2& corner : corners) box.include(Vec3(corner, 0));
      entries.push_back({box, static_cast<std::uint32_t>(triangles_.size())});
      triangles_.push_back(corners);
    }
  }
  boxes_ = BoxIndex(std::move(entries));
}

double PlanIndex::way(const Vec2& start, const Vec2& direction, double reach) const {
  Bounds box;
  box.include(Vec3(start, 0));
  box.include(Vec3(start + direction * reach, 0));
  double nearest = std::numeric_limits<double>::infinity();
  for (const std::uint32_t index : boxes_.touching(box)) {
    const PlanTriangle& corners = triangles_[index];
    double entry = 0;
    double exit = reach;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec2 side = corners[(i + 1) % 3] - corners[i];
      const double depth = wedge(side, start - corners[i]);
      const double rate = wedge(side, direction);
      if (rate > 0) entry = std::max(entry, -depth / rate);
      if (rate < 0) exit = std::min(exit, -depth / rate);
      if (rate == 0 && depth < 0) exit = -1;
    }
    if (entry <= exit) nearest = std::min(nearest, entry);
  }
  return nearest;
}

}  // namespace pfl
