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
  /// The triangles of a content, as written.
  struct Joined {
    /// A first triangle and a count for each surface of the host (0) or a part (from 1).
    void append_ranges(std::size_t owner, Json::Array& numbers) const;

    /// They give way to their primitives when the content is first written.
    std::vector<MeshWriter::PackedSurface> surfaces;
    Json primitives;
    std::string hash;
    std::vector<std::pair<std::size_t, std::size_t>> ranges;
    /// By owner, where its ranges start, and then their count.
    std::vector<std::size_t> starts;
  };

  /// What a content's mesh says of its parts.
  struct Listing {
    Json::Verbatim rows;
    /// For each entry of `kinds`, the arguments of `kind_entry`.
    std::vector<std::pair<Index, Index>> kinds;
  };

  Joined join(const MergePlan::Content& content) const;
  Listing list(const MergePlan::Content& content) const;
  /// Joins and lists that content and a few that follow it, on all threads.
  void prepare_from(Index first);
  Index write_content(Index id);
  /// `like` is an earlier kind of the list that differs only in attributes, or `no_id`.
  Json kind_entry(Index id, Index like);

  const Scene& scene_;
  const MergePlan& plan_;
  Draft& draft_;
  MeshWriter& meshes_;
  TagWriter& tags_;
  /// The mesh of each content.
  std::vector<Index> written_;
  /// By the content's twin.
  std::map<Index, Joined> joined_;
  /// By content, until it is written.
  std::map<Index, Listing> listings_;
};

}  // namespace pfl::gltf
