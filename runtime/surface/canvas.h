// The surfaces that have paint on them, each with its layers.
#pragma once

#include <memory>

#include "runtime/geometry/box_index.h"
#include "runtime/geometry/proximity.h"
#include "runtime/surface/layers.h"
#include "runtime/surface/undercoat.h"

namespace pfl::baking {

/// A surface of an object's own model, where it stands in the world. Of GPU instances, the first stands for all.
struct PlacedSurface {
  PlacedSurface(const Scene& scene, ObjectId id, std::uint32_t index);

  Corners corners(std::uint32_t triangle) const { return placed_corners(*mesh, frame, triangle); }
  /// Of the flat triangle, to its front.
  Vec3 normal(const Corners& corners) const { return glm::normalize(area_normal(corners)) * handedness; }

  ObjectId object;
  std::uint32_t surface;
  const Geometry* geometry;
  const Mesh* mesh;
  MaterialId material;
  Mat4 frame;
  /// -1 if the frame mirrors.
  double handedness;
};

/// Finds the nearest point of some surfaces.
class SurfaceFinder {
 public:
  explicit SurfaceFinder(std::vector<PlacedSurface> surfaces);

  struct Found {
    std::size_t surface = 0;
    Probe probe{};
  };
  /// One that faces the other way counts as farther. Nothing if there is no triangle.
  std::optional<Found> nearest(const Vec3& point, const Vec3& normal) const;
  const PlacedSurface& surface(std::size_t index) const { return surfaces_[index]; }

 private:
  std::vector<PlacedSurface> surfaces_;
  /// A surface and one of its triangles, by the ids of the index.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> triangles_;
  Bounds bounds_;
  BoxIndex index_;
};

struct Canvas {
  struct Coating {
    std::size_t layer;
    const Layer::Subject* subject;
  };

  PlacedSurface place;
  /// Ascending.
  std::vector<std::uint32_t> triangles;
  /// In the order of their layers.
  std::vector<Coating> coatings;
  /// Of a simpler copy: the one surface of the original whose layers and surroundings these triangles take.
  std::shared_ptr<const SurfaceFinder> original;
  std::optional<Undercoat> undercoat;
};

/// In the order of their objects, and without undercoats.
std::vector<Canvas> find_canvases(const Scene& scene, std::span<const Layer> layers);

}  // namespace pfl::baking
