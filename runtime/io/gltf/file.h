// A glTF file in memory, read whole and checked, so that code which uses it can trust its indices and ranges.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/io/json_tree.h"
#include "runtime/io/linked_files.h"
#include "runtime/scene/details.h"
#include "runtime/scene/scene.h"

namespace pfl::gltf {

using Index = std::uint32_t;

constexpr std::string_view lights_extension = "KHR_lights_punctual";
constexpr std::string_view instancing_extension = "EXT_mesh_gpu_instancing";
constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";

/// Nodes that PFL adds for viewers, and hides from scripts.
enum class Helper : std::uint8_t {
  None,
  /// Holds a part of the transform of its only child, or a motion of it.
  Frame,
  /// The top of joints that a skin needs, and that are no objects.
  Rig,
};

/// A file may have millions of nodes, so they are not in its JSON tree.
struct Node {
  /// Its JSON as written.
  std::string_view text;
  std::string_view name;
  /// In the file's units.
  Mat4 transform{1};
  std::vector<Index> children;
  Index parent = no_id, mesh = no_id;
  Helper helper = Helper::None;
  bool is_animated = false, has_matrix = false;
  /// All members but the name, transform, mesh and children, if there are any. Equal ones may be shared.
  std::shared_ptr<const Json> other_members;

  const Json& others() const;
  Index skin() const;
};

struct Image {
  std::string_view bytes;
  /// The name of its file without the folder, if it has one.
  std::string file_name;
};

struct File final : DetailedDocument {
  std::string name;
  /// The scene file, then those it names.
  std::vector<Path> paths;
  /// As it was read. The scene may have been rescaled since.
  double metres_per_unit = 1;
  Budget* budget = nullptr;

  /// Without `nodes`.
  Json json;
  std::vector<Node> nodes;
  /// Those with `other_members`. It saves a walk over the nodes.
  std::vector<Index> nodes_with_others;
  /// Those of the scene whose nodes are the objects.
  std::vector<Index> roots;
  /// Its index, or `no_id` if the file has no scene.
  Index scene = no_id;
  /// The fallback of a compressed view may have no bytes.
  std::vector<std::optional<std::string_view>> buffers;
  std::vector<Image> images;
  /// In metres, and without their origins, which would keep the file alive for ever.
  std::vector<Material> materials;
  std::vector<Camera> cameras;
  std::vector<Light> lights;

  /// What the views above point into.
  std::vector<SharedBytes> storage;
  mutable std::mutex unpacked_mutex;
  /// Compressed buffer views that have been asked for.
  mutable std::map<std::size_t, std::string> unpacked;

  const Json& entry(std::string_view array, std::size_t index) const { return json[array].items()[index]; }
  std::string_view keep(std::string bytes);

  MaterialDetails material_details(Index material) const override;
  std::optional<double> orthographic_height(Index camera) const override;
};

inline const File& file_of(const Origin& origin) { return static_cast<const File&>(*origin.document); }

/// The node itself if it has no frames.
inline Index outermost_frame(const File& file, Index node) {
  while (file.nodes[node].parent != no_id && file.nodes[file.nodes[node].parent].helper == Helper::Frame)
    node = file.nodes[node].parent;
  return node;
}

/// The transform of a node together with those of its frames, up to `top`. `transform_of` gives each node's own.
template <typename TransformOf>
Mat4 folded_transform(const File& file, Index node, Index top, const TransformOf& transform_of) {
  Mat4 transform = transform_of(node);
  while (node != top) transform = transform_of(node = file.nodes[node].parent) * transform;
  return transform;
}

inline Mat4 folded_transform(const File& file, Index node, Index top) {
  return folded_transform(file, node, top, [&](Index index) { return file.nodes[index].transform; });
}

/// The outermost of the node and its frames that an animation moves, or `no_id`.
inline Index outermost_animated(const File& file, Index node) {
  Index found = no_id;
  for (const Index top = outermost_frame(file, node);; node = file.nodes[node].parent) {
    if (file.nodes[node].is_animated) found = node;
    if (node == top) return found;
  }
}

/// A member that is known to be a valid index if it is there, or `no_id`.
inline Index index_in(const Json& holder, std::string_view key) { return static_cast<Index>(holder.size(key, no_id)); }

/// Reads a .glb or .gltf from its bytes, and the files that it names.
std::shared_ptr<const File> read_file(std::string bytes, LinkedFiles& links, double metres_per_unit);

}  // namespace pfl::gltf
