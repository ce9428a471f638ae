// The mesh entries of a scene's models. A model of the file itself keeps its accessors, but for the primitives
// that were divided; any other is written from its decoded geometry, once however many objects show it.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "runtime/io/gltf/dresser.h"
#include "runtime/io/gltf/primitive.h"
#include "runtime/io/gltf/subset_writer.h"

namespace pfl::gltf {

class MeshWriter {
 public:
  struct PackedSurface {
    PackedPrimitive primitive;
    std::optional<PackedAccessor> tangents;
    MaterialId material;
  };

  MeshWriter(const Scene& scene, Draft& draft, EntryWriter& entries)
      : scene_(scene), draft_(draft), dresser_(scene, draft, entries), subsets_(scene, draft) {}

  /// The mesh that shows the object's model, or `no_id` if there is nothing to show.
  Index mesh_of(const Object& object);
  /// The same for a model that need not be the scene's. `node` is the one that shows it, or `no_id`.
  Index mesh_of(const Model& model, Index node);
  /// For a surface that is shared with nothing. Safe on several threads.
  PackedSurface pack(const Surface& surface) const;
  /// Of one mesh.
  Json primitives_of(std::vector<PackedSurface> surfaces);
  /// Whether the object shows the mesh of its own node, but for materials, so that its skin and weights still apply.
  bool keeps_shape(const Object& object) const;
  /// The content of EXT_mesh_gpu_instancing.
  Json instances(std::span<const Mat4> placements);

 private:
  enum class Storage : std::uint8_t {
    /// The surfaces are the primitives of a mesh of the file.
    Shared,
    /// They are such primitives, or subsets of them.
    Divided,
    Written,
  };

  struct MeshKey {
    std::string name;
    const Document* document;
    Index origin;
    Storage storage;
    std::vector<std::pair<const Geometry*, MaterialId>> surfaces;

    auto operator<=>(const MeshKey&) const = default;
  };

  /// The primitive of the scene's own file that the geometry is, or is a subset of. Else null.
  const FileGeometry* source_of(const Geometry& geometry) const;
  Storage storage_of(const Model& model, Index node) const;
  bool is_divided(const Model& model, Index node) const;
  bool can_share_accessors(const Model& model, Index node) const;
  Index patched_mesh(const Model& model);
  Index divided_mesh(const Model& model);
  Index written_mesh(const Model& model);
  /// Of a subset of one of the file's primitives, which bends as that does.
  const Json& subset_primitive(const Geometry& geometry);
  /// In the pose that the geometry has.
  Json written_primitive(const Geometry& geometry, MaterialId material);
  Index add_mesh(Json entry, const Model& model);

  const Scene& scene_;
  Draft& draft_;
  Dresser dresser_;
  SubsetWriter subsets_;
  std::map<MeshKey, Index> meshes_;
  /// Saves making a key for each object.
  std::map<std::pair<ModelId, Storage>, Index> meshes_by_id_;
  std::map<const Geometry*, Json> subset_primitives_;
  /// Also by the tile that their UVs count in.
  std::map<std::tuple<const Geometry*, double, double>, Json> primitives_;
};

}  // namespace pfl::gltf
