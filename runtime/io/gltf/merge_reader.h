// Reading the list of a merged mesh, and making its parts objects again.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/io/gltf/merge_plan.h"

namespace pfl::gltf {

/// Checked, and in metres.
struct MergedMesh {
  struct Kind {
    std::string_view name;
    ClassId class_id = object_class;
    Attributes attributes;
    Mat3 axes{1};
    ModelId model = no_id;
  };

  /// From each part's frame to the host's.
  std::vector<Mat4> frames() const;
  /// Adds the next parts below `host`, until there are `count` of their `objects`.
  void add_parts(Scene& scene, ObjectId host, std::size_t count, std::vector<ObjectId>& objects) const;

  /// What the host shows itself.
  ModelId own = no_id;
  std::vector<Kind> kinds;
  std::vector<MergedPart> parts;
};

class MergeReader {
 public:
  MergeReader(const File& file, Scene& scene) : file_(file), scene_(scene) {}

  /// `whole` is the model of that mesh. Null if the list is gone or another tool has changed the mesh. A malformed list
  /// is an Error. Each mesh is read once.
  const MergedMesh* read(Index mesh, ModelId whole);

 private:
  const File& file_;
  Scene& scene_;
  std::map<Index, std::optional<MergedMesh>> meshes_;
};

}  // namespace pfl::gltf
