#include "runtime/scene/finish.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/base/error.h"
#include "runtime/math/transform.h"
#include "runtime/scene/overlay.h"
#include "runtime/scene/subset.h"
#include "runtime/scene/textures.h"

namespace pfl {
namespace {

void check(const Finish& finish, const Model& model) {
  if (finish.surface >= model.surfaces.size() || finish.uvs.size() != 3 * finish.triangles.size() ||
      !std::ranges::is_sorted(finish.triangles) ||
      finish.triangles.back() >= model.surfaces[finish.surface].geometry->mesh().triangles.size())
    throw InternalError("a finish does not fit its surface");
  if (!finish.corners.empty() && (finish.corners.size() != finish.uvs.size() || !finish.overlay_lift ||
                                  model.surfaces[finish.surface].geometry->can_bend()))
    throw InternalError("only an overlay on rigid geometry can be made of pieces of triangles");
}

/// Vertices in one place move together, or else an overlay would gape at each sharp edge. `ways` have length 1 or 0.
void join_lifts(const Mesh& mesh, std::vector<Vec3>& ways) {
  constexpr double sharpest = 0.4;
  std::map<std::array<double, 3>, std::vector<std::uint32_t>> places;
  for (std::uint32_t vertex = 0; vertex < ways.size(); ++vertex)
    if (const Vec3& point = mesh.positions[vertex]; is_finite(point))
      places[{point.x, point.y, point.z}].push_back(vertex);
  for (const auto& [place, vertices] : places) {
    Vec3 sum(0);
    for (const std::uint32_t vertex : vertices) sum += ways[vertex];
    double least = glm::length(sum);
    for (const std::uint32_t vertex : vertices) least = std::min(least, glm::dot(sum, ways[vertex]));
    // The two sides of a sheet must part.
    if (least <= sharpest * glm::length(sum) || least < sharpest) continue;
    for (const std::uint32_t vertex : vertices) ways[vertex] = sum / least;
  }
}

class Refinisher {
 public:
  Refinisher(Scene& scene, ObjectId id) : scene_(scene), id_(id), old_(scene.model(scene[id].model)), model_(old_) {}

  /// Each surface keeps its place, with the triangles that are left to it, or else with its first finish.
  Model refinished(std::span<const Finish> finishes) && {
    std::map<std::uint32_t, std::vector<const Finish*>> by_surface;
    for (const Finish& finish : finishes) {
      if (finish.triangles.empty()) continue;
      check(finish, old_);
      if (!finish.overlay_lift) by_surface[finish.surface].push_back(&finish);
    }
    for (const auto& [surface, own] : by_surface) replace(surface, own);
    for (const Finish& finish : finishes)
      if (finish.overlay_lift && !finish.triangles.empty())
        model_.surfaces.push_back({std::make_shared<const OverlayGeometry>(geometry_of(finish)), finish.material});
    return std::move(model_);
  }

 private:
  void replace(std::uint32_t surface, std::span<const Finish* const> finishes) {
    std::vector<bool> is_taken(old_.surfaces[surface].geometry->mesh().triangles.size());
    for (const Finish* finish : finishes) {
      for (const std::uint32_t triangle : finish->triangles) {
        if (is_taken[triangle]) throw InternalError("a triangle is in two finishes");
        is_taken[triangle] = true;
      }
    }
    std::vector<std::uint32_t> rest;
    for (std::uint32_t triangle = 0; triangle < is_taken.size(); ++triangle)
      if (!is_taken[triangle]) rest.push_back(triangle);
    if (rest.empty()) {
      model_.surfaces[surface] = {geometry_of(*finishes[0]), finishes[0]->material};
      finishes = finishes.subspan(1);
    } else {
      model_.surfaces[surface].geometry = scene_.intern(select(surface, rest));
    }
    for (const Finish* finish : finishes) model_.surfaces.push_back({geometry_of(*finish), finish->material});
  }

  /// Of a subset it gives a subset of the same source, by which saving finds the primitive or the host's surface.
  Subset select(std::uint32_t surface, const std::vector<std::uint32_t>& triangles) const {
    const std::shared_ptr<const Geometry>& geometry = old_.surfaces[surface].geometry;
    const Division* division = scene_.division(id_);
    const bool is_whole =
        division && std::ranges::count(scene_.model(division->whole).surfaces, geometry, &Surface::geometry) > 0;
    const Subset* outer = is_whole ? nullptr : subset_of(*geometry);
    if (!outer) return {geometry, triangles};
    Subset subset{outer->source, triangles, outer->transform};
    for (std::uint32_t& triangle : subset.triangles) {
      for (std::size_t i = 0; i < 3 && outer->is_refinished(); ++i)
        subset.corners.push_back(outer->corners[3 * std::size_t{triangle} + i]);
      triangle = outer->triangles[triangle];
    }
    return subset;
  }

  std::shared_ptr<const Geometry> geometry_of(const Finish& finish) {
    scene_.budget().poll();
    Subset subset = select(finish.surface, finish.triangles);
    const Mesh& mesh = old_.surfaces[finish.surface].geometry->mesh();
    const std::vector<glm::vec3> lifts =
        finish.overlay_lift ? lifts_of(mesh, *finish.overlay_lift, subset.transform) : std::vector<glm::vec3>();
    const bool mirrors = glm::determinant(Mat3(subset.transform)) < 0;
    subset.corners.resize(finish.uvs.size());
    for (std::size_t i = 0; i < finish.triangles.size(); ++i) {
      const Triangle& vertices = mesh.triangles[finish.triangles[i]];
      for (std::size_t k = 0; k < 3; ++k) {
        Subset::Corner& corner = subset.corners[3 * i + (mirrors ? (3 - k) % 3 : k)];
        corner = {.uv = finish.uvs[3 * i + k], .lift = lifts.empty() ? glm::vec3(0) : lifts[vertices[k]]};
        if (finish.corners.empty()) continue;
        const glm::vec2 weights = finish.corners[3 * i + k];
        corner.lift = interpolate(lifts, vertices, weights);
        corner.weights = mirrors ? glm::vec2(weights.y, weights.x) : weights;
      }
    }
    return scene_.intern(std::move(subset));
  }

  /// For each vertex, in the frame of the subset's source: what takes it so many metres along its normal in the world.
  std::vector<glm::vec3> lifts_of(const Mesh& mesh, double metres, const Mat3& source_to_own) const {
    Mat3 to_world = scene_.world_transform(id_);
    if (const auto placed = scene_.placements.find(id_); placed != scene_.placements.end() && !placed->second.empty())
      to_world *= Mat3(placed->second[0]);
    const Mat3 turn_normal = glm::transpose(glm::inverse(to_world));
    const Mat3 to_source = glm::inverse(to_world * source_to_own);
    std::vector<glm::vec3> lifts = mesh.normals.empty() ? vertex_normals(mesh) : mesh.normals;
    std::vector<Vec3> ways(lifts.size());
    std::ranges::transform(lifts, ways.begin(), [&](const glm::vec3& normal) {
      const Vec3 way = glm::normalize(turn_normal * Vec3(normal));
      return is_finite(way) ? way : Vec3(0);
    });
    join_lifts(mesh, ways);
    for (std::size_t vertex = 0; vertex < lifts.size(); ++vertex) {
      glm::vec3& lift = lifts[vertex];
      lift = to_source * (ways[vertex] * metres);
      if (!std::isfinite(lift.x + lift.y + lift.z)) lift = glm::vec3(0);
    }
    return lifts;
  }

  Scene& scene_;
  ObjectId id_;
  const Model& old_;
  Model model_;
};

}  // namespace

void refinish(Scene& scene, ObjectId id, std::span<const Finish> finishes) {
  if (finishes.empty()) return;
  if (scene[id].model == no_id) throw InternalError("an object without a model cannot be refinished");
  scene.set_model(id, scene.intern(Refinisher(scene, id).refinished(finishes)));
}

bool is_refinished(const Model& model) {
  return std::ranges::any_of(model.surfaces, [](const Surface& surface) {
    const Subset* subset = subset_of(shown_by(*surface.geometry));
    return subset && subset->is_refinished();
  });
}

}  // namespace pfl
