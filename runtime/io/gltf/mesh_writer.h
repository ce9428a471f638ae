// The mesh entries of a scene's models. A model of the file itself keeps its accessors; any other is written from its
// decoded geometry, once however many objects show it.
#pragma once

#include <map>
#include <vector>

#include "runtime/io/gltf/entry_writer.h"
#include "runtime/io/gltf/primitive.h"

namespace pfl::gltf {

/// The accessors of a mesh that has positions, with lengths divided by `metres_per_unit`. Points and lines take their
/// order from `indices`. A mesh with neither triangles nor `indices` becomes points.
Json write_primitive(Draft& draft, const Mesh& mesh, double metres_per_unit, Mode mode = Mode::Triangles,
                     std::span<const Index> indices = {});

class MeshWriter {
 public:
  MeshWriter(const Scene& scene, Draft& draft, EntryWriter& entries)
      : scene_(scene), draft_(draft), entries_(entries) {}

  /// The mesh that shows the object's model, or `no_id` if there is nothing to show.
  Index mesh_of(const Object& object);
  /// Whether that is the mesh of the object's own node, but for materials, so that its skin and weights still apply.
  bool keeps_shape(const Object& object) const;
  /// The content of EXT_mesh_gpu_instancing.
  Json instances(std::span<const Mat4> placements);

 private:
  bool can_share_accessors(const Object& object) const;
  Index patched_mesh(const Model& model);
  Index written_mesh(const Model& model);
  const Json& written_primitive(const Geometry& geometry);
  /// Also gives the primitive the sets of texture coordinates that the material reads.
  void set_material(Json& primitive, Index material);

  const Scene& scene_;
  Draft& draft_;
  EntryWriter& entries_;
  std::map<std::pair<ModelId, bool>, Index> meshes_;
  std::map<const Geometry*, Json> primitives_;
  /// Accessors of zeros, by length.
  std::map<std::size_t, Index> blank_uvs_;
};

}  // namespace pfl::gltf
