#include "runtime/surface/islands.h"

#include <algorithm>

#include "runtime/base/disjoint_sets.h"
#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "runtime/scene/coats.h"
#include "runtime/scene/motion.h"
#include "runtime/scene/subset.h"
#include "runtime/surface/scatter.h"
#include "runtime/surface/sheet.h"

namespace pfl {
namespace {

/// The islands of one surface. Points in one place are one, whatever their normals and UVs.
struct Archipelago {
  explicit Archipelago(const Geometry& geometry) {
    if (geometry.can_bend()) return;
    const Mesh& mesh = geometry.mesh();
    std::unordered_map<std::uint64_t, std::uint32_t> numbers;
    welded = mesh.triangles;
    for (Triangle& triangle : welded)
      for (std::uint32_t& corner : triangle)
        corner = numbers.try_emplace(hash_point(mesh.positions[corner]), corner).first->second;
    DisjointSets sets(mesh.positions.size());
    for (const auto& [a, b, c] : welded) {
      sets.join(a, b);
      sets.join(a, c);
    }
    std::vector<std::uint32_t> places(mesh.positions.size(), no_id);
    for (std::uint32_t i = 0; i < welded.size(); ++i) {
      std::uint32_t& place = places[sets.find(welded[i][0])];
      if (place == no_id) {
        place = static_cast<std::uint32_t>(islands.size());
        islands.emplace_back();
      }
      islands[place].push_back(i);
    }
  }

  /// A face that is there for both of its sides has a rim all the same.
  double rim_of(std::span<const std::uint32_t> island) const {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> sides;
    sides.reserve(3 * island.size());
    for (const std::uint32_t index : island) {
      Triangle t = welded[index];
      std::ranges::sort(t);
      sides.insert(sides.end(),
                   {{edge_key(t[0], t[1]), t[2]}, {edge_key(t[0], t[2]), t[1]}, {edge_key(t[1], t[2]), t[0]}});
    }
    std::ranges::sort(sides);
    sides.erase(std::ranges::unique(sides).begin(), sides.end());
    double edges = 0;
    double lone = 0;
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (i > 0 && sides[i - 1].first == sides[i].first) continue;
      ++edges;
      if (i + 1 == sides.size() || sides[i + 1].first != sides[i].first) ++lone;
    }
    return lone / edges;
  }

  std::vector<Triangle> welded;
  std::vector<std::vector<std::uint32_t>> islands;
};

Island measure(const Surface& surface, std::span<const std::uint32_t> triangles, const Mat4& world,
               const ColorSampler& colors) {
  constexpr std::array samples{Vec2(0.2, 0.2), Vec2(0.6, 0.2), Vec2(0.2, 0.6), Vec2(0.45, 0.45)};
  const Mesh& mesh = surface.geometry->mesh();
  Island island;
  Vec4 sum(0);
  for (const std::uint32_t triangle : triangles) {
    const Corners corners = placed_corners(mesh, world, triangle);
    const double area = glm::length(area_normal(corners)) / 2;
    island.bounds.include(corner_bounds(corners));
    island.area += area;
    for (const std::uint32_t corner : mesh.triangles[triangle]) island.key += hash_point(mesh.positions[corner]);
    for (const Vec2& weights : samples) {
      const Color color = colors.color_at(surface, triangle, weights);
      sum += Vec4(color.r, color.g, color.b, 1) * (color.a * area / samples.size());
    }
  }
  island.color =
      sum.a > 0 ? Color{sum.r / sum.a, sum.g / sum.a, sum.b / sum.a, sum.a / island.area} : Color{0, 0, 0, 0};
  return island;
}

/// A subset of a subset is one of the first mesh, which is how a file's attributes and a host's parts are found.
Subset narrowed(const std::shared_ptr<const Geometry>& geometry, std::vector<std::uint32_t> triangles, bool is_whole) {
  const Subset* before = is_whole ? nullptr : subset_of(*geometry);
  if (!before) return {geometry, std::move(triangles)};
  Subset narrow{.source = before->source, .transform = before->transform};
  for (const std::size_t triangle : triangles) {
    narrow.triangles.push_back(before->triangles[triangle]);
    for (std::size_t i = 0; i < 3 && before->is_refinished(); ++i)
      narrow.corners.push_back(before->corners[3 * triangle + i]);
  }
  return narrow;
}

}  // namespace

std::vector<Island> islands_of(const Scene& scene, ObjectId id, const ColorSampler& colors) {
  const Mat4 world = mesh_frame(scene, id);
  std::vector<Island> islands;
  for (const Surface& surface : surfaces_of(scene, id)) {
    scene.budget().poll();
    const Archipelago found(*surface.geometry);
    for (const auto& triangles : found.islands) {
      Island& island = islands.emplace_back(measure(surface, triangles, world, colors));
      island.material_color = scene.material(surface.material).color;
      island.material = surface.material;
      island.rim = found.rim_of(triangles);
      island.key = hash_combine(scene[id].identity, island.key);
    }
  }
  return islands;
}

void keep_islands(Scene& scene, ObjectId id, const std::vector<bool>& keeps) {
  Model model = scene[id].model == no_id ? Model() : scene.model(scene[id].model);
  const Division* division = scene.division(id);
  std::size_t count = 0;
  bool is_empty = true;
  for (std::size_t i = 0; i < model.surfaces.size(); ++i) {
    auto& geometry = model.surfaces[i].geometry;
    const Archipelago found(*geometry);
    std::vector<std::uint32_t> kept;
    for (const auto& island : found.islands) {
      if (count < keeps.size() && keeps[count]) kept.insert(kept.end(), island.begin(), island.end());
      ++count;
    }
    is_empty &= kept.empty() && !found.islands.empty();
    if (kept.size() == found.welded.size()) continue;
    std::ranges::sort(kept);
    const bool is_whole = division && scene.model(division->whole).surfaces[i].geometry == geometry;
    geometry = scene.intern(narrowed(geometry, std::move(kept), is_whole));
  }
  if (count != keeps.size())
    fail("`{}` has {}, but the list is of {}", scene[id].name, counted(count, "island"), keeps.size());
  if (count > 0) scene.set_model(id, is_empty && !division ? no_id : scene.intern(model));
}

}  // namespace pfl
