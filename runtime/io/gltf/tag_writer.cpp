#include "runtime/io/gltf/tag_writer.h"

#include "runtime/base/error.h"
#include "runtime/io/gltf/part_list.h"
#include "runtime/io/gltf/tags.h"

namespace pfl::gltf {
namespace {

/// The levels of JSON above an attribute's value, with one to spare for a link. A part or a kind has two more.
constexpr int attribute_depth = 8;

}  // namespace

TagWriter::TagWriter(const Scene& scene, const File& file, const Touched& touched, std::span<const Index> nodes)
    : scene_(scene), file_(file), touched_(touched), nodes_(nodes) {
  if (!scene.has_parts_or_groups()) return;
  places_.assign(scene.id_count(), no_id);
  std::vector<Index> counts(scene.id_count());
  for (ObjectId id = 0; id < scene.id_count(); ++id)
    if (is_embedded(scene, id)) places_[id] = counts[scene[id].parent]++;
}

bool TagWriter::write(Json& holder, ObjectId id) {
  const Object& object = scene_[id];
  const bool has_class = saves_class(id) && object.class_id != object_class;
  const bool is_grouped = object.kind == ObjectKind::Group || !key_of(object.group).is_null();
  if (!has_class && !is_grouped && !object.is_derived && scene_.own_attributes(id).empty() &&
      !tags_of(holder).has("class"))
    return false;
  write_object(edit_tags(holder), id);
  object.is_derived ? edit_tags(holder).set("derived", true) : edit_tags(holder).erase("derived");
  has_derived_ |= object.is_derived;
  return true;
}

void TagWriter::write_parts(Json& node, ObjectId host, const Assembly& assembly) {
  Json::Array entries;
  for (std::uint32_t i = 0; i < assembly.triangles.size(); ++i) {
    const ObjectId part = scene_.division(host)->first_part + i;
    if (places_[part] == no_id) continue;
    Json& entry = entries.emplace_back(Json::Object{{"name", scene_[part].name}});
    write_object(entry, part);
    entry.set("triangles", to_ranges(assembly.triangles[i]));
  }
  if (entries.empty()) {
    erase_parts(node);
    return;
  }
  std::string& hash = hashes_[&assembly];
  if (hash.empty()) hash = hash_triangles(assembly.model, scene_.metres_per_unit(), scene_.budget());
  edit_tags(node).set("mesh_hash", hash);
  edit_tags(node).set("parts", std::move(entries));
}

void TagWriter::write_asset(Json& root, bool has_helpers, bool has_merged_meshes) const {
  const std::size_t version = has_merged_meshes ? merging_tag_version : first_tag_version;
  if (!has_written_ && !has_helpers && may_hold_merged_meshes(root) == has_merged_meshes) return;
  const Vocabulary& vocabulary = scene_.vocabulary();
  // Nodes that were not written, and other scenes of the file, use the classes that it lists already.
  std::map<std::string, Json> parents;
  for (const auto& [name, parent] : tags_of(root["asset"])["classes"].members()) parents[name] = parent;
  std::vector<bool> is_listed(vocabulary.class_count());
  for (ClassId id = 0; id < vocabulary.class_count(); ++id) {
    if (!classes_.contains(id) && !parents.contains(vocabulary.class_name(id))) continue;
    for (ClassId at = id; at != object_class && !is_listed[at]; at = vocabulary.parent(at)) {
      is_listed[at] = true;
      parents[vocabulary.class_name(at)] = vocabulary.class_name(vocabulary.parent(at));
    }
  }
  Json& tags = edit_tags(root.edit("asset"));
  tags.set("version", version);
  if (!parents.empty()) tags.set("classes", Json::Object(parents.begin(), parents.end()));
  if (!has_written_) return;
  std::optional<double> scale = scene_.metres_per_unit() != 1 ? scene_.metres_per_unit() : scene_.saved_scale;
  // Generators work in metres, so no later estimate may change the size of what they made.
  if (has_derived_ && !scale) scale = 1;
  scale ? tags.set("scale", *scale) : tags.erase("scale");
}

bool TagWriter::saves_class(ObjectId id) const {
  return id != Scene::root && (scene_[id].is_retagged || scene_[id].node == no_id || touched_.contains(id));
}

Json TagWriter::key_of(ObjectId group) const {
  if (group == no_id || nodes_[group] == no_id) return {};
  if (const Index node = scene_[group].node; node != no_id) return tags_of(file_.nodes[node].others())["group"];
  return fmt::format("{:016x}", scene_[group].identity);
}

void TagWriter::write_object(Json& tags, ObjectId id) {
  const Object& object = scene_[id];
  write_class(tags, id);
  if (object.kind == ObjectKind::Group) tags.set("group", key_of(id));
  if (Json key = key_of(object.group); !key.is_null()) tags.set("member_of", std::move(key));
  write_attributes(tags, id);
}

void TagWriter::write_class(Json& tags, ObjectId id) {
  has_written_ = true;
  if (!saves_class(id)) return;
  const ClassId class_id = scene_[id].class_id;
  class_id == object_class ? tags.erase("class") : tags.set("class", scene_.vocabulary().class_name(class_id));
  classes_.insert(class_id);
}

void TagWriter::write_attributes(Json& tags, ObjectId id) const {
  Json::Object attributes;
  const int depth = attribute_depth + (nodes_[id] == no_id && id != Scene::root ? 2 : 0);
  for (const auto& [attribute, value] : scene_.own_attributes(id))
    attributes.emplace_back(scene_.vocabulary().attribute_name(attribute), encode(value, depth));
  if (!attributes.empty()) tags.set("attributes", std::move(attributes));
}

Json TagWriter::link_to(ObjectId id) const {
  const std::string key(link_key);
  if (id == Scene::root) return Json::Object{{key, root_link}};
  if (id < places_.size() && places_[id] != no_id)
    return Json::Object{{key, nodes_[scene_[id].parent]}, {"part", places_[id]}};
  if (id >= nodes_.size() || nodes_[id] == no_id) return {};
  return Json::Object{{key, nodes_[id]}};
}

Json TagWriter::encode(const Datum& datum, int depth) const {
  if (depth > Json::max_depth) fail("an attribute is nested too deeply to be saved");
  if (const auto* link = datum.as<Datum::ObjectLink>()) return link_to(link->id);
  if (const auto* record = datum.as<Datum::Record>()) {
    Json::Object members;
    for (const auto& [key, item] : *record)
      members.emplace_back(key.starts_with('$') ? '$' + key : key, encode(item, depth + 1));
    return members;
  }
  if (const auto* list = datum.as<Datum::List>()) {
    Json::Array items;
    for (const Datum& item : *list) items.push_back(encode(item, depth + 1));
    return items;
  }
  return Json::from_datum(datum);
}

void erase_parts(Json& node) {
  if (!tags_of(node).has("parts")) return;
  for (const std::string_view key : {"parts", "mesh_hash"}) edit_tags(node).erase(key);
}

}  // namespace pfl::gltf
