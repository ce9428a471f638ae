// Writing what a MergePlan has decided: the merged meshes with their lists of parts, and the tags of the nodes.
#pragma once

#include "runtime/io/gltf/merge_plan.h"
#include "runtime/io/gltf/mesh_writer.h"
#include "runtime/io/gltf/removal.h"
#include "runtime/io/gltf/tag_writer.h"

namespace pfl::gltf {

class MergeWriter {
 public:
  MergeWriter(const Scene& scene, const MergePlan& plan, Draft& draft, MeshWriter& meshes, TagWriter& tags)
      : scene_(scene),
        plan_(plan),
        draft_(draft),
        meshes_(meshes),
        tags_(tags),
        written_(plan.contents().size(), no_id) {}

  /// Gives the node of a host its mesh. For any other object it gives false, and leaves the mesh to the caller.
  bool write_mesh(Json& node, ObjectId id);
  /// Says where among its host's parts the node belongs, if it hangs from one.
  void write_seat(Json& node, ObjectId id) const;
  /// Call last. Drops the lists that no node uses any more, and gives whether any are left.
  /// `objects` and `fates` are by node.
  bool finish(const File& file, std::span<const ObjectId> objects, std::span<const Fate> fates);

 private:
  Index write_content(const MergePlan::Content& content);
  Json kind_entry(const KindTable::Kind& kind);

  const Scene& scene_;
  const MergePlan& plan_;
  Draft& draft_;
  MeshWriter& meshes_;
  TagWriter& tags_;
  /// The mesh of each content.
  std::vector<Index> written_;
};

}  // namespace pfl::gltf
