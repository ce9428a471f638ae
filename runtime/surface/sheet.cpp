#include "runtime/surface/sheet.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/base/hash.h"
#include "runtime/math/portable.h"
#include "runtime/scene/details.h"

namespace pfl {
namespace {

/// Rays start this far above a surface.
constexpr double clearance = 0.003;

bool is_card(const Material& material) {
  const MaterialDetails details = details_of(material);
  return details.color && details.alpha_mode != AlphaMode::Opaque;
}

class SheetMaker {
 public:
  SheetMaker(const Shelter& shelter, double steepest) : shelter_(shelter), least_rise_(portable::cos(steepest)) {}

  void add(ObjectId id) {
    const Scene& scene = shelter_.index().scene();
    if (scene[id].model == no_id) return;
    const Mat4 world = scene.world_transform(id);
    const auto placed = scene.placements.find(id);
    for (const Surface& surface : scene.model(scene[id].model).surfaces) {
      const Material& material = scene.material(surface.material);
      if (surface.geometry->can_bend() || (shelter_.cover_of(id) == Sheltering::Porous && is_card(material))) continue;
      const Mesh& mesh = surface.geometry->mesh();
      for (const Mat4& place : placed == scene.placements.end() ? std::vector{Mat4(1)} : placed->second) {
        scene.budget().poll();
        scene.budget().check_room(sheet_.mesh.triangles.size() + mesh.triangles.size(), 256, "a blanket");
        add_mesh(id, mesh, world * place, material.double_sided);
      }
    }
  }

  /// A face that is there for both of its sides counts once.
  UpperSheet finish() && {
    std::vector<Triangle>& triangles = sheet_.mesh.triangles;
    for (Triangle& triangle : triangles) std::ranges::rotate(triangle, std::ranges::min_element(triangle));
    std::ranges::sort(triangles);
    triangles.erase(std::ranges::unique(triangles).begin(), triangles.end());
    return std::move(sheet_);
  }

 private:
  void add_mesh(ObjectId id, const Mesh& mesh, const Mat4& transform, bool is_double_sided) {
    const bool mirrors = glm::determinant(Mat3(transform)) < 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
      Corners corners = placed_corners(mesh, transform, i);
      const Vec3 normal = glm::normalize(area_normal(corners));
      if (!is_finite(normal) || std::abs(normal.y) < least_rise_) continue;
      if ((normal.y < 0) != mirrors && (!is_double_sided || !is_bare_back(id, corners))) continue;
      if (normal.y < 0) std::swap(corners[1], corners[2]);
      const Triangle triangle{point(corners[0], id), point(corners[1], id), point(corners[2], id)};
      if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0])
        sheet_.mesh.triangles.push_back(triangle);
    }
  }

  /// Not the underside of a solid.
  bool is_bare_back(ObjectId id, const Corners& corners) const {
    return shelter_.cover_of(id) == Sheltering::Porous ||
           !shelter_.gap(point_at(corners, Vec2(1.0 / 3)) + upwards * clearance, upwards, unlimited);
  }

  std::uint32_t point(const Vec3& position, ObjectId id) {
    const std::uint32_t number = welder_.number_of(position);
    if (number == sheet_.owners.size()) {
      sheet_.mesh.positions.push_back(position);
      sheet_.owners.push_back(id);
    }
    return number;
  }

  const Shelter& shelter_;
  double least_rise_;
  Welder welder_{1.0 / 2048};
  UpperSheet sheet_;
};

}  // namespace

std::optional<double> Shelter::gap(const Vec3& from, const Vec3& direction, double within) const {
  const auto hit = index_.cast({from, direction, 0, within},
                               [this](const Patch& patch) { return covers_[patch.object] == Sheltering::Solid; });
  return hit ? std::optional(hit->distance) : std::nullopt;
}

double Shelter::openness(const Vec3& point, ObjectId id) const {
  const Vec3 from = point + upwards * clearance;
  if (covers_[id] == Sheltering::Porous) {
    const auto shelters = [this](const Patch& patch) { return covers_[patch.object] != Sheltering::None; };
    for (const Vec3& wind : {Vec3(0.1, 1, 0.05), Vec3(-0.4, 1, -0.25)})
      if (!index_.cast({from, glm::normalize(wind)}, shelters)) return 1;
    return 0;
  }
  if (!gap(from, upwards, unlimited)) return 1;
  double open = 0;
  for (const Vec3& wind : {Vec3(0.23, 1, 0.07), Vec3(-0.23, 1, -0.07), Vec3(0.07, 1, -0.23), Vec3(-0.07, 1, 0.23)})
    if (open < 1 && !gap(from, glm::normalize(wind), unlimited)) open += 0.7;
  return std::min(open, 1.0);
}

std::uint32_t Welder::number_of(const Vec3& point) {
  // The shift keeps round numbers away from the borders of the cells.
  const Vec3 cell = glm::floor(point / grain_ + 0.37) + 0.0;
  std::uint64_t key = 0;
  for (int axis = 0; axis < 3; ++axis) key = hash_combine(key, std::bit_cast<std::uint64_t>(cell[axis]));
  return numbers_.try_emplace(key, static_cast<std::uint32_t>(numbers_.size())).first->second;
}

std::vector<UpperSheet::Edge> UpperSheet::rim() const {
  std::vector<std::uint64_t> keys;
  keys.reserve(3 * mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles)
    for (std::size_t i = 0; i < 3; ++i) keys.push_back(edge_key(triangle[i], triangle[(i + 1) % 3]));
  std::ranges::sort(keys);
  std::vector<Edge> edges;
  for (const Triangle& triangle : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t from = triangle[i];
      const std::uint32_t to = triangle[(i + 1) % 3];
      if (std::ranges::binary_search(keys, edge_key(to, from))) continue;
      const Vec3 along = mesh.positions[to] - mesh.positions[from];
      const Vec3 normal = glm::normalize(glm::cross(along, mesh.positions[triangle[(i + 2) % 3]] - mesh.positions[to]));
      if (is_finite(normal)) edges.push_back({from, to, normal, glm::normalize(glm::cross(along, normal))});
    }
  }
  return edges;
}

UpperSheet upper_sheet(const Shelter& shelter, std::span<const ObjectId> objects, double steepest) {
  SheetMaker maker(shelter, steepest);
  for (const ObjectId id : objects) maker.add(id);
  return std::move(maker).finish();
}

}  // namespace pfl
