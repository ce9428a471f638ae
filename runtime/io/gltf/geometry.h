// A file's primitives as meshes for scripts: in metres, in the frame of their node, and posed as a viewer shows them.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "runtime/io/gltf/file.h"

namespace pfl::gltf {

/// How one node bends its mesh.
struct Pose {
  Index node = no_id;
  /// For each joint of its skin: from the mesh as stored to the node's frame.
  std::vector<Mat4> joints;
  /// Of its morph targets, if an animation sets them.
  std::vector<double> weights;
};

class FileGeometry final : public LayeredGeometry {
 public:
  /// Without a pose, the mesh is as any plain node shows it.
  FileGeometry(std::shared_ptr<const File> file, Index mesh, Index primitive, std::shared_ptr<const Pose> pose);

  const Mesh& mesh() const override;
  const std::vector<glm::vec2>& further_uvs(std::size_t set) const override;
  bool can_bend() const override { return pose_ || primitive().has("targets"); }
  std::shared_ptr<const Geometry> rescaled(double factor) const override;
  std::shared_ptr<const Geometry> in_pose(std::shared_ptr<const Pose> pose) const;
  const File& file() const { return *file_; }
  const Json& primitive() const;
  /// The node whose skin or weights shape it, or `no_id`.
  Index posed_by() const { return pose_ ? pose_->node : no_id; }

 private:
  Mesh decode() const;

  std::shared_ptr<const File> file_;
  Index mesh_index_, primitive_index_;
  std::shared_ptr<const Pose> pose_;
  double metres_per_unit_ = file_->metres_per_unit;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<const Mesh> mesh_;
  mutable std::map<std::size_t, std::vector<glm::vec2>> further_uvs_;
};

/// By node, in the file's units. `posed` has the transforms that take the place of the nodes' own.
std::vector<Mat4> node_worlds(const File& file, const std::map<Index, Mat4>& posed = {});
/// `worlds` is needed only if the node has a skin.
Pose pose_of(const File& file, Index node, std::span<const Mat4> worlds);
/// The copies of GPU instancing, in metres. Empty if the node has none.
std::vector<Mat4> placements_of(const File& file, const Node& node);

}  // namespace pfl::gltf
