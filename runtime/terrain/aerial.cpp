#include "runtime/terrain/aerial.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/geometry/proximity.h"
#include "runtime/math/planar.h"
#include "runtime/math/transform.h"
#include "runtime/scene/looks.h"
#include "runtime/scene/measures.h"

namespace pfl {
namespace {

Vec2 level(const Vec3& point) { return {point.x, point.z}; }

/// Keeps the highest triangle over each point.
class Overhead {
 public:
  explicit Overhead(const Plan& plan)
      : heights(plan.size),
        origin_(plan.origin),
        last_(plan.size.width - 1, plan.size.height - 1),
        density_(last_ / plan.extent) {
    std::ranges::fill(heights.samples, no_height);
  }

  /// Calls `found(surface, triangle, weights, sample)` wherever a triangle is the highest so far.
  void look_at(const Scene& scene, std::span<const ObjectId> objects, const auto& found) {
    for (const ObjectId id : objects) {
      if (scene[id].is_removed || scene[id].model == no_id) continue;
      const Mat4 world = scene.world_transform(id);
      for (const Surface& surface : scene.model(scene[id].model).surfaces) {
        const Mesh& mesh = surface.geometry->mesh();
        for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
          scene.budget().poll();
          draw(placed_corners(mesh, world, i),
               [&](const Vec2& weights, std::size_t sample) { found(surface, i, weights, sample); });
        }
      }
    }
  }

  Grid heights;

 private:
  void draw(const Corners& corners, const auto& found) {
    // In samples. The corners of a saved mesh have been rounded, and must still cover the samples that they were.
    constexpr double slack = 2e-3;
    const auto place = [&](std::size_t corner) { return (level(corners[corner]) - origin_) * density_; };
    const Vec2 a = place(0);
    const Vec2 b = place(1);
    const Vec2 c = place(2);
    const double area = doubled_area(a, b, c);
    const Vec2 low = glm::max(glm::ceil(glm::min(a, glm::min(b, c)) - slack), Vec2(0));
    const Vec2 high = glm::min(glm::floor(glm::max(a, glm::max(b, c)) + slack), last_);
    if (!std::isnormal(area) || low.x > high.x || low.y > high.y) return;
    const double least = -slack / std::sqrt(std::abs(area));
    for (auto z = static_cast<std::size_t>(low.y); z <= static_cast<std::size_t>(high.y); ++z) {
      for (auto x = static_cast<std::size_t>(low.x); x <= static_cast<std::size_t>(high.x); ++x) {
        const Vec2 offset = Vec2(x, z) - a;
        const Vec2 weights = Vec2(wedge(offset, c - a), wedge(b - a, offset)) / area;
        if (std::min({weights.x, weights.y, 1 - weights.x - weights.y}) < least) continue;
        const auto height = static_cast<float>(point_at(corners, weights).y);
        if (height <= *heights.at(x, z)) continue;
        *heights.at(x, z) = height;
        found(weights, z * heights.size.width + x);
      }
    }
  }

  Vec2 origin_, last_, density_;
};

}  // namespace

GroundPlan plan_of(const Scene& scene, std::span<const ObjectId> objects, std::optional<double> cell) {
  constexpr double least_width = 150;
  constexpr double least_triangles = 2000;
  constexpr double fewest_cells = 128;
  constexpr double most_cells = 2048;
  Bounds bounds;
  double upward = 0;
  double downward = 0;
  double count = 0;
  for (const ObjectId id : objects) {
    visit_own_meshes(scene, id, scene.world_transform(id), [&](const Mesh& mesh, const Mat4& place) {
      scene.budget().poll();
      bounds.include(mesh_bounds(mesh, place));
      const double half = glm::determinant(Mat3(place)) < 0 ? -0.5 : 0.5;
      for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const double area = area_normal(placed_corners(mesh, place, i)).y * half;
        (area > 0 ? upward : downward) += std::abs(area);
      }
      count += static_cast<double>(mesh.triangles.size());
    });
  }
  if (upward + downward == 0) return {};
  const Vec2 extent = level(bounds.size());
  const double longest = std::max(extent.x, extent.y);
  const double own_cell = std::sqrt(2 * (upward + downward) / count);
  const Vec2 own_cells = glm::round(extent / own_cell);
  const bool is_grid = own_cells.x * own_cells.y * 2 == count && glm::length(extent / own_cell - own_cells) < 0.01;
  const double chosen = cell.value_or(
      is_grid && count > 2 ? extent.x / own_cells.x
                           : longest / std::clamp(std::round(longest / own_cell), fewest_cells, most_cells));
  const Vec2 cells = glm::max(glm::ceil(extent / chosen - 0.01), Vec2(1));
  if (!(chosen > 0) || !std::isfinite(chosen) || std::max(cells.x, cells.y) > 65535)
    fail("a ground {:.6g} m wide needs a `cell` of at least {:.3g} m, not {}", longest, longest / 65535, chosen);
  return {{level(bounds.min),
           cells * chosen,
           {static_cast<std::size_t>(cells.x) + 1, static_cast<std::size_t>(cells.y) + 1}},
          chosen,
          longest >= least_width && count >= least_triangles && downward < 0.02 * upward};
}

Grid heights_from_above(const Scene& scene, std::span<const ObjectId> objects, const Plan& plan) {
  Overhead view(plan);
  view.look_at(scene, objects, [](const auto&...) {});
  return std::move(view.heights);
}

void fill_gaps(Grid& heights) {
  std::vector<float>& samples = heights.samples;
  if (std::ranges::find(samples, no_height) == samples.end()) return;
  const std::size_t width = heights.size.width;
  std::vector<std::size_t> known;
  for (std::size_t i = 0; i < samples.size(); ++i)
    if (samples[i] != no_height) known.push_back(i);
  if (known.empty()) fail("no sample falls on the ground, so it needs a smaller `cell`");
  for (std::size_t next = 0; next < known.size(); ++next) {
    const std::size_t from = known[next];
    // A step beyond the first or last row gives an index past the end.
    for (const std::size_t to :
         {from % width > 0 ? from - 1 : from, (from + 1) % width > 0 ? from + 1 : from, from - width, from + width}) {
      if (to >= samples.size() || samples[to] != no_height) continue;
      samples[to] = samples[from];
      known.push_back(to);
    }
  }
}

Picture colors_from_above(const Scene& scene, std::span<const ObjectId> objects, const Plan& plan) {
  std::vector<MaterialId> materials;
  for (const ObjectId id : objects)
    if (scene[id].model != no_id)
      for (const Surface& surface : scene.model(scene[id].model).surfaces) materials.push_back(surface.material);
  const ColorSampler sampler(scene, materials);
  Picture colors(plan.size);
  Overhead(plan).look_at(scene, objects,
                         [&](const Surface& surface, std::uint32_t triangle, const Vec2& weights, std::size_t sample) {
                           const Color color = sampler.color_at(surface, triangle, weights);
                           const glm::vec4 pixel(color.r, color.g, color.b, 1);
                           for (int channel = 0; channel < 4; ++channel)
                             colors.samples[4 * sample + channel] = pixel[channel];
                         });
  return colors;
}

std::shared_ptr<const Geometry> draped(const std::shared_ptr<const Geometry>& geometry, const Mat4& world,
                                       const Vec2& origin, Budget& budget) {
  const Mesh& old = geometry->mesh();
  std::vector<glm::vec2> uvs(old.positions.size());
  std::ranges::transform(old.positions, uvs.begin(),
                         [&](const Vec3& point) { return level(transform_point(world, point)) - origin; });
  const auto is_near = [](const glm::vec2& a, const glm::vec2& b) {
    return glm::distance(a, b) <= 1e-6F * (1 + glm::length(a));
  };
  if (old.colors.empty() && std::ranges::equal(uvs, old.uvs, is_near)) return geometry;
  budget.charge(old.byte_size(), 1, "the mesh of a terrain");
  return std::make_shared<const MadeGeometry>(Mesh{old.positions, old.normals, std::move(uvs), {}, old.triangles});
}

}  // namespace pfl
