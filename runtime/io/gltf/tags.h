// What PFL keeps in `extras.pfl`: classes, attributes and the marks of its helper nodes. docs/files.md has the format.
#pragma once

#include <span>

#include "runtime/io/gltf/file.h"

namespace pfl::gltf {

/// Throws if a newer PFL wrote the tags.
void check_tag_version(const Json& root);
void read_classes(const Json& root, Scene& scene);
/// Writes the version, and the ancestry of the classes that objects have.
void write_classes(Json& root, const Scene& scene);

/// `holder` is a node or a scene. `objects` gives each node's object, or `no_id`.
void read_tags(const Json& holder, Scene& scene, ObjectId id, std::span<const ObjectId> objects);
/// `nodes` gives each object's node, or `no_id`. Returns whether there was anything to write.
bool write_tags(Json& holder, const Scene& scene, ObjectId id, std::span<const Index> nodes);
/// Applies `nodes`, each old node's new index or `no_id`, to the links in the attributes.
void renumber_links(Json& holder, std::span<const Index> nodes);

Helper helper_kind(const Json& node);
void mark_helper(Json& node, Helper kind);

}  // namespace pfl::gltf
