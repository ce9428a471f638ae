// Writing some triangles of one of the file's primitives, with every attribute of their vertices in its own type.
#pragma once

#include <map>

#include "runtime/io/gltf/accessors.h"
#include "runtime/io/gltf/draft.h"
#include "runtime/io/gltf/geometry.h"
#include "runtime/scene/subset.h"

namespace pfl::gltf {

class SubsetWriter {
 public:
  SubsetWriter(const Scene& scene, Draft& draft) : scene_(scene), draft_(draft) {}

  /// A primitive with only attributes, indices and morph targets. `geometry` is a subset of `source`, and is not empty.
  /// A refinished one gets tangents for its new UVs.
  Json write(const Geometry& geometry, const FileGeometry& source);

 private:
  using Attributes = std::vector<std::pair<std::string, Values>>;

  /// Decoded once, however many subsets there are.
  const Attributes& attributes_of(const FileGeometry& source);
  /// The subset as it is stored: in the file's units, and not bent by a skin or morph targets.
  Mesh stored_mesh(const Geometry& geometry, const FileGeometry& source, std::span<const Index> vertices);
  /// Gives `no_id` for an attribute that is left out.
  Index write_attribute(const std::string& name, Values values, const Subset& subset, const Mesh& stored,
                        const FileGeometry& source);
  /// Unless `is_as_before`, those of the attributes that a finish replaces are left out.
  Json write_targets(const FileGeometry& source, std::span<const Index> vertices, bool is_as_before);
  /// `model` is an accessor with the type to store them in.
  Index add_like(const Values& values, const Json& model, bool has_bounds);

  const Scene& scene_;
  Draft& draft_;
  std::map<const Json*, Attributes> attributes_;
};

/// The entry of `source`, with its material, variants and extras, but with the vertices and triangles of `written`.
Json with_data_of(Json source, const Json& written);

}  // namespace pfl::gltf
