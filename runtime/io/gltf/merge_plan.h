// Which derived objects are saved in the mesh of an ancestor, their host, and not as nodes. Only the file is merged:
// loading makes them ordinary objects again. docs/files.md has the rules and the format.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "runtime/io/gltf/merge_kinds.h"
#include "runtime/io/scene_file.h"

namespace pfl::gltf {

/// One object of a merged mesh.
struct MergedPart {
  Index kind = 0;
  /// An earlier part, or `no_id` for the host.
  Index parent = no_id;
  /// In its parent's frame.
  Vec3 position{0};

  Mat4 transform(const Mat3& axes) const {
    return {Vec4(axes[0], 0), Vec4(axes[1], 0), Vec4(axes[2], 0), Vec4(position, 1)};
  }
};

class MergePlan {
 public:
  /// A mesh to write, which equal hosts share.
  struct Content {
    /// The first of those hosts.
    ObjectId example = no_id;
    ModelId own_shape = no_id;
    /// In the order of the tree.
    std::vector<MergedPart> parts;
    /// The first content that differs at most in attributes, and so has the same triangles.
    Index twin = 0;
  };

  struct Host {
    /// The objects of its parts.
    std::vector<ObjectId> members;
    /// `no_id` if the mesh that it was loaded with still holds.
    Index content = no_id;
  };

  /// Where a node belongs among the parts of the host that it hangs from in the file.
  struct Seat {
    ObjectId host = no_id;
    /// Its parent, or `no_id` for the host, and the next part in the order of the tree.
    Index in_part = no_id, before_part = 0;
    /// From its parent's frame to the host's.
    Mat4 frame{1};
  };

  MergePlan(const Scene& scene, Merging merging);

  bool is_merged(ObjectId id) const { return is_merged_[id]; }
  /// Both are null for other objects.
  const Host* host(ObjectId id) const;
  const Seat* seat(ObjectId id) const;
  /// Whether it was loaded with a merged mesh that no longer holds.
  bool is_rewritten(ObjectId id) const { return rewritten_.contains(id); }
  /// Whether it is a node of the file that hung from such a host, and so needs its parent and transform anew.
  bool is_unseated(ObjectId id) const { return unseated_.contains(id); }
  std::span<const Content> contents() const { return contents_; }
  const KindTable& kinds() const { return kinds_; }

 private:
  /// By id.
  struct Survey {
    std::vector<bool> is_candidate, has_changed_parts;
    /// The candidates below it, as far down as the next object that is none.
    std::vector<std::uint32_t> counts;
  };

  /// How many parts it was loaded with. Nothing unless it was loaded as a host.
  std::optional<std::size_t> loaded_part_count(ObjectId id) const;
  bool can_merge(ObjectId id);
  bool can_host(ObjectId id, std::size_t part_count);
  Survey survey();
  void plan();
  /// Gives whether a derived object without a node had to be left out.
  bool gather(ObjectId id, const Survey& found, Host& host);
  void add_content(ObjectId id, Host& host);
  void count_cost(const Content& content);
  void refuse_rare_materials();
  void rewrite(ObjectId host);

  const Scene& scene_;
  KindTable kinds_;
  bool is_off_, merges_new_ = false;
  /// Of one part.
  std::size_t most_triangles_ = 0;
  /// Those that have a link in an attribute, or that one links to. Links name nodes.
  std::vector<bool> is_linked_, is_merged_;
  /// By material. Empty while all may be merged.
  std::vector<bool> is_rare_;
  std::map<ObjectId, Host> hosts_;
  std::map<ObjectId, Seat> seats_;
  std::set<ObjectId> rewritten_, unseated_;
  std::vector<Content> contents_;
  std::unordered_map<std::string, Index> content_ids_, twin_ids_;
  /// Of the meshes to write. Primitives count where a mesh has more than is usual.
  std::size_t triangle_cost_ = 0, primitive_cost_ = 0;
};

}  // namespace pfl::gltf
