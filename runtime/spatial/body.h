// The triangles of objects where they stand in the world, as the spatial queries see them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/geometry/box_tree.h"
#include "runtime/geometry/proximity.h"
#include "runtime/scene/scene.h"

namespace pfl {

constexpr double unlimited = std::numeric_limits<double>::infinity();
constexpr Vec3 upwards(0, 1, 0);
/// Surfaces this close are in one place. Files hold floats, which seldom agree better.
constexpr double hair = 1e-5;

/// As seen from above.
inline Vec3 level_part(const Vec3& v) { return {v.x, 0, v.z}; }

/// A distance beyond which rounding cannot hide one of `distance`. Searches prune by it, so that what they find does
/// not depend on the order in which they look.
inline double with_slack(double distance) { return distance * (1 + 1e-9) + 1e-7; }

/// A mesh, and its tree once a query has come near it.
class SearchedMesh {
 public:
  SearchedMesh(std::shared_ptr<const Geometry> geometry, Budget& budget);

  const Mesh& mesh() const { return *mesh_; }
  const Bounds& bounds() const { return bounds_; }
  /// Null if there are too few triangles to need one.
  const BoxTree* tree() const;
  void poll() const { budget_->poll(); }

 private:
  std::shared_ptr<const Geometry> geometry_;
  const Mesh* mesh_;
  Bounds bounds_;
  Budget* budget_;
  mutable std::unique_ptr<BoxTree> tree_;
};

/// One surface of an object, at one of its placements.
struct Patch {
  const SearchedMesh* source = nullptr;
  Mat4 transform{1};
  /// May be larger than the triangles.
  Bounds box;
  ObjectId object = no_id;
  /// Among the patches of its object.
  std::uint32_t order = 0;
  bool is_glass = false;
  /// One triangle without size, which stands for an object without a mesh.
  bool is_point = false;
  /// The object has changed since.
  bool is_stale = false;

  std::uint32_t triangle_count() const { return static_cast<std::uint32_t>(source->mesh().triangles.size()); }
  Corners corners(std::uint32_t triangle) const { return placed_corners(source->mesh(), transform, triangle); }
  /// Outwards and of length 1, or 0 if the triangle has no area.
  Vec3 normal(const Corners& corners) const;

  /// These visit triangles, as a BoxTree visits boxes.
  void along(const Ray& ray, BoxVisitor visitor) const;
  void around(const Vec3& point, double radius, BoxVisitor visitor) const;
};

struct PatchHit {
  const Patch* patch = nullptr;
  std::uint32_t triangle = 0;
  double distance = 0;

  Vec3 normal() const { return patch->normal(patch->corners(triangle)); }
  /// Whether a ray in that direction has come to the back of the face.
  bool is_back(const Vec3& direction) const { return glm::dot(normal(), direction) > 0; }
  /// Nearer, or as near and first in the scene.
  bool precedes(const PatchHit& other) const;
};

/// Keeps the first hit of a ray, of the patches that it is shown.
class FirstHit {
 public:
  using Filter = std::function<bool(const PatchHit&)>;

  explicit FirstHit(const Ray& ray, Filter accepts = {});

  /// Returns how far the ray must still be followed.
  double meet(const Patch& patch);
  const std::optional<PatchHit>& hit() const { return hit_; }

 private:
  Ray ray_;
  WatertightLine line_;
  Filter accepts_;
  std::optional<PatchHit> hit_;
};

struct SurfacePoint {
  Vec3 point, normal;
};

/// An object with all that belongs to it, or a point. It lasts until the scene changes.
struct Body {
  /// `no_id` for a point.
  ObjectId object = no_id;
  /// Never empty.
  std::vector<std::shared_ptr<const Patch>> patches;
  /// May be larger than the triangles.
  Bounds box;

  bool is_point() const { return patches[0]->is_point; }
  Bounds tight_bounds() const;
  std::optional<PatchHit> cast(const Ray& ray, FirstHit::Filter accepts = {}) const;
  /// Visits the triangles that are finite.
  void for_each_triangle(const std::function<void(const Patch&, const Corners&)>& visit) const;
  /// Spread evenly, and without random numbers. `weight` scales the area of a triangle, given its normal.
  /// None if no area is left.
  std::vector<SurfacePoint> samples(int count, const std::function<double(const Vec3&)>& weight = {}) const;
};

/// Whether `top` is the object, or has it below itself or among its members.
bool belongs_to(const Scene& scene, ObjectId id, ObjectId top);

/// The first of the object, its groups, its parent, that one's groups and so on that passes the test, or `no_id`.
template <typename Test>
ObjectId find_holder(const Scene& scene, ObjectId id, const Test& test) {
  for (; id != no_id; id = scene[id].parent)
    for (ObjectId holder = id; holder != no_id; holder = scene[holder].group)
      if (test(holder)) return holder;
  return no_id;
}

/// The object, or else the nearest that it belongs to, that has a class. `no_id` if there is none.
inline ObjectId classed_holder(const Scene& scene, ObjectId id) {
  return find_holder(scene, id, [&](ObjectId holder) { return scene[holder].class_id != object_class; });
}

}  // namespace pfl
