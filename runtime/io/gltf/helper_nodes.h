// The nodes that are added to a file only so that a viewer shows what the scene holds.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/io/gltf/draft.h"
#include "runtime/io/gltf/trs.h"

namespace pfl::gltf {

/// One transform, or two if it shears, the innermost first.
std::vector<Trs> split_transform(const Mat4& transform);

class HelperNodes {
 public:
  struct Rig {
    /// To become a child of the skinned node.
    Index top;
    Index skin;
  };

  /// They come after all other nodes, from the index `first`.
  explicit HelperNodes(Index first) : first_(first) {}

  std::span<const Json> nodes() const { return nodes_; }

  /// Returns the frame, which is to take the place of `child`.
  Index add_frame(const Trs& transform, Index child);

  /// The same for a frame that is at rest until an animation moves it.
  Index add_moving_frame(Index child);

  /// Viewers put a skinned mesh where its joints are. If the object moves without them, this gives it a copy of
  /// the joints, with their animation, to carry along. The old joints, and other meshes on them, stay where they are.
  /// `objects` gives each node's object, and `worlds` is `node_worlds(file)`.
  std::optional<Rig> add_rig_if_needed(Draft& draft, const Scene& scene, const File& file, Index skinned,
                                       std::span<const ObjectId> objects, std::span<const Mat4> worlds);

 private:
  Index next() const { return first_ + static_cast<Index>(nodes_.size()); }
  Index add(const Trs& transform, Json::Array children, Helper kind);

  Index first_;
  std::vector<Json> nodes_;
};

}  // namespace pfl::gltf
