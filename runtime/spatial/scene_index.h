// The patches of a scene, kept up to date as it changes. Changed objects go into small new trees, which are merged as
// they grow (Bentley and Saxe), so a change costs logarithmic time. The tree of a mesh is never built twice.
#pragma once

#include <unordered_map>

#include "runtime/spatial/body.h"

namespace pfl {

/// Only what is drawn is searched. For one thread at a time.
class SceneIndex {
 public:
  using PatchVisitor = std::function<double(const Patch&)>;
  using PatchFilter = std::function<bool(const Patch&)>;

  /// Reads the scene's `take_changes`, so a scene has one index at a time.
  explicit SceneIndex(Scene& scene);
  SceneIndex(const SceneIndex&) = delete;
  SceneIndex& operator=(const SceneIndex&) = delete;
  ~SceneIndex();

  const Scene& scene() const { return scene_; }
  /// Call between a change to the scene and the next query.
  void update() { update_partly({}, {}); }
  /// For a query about few things: until the next `update`, it may lack the objects that `can_wait` and that belong to
  /// none of `needed`.
  void update_partly(const std::function<bool(ObjectId)>& can_wait, std::span<const ObjectId> needed);

  /// What is drawn of the object and all that belongs to it; failing that what is not drawn, as of a trigger; failing
  /// that its position. If `except` belongs to the object, it is left out.
  Body body_of(ObjectId id, ObjectId except = no_id) const;
  Body body_at(const Vec3& point) const;
  /// Whether the object, or anything that belongs to it, has triangles.
  bool has_triangles(ObjectId id) const;

  std::optional<PatchHit> cast(const Ray& ray, const PatchFilter& counts, FirstHit::Filter accepts = {}) const;
  /// Visits, in no fixed order, at least the patches within `reach` of the box. The visitor returns the reach from then
  /// on.
  void around(const Bounds& box, double reach, const PatchVisitor& visit) const;

 private:
  using Patches = std::vector<std::shared_ptr<Patch>>;
  struct Level {
    Patches patches;
    std::unique_ptr<BoxTree> tree;
  };

  void renew(ObjectId id);
  Patches patches_of(ObjectId id);
  std::shared_ptr<Patch> point_patch(const Vec3& point, ObjectId id) const;
  void merge_levels();

  Scene& scene_;
  SearchedMesh point_mesh_;
  std::unordered_map<const Geometry*, SearchedMesh> meshes_;
  std::unordered_map<MaterialId, bool> is_glass_;
  std::vector<Patches> by_object_;
  /// The update in which each object was last renewed.
  std::vector<std::uint64_t> renewed_in_;
  std::uint64_t update_count_ = 0;
  std::vector<ObjectId> waiting_;
  /// The largest first.
  std::vector<Level> levels_;
  /// In no tree yet.
  Patches recent_;
  std::size_t patch_count_ = 0, stale_count_ = 0;
};

}  // namespace pfl
