#include "runtime/surface/canvas.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/scene/groups.h"
#include "runtime/scene/motion.h"
#include "runtime/scene/roles.h"

namespace pfl::baking {
namespace {

using Coatings = std::map<std::pair<ObjectId, std::uint32_t>, std::vector<Canvas::Coating>>;

/// Those that have triangles.
std::vector<std::uint32_t> own_surfaces(const Scene& scene, ObjectId id) {
  if (scene[id].is_removed || scene[id].model == no_id) return {};
  const std::vector<Surface>& surfaces = scene.model(scene[id].model).surfaces;
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < surfaces.size(); ++i)
    if (!surfaces[i].geometry->mesh().triangles.empty()) indices.push_back(i);
  return indices;
}

Coatings find_coatings(const Scene& scene, std::span<const Layer> layers) {
  Coatings coatings;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    for (const Layer::Subject& subject : layers[i].subjects) {
      // What a variant has added is hidden for now, but gets its paint.
      if (!is_drawn(scene[subject.object].role) && layers[i].variant.empty()) continue;
      for (const std::uint32_t surface : own_surfaces(scene, subject.object))
        if (!layers[i].covers || layers[i].covers(subject.object, surface))
          coatings[{subject.object, surface}].push_back({i, &subject});
    }
  }
  return coatings;
}

std::vector<PlacedSurface> surfaces_within(const Scene& scene, ObjectId top, bool (*has_role)(Role)) {
  std::vector<PlacedSurface> found;
  for (const ObjectId id : contents_of(scene, top))
    if (has_role(scene[id].role))
      for (const std::uint32_t surface : own_surfaces(scene, id)) found.emplace_back(scene, id, surface);
  return found;
}

/// The original may have been divided into parts with layers of their own, so each triangle follows the nearest.
void add_simpler_copy(const Scene& scene, const Attachment& copy, const Coatings& coatings,
                      std::vector<Canvas>& canvases) {
  const std::vector<PlacedSurface> originals = surfaces_within(scene, copy.owner, is_drawn);
  const auto is_painted = [&](const PlacedSurface& one) { return coatings.contains({one.object, one.surface}); };
  if (std::ranges::none_of(originals, is_painted)) return;
  const SurfaceFinder finder(originals);
  for (const PlacedSurface& place :
       surfaces_within(scene, copy.follower, [](Role role) { return role == Role::LowerDetail; })) {
    std::map<std::size_t, std::vector<std::uint32_t>> followers;
    for (std::uint32_t triangle = 0; triangle < place.mesh->triangles.size(); ++triangle) {
      scene.budget().poll();
      const Corners corners = place.corners(triangle);
      const auto found = finder.nearest(point_at(corners, Vec2(1.0 / 3)), place.normal(corners));
      if (found && is_painted(originals[found->surface])) followers[found->surface].push_back(triangle);
    }
    for (auto& [index, triangles] : followers) {
      const PlacedSurface& original = originals[index];
      canvases.push_back({place, std::move(triangles), coatings.at({original.object, original.surface}),
                          std::make_shared<SurfaceFinder>(std::vector{original})});
    }
  }
}

bool has_simpler_copies(const Scene& scene) {
  for (ObjectId id = 0; id < scene.id_count(); ++id)
    if (scene[id].role == Role::LowerDetail) return true;
  return false;
}

}  // namespace

PlacedSurface::PlacedSurface(const Scene& scene, ObjectId id, std::uint32_t index)
    : object(id),
      surface(index),
      geometry(scene.model(scene[id].model).surfaces[index].geometry.get()),
      mesh(&geometry->mesh()),
      material(scene.model(scene[id].model).surfaces[index].material),
      frame(mesh_frame(scene, id)),
      handedness(glm::determinant(Mat3(frame)) < 0 ? -1 : 1) {}

SurfaceFinder::SurfaceFinder(std::vector<PlacedSurface> surfaces) : surfaces_(std::move(surfaces)) {
  std::vector<BoxIndex::Entry> entries;
  for (std::uint32_t surface = 0; surface < surfaces_.size(); ++surface) {
    for (std::uint32_t triangle = 0; triangle < surfaces_[surface].mesh->triangles.size(); ++triangle) {
      const Corners corners = surfaces_[surface].corners(triangle);
      if (!is_finite(surfaces_[surface].normal(corners))) continue;
      entries.push_back({corner_bounds(corners), static_cast<std::uint32_t>(triangles_.size())});
      triangles_.emplace_back(surface, triangle);
      bounds_.include(entries.back().box);
    }
  }
  index_ = BoxIndex(std::move(entries));
}

std::optional<SurfaceFinder::Found> SurfaceFinder::nearest(const Vec3& point, const Vec3& normal) const {
  if (triangles_.empty() || !is_finite(point) || !is_finite(normal)) return std::nullopt;
  const double step = glm::length(bounds_.size()) / 256;
  Found best;
  double least = std::numeric_limits<double>::infinity();
  for (double reach = step + box_distance(bounds_, {point, point}); std::isfinite(reach); reach *= 3) {
    for (const std::uint32_t id : index_.touching(grown({point, point}, reach))) {
      const auto [surface, triangle] = triangles_[id];
      const Corners corners = surfaces_[surface].corners(triangle);
      const TrianglePoint closest = closest_point(corners, point);
      if (closest.distance >= least) continue;
      const Vec3 facing = surfaces_[surface].normal(corners);
      const double cost = closest.distance + (1 - glm::dot(facing, normal)) * 4 * step;
      if (cost >= least) continue;
      least = cost;
      best = {surface, {point_at(corners, closest.weights), facing, triangle}};
    }
    if (least <= reach) return best;
  }
  return std::nullopt;
}

std::vector<Canvas> find_canvases(const Scene& scene, std::span<const Layer> layers) {
  const Coatings coatings = find_coatings(scene, layers);
  std::vector<Canvas> canvases;
  canvases.reserve(coatings.size());
  for (const auto& [key, own] : coatings) {
    const PlacedSurface place(scene, key.first, key.second);
    std::vector<std::uint32_t> triangles(place.mesh->triangles.size());
    std::iota(triangles.begin(), triangles.end(), 0);
    canvases.push_back({place, std::move(triangles), own});
  }
  if (has_simpler_copies(scene))
    for (const Attachment& copy : find_attachments(scene))
      if (scene[copy.follower].role == Role::LowerDetail) add_simpler_copy(scene, copy, coatings, canvases);
  std::ranges::stable_sort(canvases, {}, [](const Canvas& canvas) { return canvas.place.object; });
  return canvases;
}

}  // namespace pfl::baking
