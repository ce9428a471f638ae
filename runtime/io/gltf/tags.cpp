#include "runtime/io/gltf/tags.h"

#include <algorithm>

#include "runtime/io/context.h"

namespace pfl::gltf {
namespace {

void relink(Json& value, std::span<const Index> nodes) {
  if (const auto node = value[link_key].as_size()) {
    if (*node < nodes.size() && nodes[*node] != no_id) {
      value.set(link_key, nodes[*node]);
    } else {
      value = Json();
    }
    return;
  }
  for (Json& item : value.items()) relink(item, nodes);
  for (Json::Member& member : value.members()) relink(member.second, nodes);
}

}  // namespace

const Json& tags_of(const Json& holder) { return holder["extras"]["pfl"]; }

Json& edit_tags(Json& holder) {
  Json& extras = holder.edit("extras");
  if (!extras.is_null() && !extras.is_object()) extras = Json::Object{{"value", extras}};
  return extras.edit("pfl");
}

void erase_tags(Json& holder, std::initializer_list<std::string_view> keys) {
  if (std::ranges::none_of(keys, [&](std::string_view key) { return tags_of(holder).has(key); })) return;
  for (const std::string_view key : keys) edit_tags(holder).erase(key);
  if (tags_of(holder).members().empty()) holder.edit("extras").erase("pfl");
  if (holder["extras"].members().empty()) holder.erase("extras");
}

void check_tag_version(const Json& root) {
  const std::size_t version = within("asset.extras.pfl", [&] { return tags_of(root["asset"]).size("version", 1); });
  if (version > newest_tag_version)
    throw Error(fmt::format("its `extras.pfl` is of version {}, and this PFL reads up to version {}", version,
                            newest_tag_version),
                "a newer PFL saved it: update this one");
}

bool may_hold_merged_meshes(const Json& root) {
  return tags_of(root["asset"])["version"].as_size() >= merging_tag_version;
}

Datum decode_attribute(const Json& value, const std::function<ObjectId(const Json& link)>& follow) {
  Datum datum;
  if (value.has(link_key)) {
    if (const ObjectId id = follow(value); id != no_id) datum.value = Datum::ObjectLink{id};
  } else if (value.is_object()) {
    auto& record = datum.value.emplace<Datum::Record>();
    for (const auto& [key, item] : value.members())
      record.emplace_back(key.substr(key.starts_with("$$")), decode_attribute(item, follow));
  } else if (value.as<Json::Array>()) {
    auto& list = datum.value.emplace<Datum::List>();
    for (const Json& item : value.items()) list.push_back(decode_attribute(item, follow));
  } else {
    datum = value.to_datum();
  }
  return datum;
}

void renumber_links(Json& holder, std::span<const Index> nodes) {
  for (const std::string_view key : {"attributes", "parts"})
    if (tags_of(holder).has(key)) relink(edit_tags(holder).edit(key), nodes);
}

Helper helper_kind(const Json& node) {
  const Json& mark = tags_of(node)["helper"];
  return mark == "frame" || mark == "motion" ? Helper::Frame : mark == "rig" ? Helper::Rig : Helper::None;
}

void mark_helper(Json& node, Helper kind) { edit_tags(node).set("helper", kind == Helper::Frame ? "frame" : "rig"); }

}  // namespace pfl::gltf
