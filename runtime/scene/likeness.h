// The shape and the look of an object, in terms that outlast saving, loading, and other ways of storing its triangles.
#pragma once

#include <map>
#include <set>

#include "runtime/scene/scene.h"

namespace pfl {

struct Likeness {
  std::size_t triangles = 0;
  Bounds bounds;
  /// Sums over the corners of the triangles, in the object's frame: of the positions, and of their outer products.
  Vec3 first_moment{0};
  Mat3 second_moment{0};
  /// Sums over the triangles, which tell where they face: of their normals times their areas, of those times their
  /// first corners, and of the areas.
  Vec3 facing{0};
  double volume = 0, area = 0;
  /// Over the corners: the UVs, and those times the positions.
  glm::dmat2x4 uv_moment{0};
  /// Hashes of its materials, and of those of the paint that lies on it.
  std::set<std::uint64_t> materials;
  /// Over the corners. It counts what they lack to be white, which is what a mesh without colours is.
  Vec4 tint{0};
};

/// A merged mesh is rounded far from the object's own origin, so its place in the world counts too.
bool is_same_shape(const Likeness& a, const Likeness& b, const Mat4& world);
/// What has lost or gained triangles looks the same if it has no new material.
bool is_same_look(const Likeness& before, const Likeness& after, const Mat4& world);

class Likenesses {
 public:
  Likenesses(const Scene& scene, bool includes_parts) : scene_(scene), includes_parts_(includes_parts) {}

  const Likeness& of(ObjectId id);

 private:
  void add(ObjectId id, const Mat4& frame, Likeness& likeness);
  std::uint64_t hash_of(MaterialId id);

  const Scene& scene_;
  bool includes_parts_;
  /// By model, and by object too for one that shows more than just its model.
  std::map<std::pair<ModelId, ObjectId>, Likeness> known_;
  std::map<MaterialId, std::uint64_t> material_hashes_;
  std::map<const char*, std::uint64_t> image_hashes_;
};

}  // namespace pfl
