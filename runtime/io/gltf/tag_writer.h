// Saving classes, attributes, parts and groups in `extras.pfl`.
#pragma once

#include <map>
#include <set>
#include <span>

#include "runtime/io/gltf/file.h"
#include "runtime/io/gltf/touched.h"
#include "runtime/scene/assembly.h"

namespace pfl::gltf {

class TagWriter {
 public:
  /// `nodes` gives each object's node, or `no_id`.
  TagWriter(const Scene& scene, const File& file, const Touched& touched, std::span<const Index> nodes);

  /// `holder` is the object's node, or the scene for the root. Returns whether there was anything to write.
  bool write(Json& holder, ObjectId id);
  /// Lists the embedded parts of a host whose node shows the assembly.
  void write_parts(Json& node, ObjectId host, const Assembly& assembly);
  void write_class(Json& tags, ObjectId id);
  void write_attributes(Json& tags, ObjectId id) const;
  /// Call last. If anything was written, or there are helper nodes, adds the version, the ancestry of the classes and
  /// the scale.
  void write_asset(Json& root, bool has_helpers, bool has_merged_meshes) const;

 private:
  bool saves_class(ObjectId id) const;
  /// Null unless the group is saved.
  Json key_of(ObjectId group) const;
  void write_object(Json& tags, ObjectId id);
  Json link_to(ObjectId id) const;
  Json encode(const Datum& datum, int depth) const;

  const Scene& scene_;
  const File& file_;
  const Touched& touched_;
  std::span<const Index> nodes_;
  /// By id: the place of an embedded part in its host's list, or `no_id`. Empty if there are no parts.
  std::vector<Index> places_;
  std::map<const Assembly*, std::string> hashes_;
  std::set<ClassId> classes_;
  bool has_written_ = false, has_derived_ = false;
};

/// For a node whose mesh is no longer the one that its list was made for.
void erase_parts(Json& node);

}  // namespace pfl::gltf
