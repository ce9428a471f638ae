// Puts materials on primitives: the one that shows, those of the variants, and the sets of UVs that they read.
#pragma once

#include <map>
#include <string>

#include "runtime/io/gltf/entry_writer.h"

namespace pfl::gltf {

constexpr std::string_view variants_extension = "KHR_materials_variants";

std::string uv_name(std::size_t set);

class Dresser {
 public:
  Dresser(const Scene& scene, Draft& draft, EntryWriter& entries) : scene_(scene), draft_(draft), entries_(entries) {}

  /// For a new primitive. Its geometry may be null, unless it has been refinished.
  /// `is_tiled` says that its UVs have been divided by the material's `tile`.
  void dress(Json& primitive, MaterialId id, const Geometry* geometry, bool is_tiled);
  /// For a copy of one of the file's primitives, whose variants stay.
  void redress(Json& primitive, const Surface& surface);
  /// Call with the primitives of a mesh that has new maps. If some have variants, the others get one that changes
  /// nothing: Blender 3.4 judges all by the last, and then fails or loses the variants.
  void even_out_variants(Json& primitives);

 private:
  void put_on(Json& primitive, MaterialId id, const Geometry* geometry, Wearer wearer);
  void update_file_variants(Json& primitive, Index before, Index now, const Wearer& wearer);
  void add_variant(Json& primitive, const std::string& name, Index material);
  Index variant_named(const std::string& name);
  /// Gives the primitive the sets that its materials read.
  void supply_uvs(Json& primitive, const Geometry* geometry, const Wearer& wearer);
  Index blank_uvs(const Json& primitive);

  const Scene& scene_;
  Draft& draft_;
  EntryWriter& entries_;
  /// Accessors of zeros, by length.
  std::map<std::size_t, Index> blank_uvs_;
};

}  // namespace pfl::gltf
