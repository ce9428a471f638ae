// The triangles that are drawn, and the few questions that a survey asks of them.
#pragma once

#include "runtime/geometry/proximity.h"
#include "runtime/geometry/ray_index.h"
#include "runtime/scene/scene.h"
#include "runtime/surface/survey/lattice.h"

namespace pfl::surveying {

/// Nothing farther from the origin is surveyed, so that the nodes of the finest lattice can be counted in ints.
constexpr double farthest = 1e7;

inline bool is_in_range(const Vec3& p) {
  return std::abs(p.x) < farthest && std::abs(p.y) < farthest && std::abs(p.z) < farthest;
}

/// A surface of an object's model, at one of its placements.
struct Piece {
  ObjectId object;
  std::uint32_t surface;
  PlacedMesh placed;
  Bounds box;
  bool is_mirrored, is_double_sided;
  /// A cloud, or a dome that stands for the sky. Rays pass through it.
  bool is_air = false;
};

/// In the order of their objects and surfaces.
std::vector<Piece> drawn_pieces(const Scene& scene);

/// A triangle in world space.
struct Facet {
  std::uint32_t piece = 0, triangle = 0;
  Corners corners{};
  /// Of length 1, or 0 if it has no area.
  Vec3 normal{0};
};

/// A probe, on the side of its triangle that is surveyed.
struct Spot {
  const Facet* facet;
  Vec3 position;
  /// The facet's, or its opposite.
  Vec3 normal;
  /// On the same side, by the mesh's own normals.
  Vec3 smooth_normal;
  /// Of the second and third corners.
  Vec2 weights;

  /// For what is cached about one triangle of one surface.
  Key key(const glm::ivec3& cell) const { return {cell, static_cast<int>(facet->triangle)}; }
};

class World {
 public:
  World(std::vector<Piece> pieces, Budget& budget);

  const std::vector<Piece>& pieces() const { return pieces_; }
  const RayIndex& index() const { return index_; }
  Facet facet(std::uint32_t piece, std::uint32_t triangle) const;
  Facet facet(const RayHit& hit) const { return facet(hit.placement, hit.triangle); }
  Vec3 point(const RayHit& hit) const { return point_at(facet(hit).corners, hit.weights); }
  /// The mesh's own at each corner, on the facet's side.
  Corners corner_normals(const Facet& facet) const;

  bool is_clear(const Vec3& from, const Vec3& direction, double length) const;
  bool is_clear(const Vec3& from, const Vec3& to) const;
  /// At most `reach`.
  double distance(const Vec3& point, double reach) const;
  /// In no fixed order.
  void around(const Vec3& point, double reach, const std::function<void(const RayHit&)>& visit) const;

 private:
  std::vector<Piece> pieces_;
  RayIndex index_;
};

/// The distance to a world's triangles, up to a reach, interpolated between the nodes of lattices.
class DistanceField {
 public:
  /// The world must outlive it.
  explicit DistanceField(const World& world) : world_(world) {}

  /// For one thread. Readers of one field whose lattices have the same level must be alike.
  class Reader {
   public:
    Reader(const DistanceField& field, const Lattice& lattice, double reach, std::size_t probe_count)
        : field_(field), lattice_(lattice), reach_(reach), cells_(probe_count), nodes_(probe_count) {}
    double at(const Vec3& point);

   private:
    const DistanceField& field_;
    Lattice lattice_;
    double reach_;
    Recent<std::array<float, 8>> cells_;
    /// Neighbouring cells share theirs, and the memo takes a lock.
    Recent<float> nodes_;
  };

 private:
  const World& world_;
  Memo<float, 8192> nodes_;
};

}  // namespace pfl::surveying
