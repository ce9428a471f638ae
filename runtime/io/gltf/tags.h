// What PFL keeps in `extras.pfl`: classes, attributes, parts, groups, merged objects, the scale and the marks of its
// helper nodes. docs/files.md has the format.
#pragma once

#include <functional>
#include <span>

#include "runtime/io/gltf/file.h"

namespace pfl::gltf {

/// A record's key that starts with `$` is saved with one more, so that no record reads back as a link.
constexpr std::string_view link_key = "$node";
constexpr std::string_view root_link = "scene";
/// A file has the lowest version that can hold it, so that an older PFL refuses only what it would misread.
constexpr std::size_t first_tag_version = 1, merging_tag_version = 2, newest_tag_version = merging_tag_version;

/// `holder` is a node, a mesh, a scene or the `asset`.
const Json& tags_of(const Json& holder);
Json& edit_tags(Json& holder);
/// Leaves no empty `extras` behind.
void erase_tags(Json& holder, std::initializer_list<std::string_view> keys);

/// Throws if a newer PFL wrote the tags.
void check_tag_version(const Json& root);
bool may_hold_merged_meshes(const Json& root);
/// `follow` gives the object of a link, or `no_id` if it is not there.
Datum decode_attribute(const Json& value, const std::function<ObjectId(const Json& link)>& follow);
/// Applies `nodes`, each old node's new index or `no_id`, to the links in the attributes.
void renumber_links(Json& holder, std::span<const Index> nodes);

Helper helper_kind(const Json& node);
void mark_helper(Json& node, Helper kind);
inline bool is_merged_host(const Json& node) { return tags_of(node)["merged"] == true; }
inline bool is_group(const Json& node) { return tags_of(node).has("group"); }

}  // namespace pfl::gltf
