#include "runtime/io/gltf/tags.h"

#include "runtime/io/context.h"

namespace pfl::gltf {
namespace {

constexpr std::size_t format_version = 1;
/// A record's key that starts with `$` is saved with one more, so that no record reads back as a link.
constexpr std::string_view link_key = "$node";
constexpr std::string_view root_link = "scene";
/// The levels of JSON above an attribute's value, with one to spare for a link.
constexpr int attribute_depth = 8;

const Json& tags_of(const Json& holder) { return holder["extras"]["pfl"]; }

Json& edit_tags(Json& holder) {
  Json& extras = holder.edit("extras");
  if (!extras.is_null() && !extras.is_object()) extras = Json::Object{{"value", extras}};
  return extras.edit("pfl");
}

Datum decode(const Json& value, std::span<const ObjectId> objects) {
  Datum datum;
  if (value[link_key] == root_link) {
    datum.value = Datum::ObjectLink{Scene::root};
  } else if (value.has(link_key)) {
    const std::size_t node = value.size(link_key);
    if (node < objects.size() && objects[node] != no_id) datum.value = Datum::ObjectLink{objects[node]};
  } else if (value.is_object()) {
    auto& record = datum.value.emplace<Datum::Record>();
    for (const auto& [key, item] : value.members())
      record.emplace_back(key.substr(key.starts_with("$$")), decode(item, objects));
  } else if (value.as<Json::Array>()) {
    auto& list = datum.value.emplace<Datum::List>();
    for (const Json& item : value.items()) list.push_back(decode(item, objects));
  } else {
    datum = value.to_datum();
  }
  return datum;
}

Json link_to(std::size_t old, std::span<const Index> nodes) {
  if (old >= nodes.size() || nodes[old] == no_id) return {};
  return Json::Object{{std::string(link_key), nodes[old]}};
}

Json encode(const Datum& datum, std::span<const Index> nodes, int depth) {
  if (depth > Json::max_depth) fail("an attribute is nested too deeply to be saved");
  if (const auto* link = datum.as<Datum::ObjectLink>())
    return link->id == Scene::root ? Json::Object{{std::string(link_key), root_link}} : link_to(link->id, nodes);
  if (const auto* record = datum.as<Datum::Record>()) {
    Json::Object members;
    for (const auto& [key, item] : *record)
      members.emplace_back(key.starts_with('$') ? '$' + key : key, encode(item, nodes, depth + 1));
    return members;
  }
  if (const auto* list = datum.as<Datum::List>()) {
    Json::Array items;
    for (const Datum& item : *list) items.push_back(encode(item, nodes, depth + 1));
    return items;
  }
  return Json::from_datum(datum);
}

void relink(Json& value, std::span<const Index> nodes) {
  if (const auto node = value[link_key].as_size()) {
    value = link_to(*node, nodes);
    return;
  }
  for (Json& item : value.items()) relink(item, nodes);
  for (Json::Member& member : value.members()) relink(member.second, nodes);
}

}  // namespace

void check_tag_version(const Json& root) {
  const std::size_t version = within("asset.extras.pfl", [&] { return tags_of(root["asset"]).size("version", 1); });
  if (version > format_version)
    throw Error(
        fmt::format("its `extras.pfl` is of version {}, and this PFL reads up to version {}", version, format_version),
        "a newer PFL saved it: update this one");
}

void read_classes(const Json& root, Scene& scene) {
  within("asset.extras.pfl", [&] {
    Vocabulary& vocabulary = scene.vocabulary();
    for (const auto& [name, parent] : tags_of(root["asset"]).object("classes").members()) {
      scene.budget().poll();
      if (!parent.as<std::string>()) fail("`classes` must hold only strings");
      const ClassId child = vocabulary.class_named(name);
      vocabulary.set_parent(child, vocabulary.class_named(*parent.as<std::string>()));
    }
  });
}

void write_classes(Json& root, const Scene& scene) {
  const Vocabulary& vocabulary = scene.vocabulary();
  std::map<std::string, Json> parents;
  // Other scenes of the file may use classes that no object here has.
  for (const auto& [name, parent] : tags_of(root["asset"])["classes"].members()) parents[name] = parent;
  std::vector<bool> is_listed(vocabulary.class_count());
  for (ObjectId id = 0; id < scene.id_count(); ++id) {
    if (scene[id].is_removed) continue;
    for (ClassId at = scene[id].class_id; at != object_class && !is_listed[at]; at = vocabulary.parent(at)) {
      is_listed[at] = true;
      parents[vocabulary.class_name(at)] = vocabulary.class_name(vocabulary.parent(at));
    }
  }
  Json& tags = edit_tags(root.edit("asset"));
  tags.set("version", format_version);
  if (!parents.empty()) tags.set("classes", Json::Object(parents.begin(), parents.end()));
}

void read_tags(const Json& holder, Scene& scene, ObjectId id, std::span<const ObjectId> objects) {
  const Json& tags = tags_of(holder);
  within("extras.pfl", [&] {
    if (tags.has("class")) scene.set_class(id, scene.vocabulary().class_named(tags.text("class")));
    for (const auto& [name, value] : tags.object("attributes").members())
      scene.set_attribute(id, scene.vocabulary().attribute_named(name), decode(value, objects));
  });
}

bool write_tags(Json& holder, const Scene& scene, ObjectId id, std::span<const Index> nodes) {
  const ClassId class_id = scene[id].class_id;
  const Attributes& own = scene.own_attributes(id);
  if (class_id == object_class && own.empty() && !tags_of(holder).has("class")) return false;
  Json& tags = edit_tags(holder);
  class_id == object_class ? tags.erase("class") : tags.set("class", scene.vocabulary().class_name(class_id));
  Json::Object attributes;
  for (const auto& [attribute, value] : own)
    attributes.emplace_back(scene.vocabulary().attribute_name(attribute), encode(value, nodes, attribute_depth));
  if (!attributes.empty()) tags.set("attributes", std::move(attributes));
  return true;
}

void renumber_links(Json& holder, std::span<const Index> nodes) {
  if (tags_of(holder).has("attributes")) relink(edit_tags(holder).edit("attributes"), nodes);
}

Helper helper_kind(const Json& node) {
  const Json& mark = tags_of(node)["helper"];
  return mark == "frame" ? Helper::Frame : mark == "rig" ? Helper::Rig : Helper::None;
}

void mark_helper(Json& node, Helper kind) { edit_tags(node).set("helper", kind == Helper::Frame ? "frame" : "rig"); }

}  // namespace pfl::gltf
