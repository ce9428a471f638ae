// Telling which derived objects are alike, so that a merged mesh describes each kind once and equal meshes are shared.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/io/gltf/file.h"

namespace pfl::gltf {

/// To nine digits of each column's largest number. Equal facades that stand in different places differ by less.
Mat4 without_noise(Mat4 transform);

class KindTable {
 public:
  /// Objects that differ only in their position and their children.
  struct Kind {
    ObjectId example = no_id;
    ModelId shape = no_id;
    Mat3 axes{1}, merged_axes{1};
    /// The kind that differs at most by having no attributes.
    Index plain = 0;
  };

  explicit KindTable(const Scene& scene) : scene_(scene), models_(scene.model_count()) {}

  /// Nothing if merging would lose some of the model: points, lines, overlays or further texture coordinates.
  std::optional<std::size_t> triangle_count(ModelId model);
  /// The first model that was asked for with the same meshes and materials. `no_id` stands for itself.
  ModelId shape_of(ModelId model);
  /// `axes` are the object's in its parent's frame, and `merged_axes` in that of the mesh. A kind has one of each, so
  /// that loading can give all its objects the triangles of the first without magnifying their rounding.
  Index kind_of(ObjectId id, const Mat3& axes, const Mat3& merged_axes);
  const Kind& operator[](Index kind) const { return kinds_[kind]; }

 private:
  struct ModelFacts {
    bool is_counted = false;
    std::optional<std::size_t> triangles;
    ModelId shape = no_id;
    /// The plain kind of the last object that showed it.
    Index last_kind = no_id;
  };

  const Scene& scene_;
  std::vector<ModelFacts> models_;
  std::vector<Kind> kinds_;
  /// Both are by the bytes of all that must be equal.
  std::unordered_map<std::string, ModelId> shapes_;
  std::unordered_map<std::string, Index> kind_ids_;
  std::string key_;
  Index last_bare_kind_ = no_id;
};

}  // namespace pfl::gltf
