#include "runtime/io/gltf/tag_reader.h"

#include <cmath>

#include "runtime/base/text.h"
#include "runtime/io/context.h"
#include "runtime/io/gltf/part_list.h"
#include "runtime/io/gltf/tags.h"

namespace pfl::gltf {
namespace {

/// Keeps every walk from a member to its outermost group short.
constexpr int max_group_depth = 256;

class TagReader {
 public:
  TagReader(const File& file, Scene& scene, std::span<const ObjectId> objects)
      : file_(file), scene_(scene), objects_(objects) {}

  void read(Warnings& warnings) {
    within("asset.extras.pfl", [&] { read_asset(tags_of(file_.json["asset"])); });
    // An attribute may link to any object and a member to any group, so all must exist first.
    visit_tagged_nodes([&](const Json& tags, ObjectId id) {
      if (tags.has("group")) groups_.try_emplace({scene_[id].parent, tags.text("group")}, id);
      if (tags.has("parts")) read_parts(tags, id);
      if (is_merged_host_without_parts(tags, id)) outdated_hosts_.push_back(id);
    });
    if (file_.scene != no_id)
      within(fmt::format("scenes[{}]: extras.pfl", file_.scene),
             [&] { read_object(tags_of(file_.entry("scenes", file_.scene)), Scene::root); });
    visit_tagged_nodes([&](const Json& tags, ObjectId id) {
      read_object(tags, id);
      const Division* division = scene_.division(id);
      for (std::uint32_t i = 0; division && i < division->parts.size(); ++i)
        within("parts", i, [&] { read_object(tags["parts"].items()[i], division->first_part + i); });
    });
    for (const auto& group : groups_) check_depth(group.second);
    warn(warnings, outdated_hosts_, "the saved parts of {} are left out, as another tool has changed the mesh");
    warn(warnings, strays_, "the saved group of {} is gone, or no longer hangs from an ancestor");
  }

 private:
  template <typename Visit>
  void visit_tagged_nodes(const Visit& visit) const {
    for (const Index index : file_.nodes_with_others) {
      const Json& tags = tags_of(file_.nodes[index].others());
      if (objects_[index] == no_id || tags.is_null()) continue;
      within("nodes", index, [&] { within("extras.pfl", [&] { visit(tags, objects_[index]); }); });
    }
  }

  bool is_merged_host_without_parts(const Json& tags, ObjectId id) const {
    return tags["merged"] == true && !scene_[id].is_derived;
  }

  void read_asset(const Json& tags) {
    Vocabulary& vocabulary = scene_.vocabulary();
    for (const auto& [name, parent] : tags.object("classes").members()) {
      scene_.budget().poll();
      if (!parent.as<std::string>()) fail("`classes` must hold only strings");
      const ClassId child = vocabulary.class_named(name);
      vocabulary.set_parent(child, vocabulary.class_named(*parent.as<std::string>()));
    }
    if (!tags.has("scale")) return;
    scene_.saved_scale = tags.number("scale");
    if (!std::isfinite(*scene_.saved_scale) || *scene_.saved_scale <= 0) fail("`scale` must be a number above 0");
  }

  void read_parts(const Json& tags, ObjectId host) {
    const std::span<const Json> entries = tags.list("parts");
    const std::string_view saved_hash = tags.text("mesh_hash");
    if (!can_divide(scene_, host) || saved_hash != hash_of(scene_[host].model)) {
      outdated_hosts_.push_back(host);
      return;
    }
    RangeReader ranges(scene_.model(scene_[host].model));
    std::vector<PartPlan> plans(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      within("parts", i, [&] {
        if (!entries[i].is_object()) fail("it must be an object");
        plans[i] = {.name = std::string(entries[i].text("name", "")),
                    .sets = ranges.read(entries[i].list("triangles"))};
      });
    }
    divide(scene_, host, plans);
  }

  const std::string& hash_of(ModelId model) {
    std::string& hash = hashes_[model];
    if (hash.empty()) hash = hash_triangles(scene_.model(model), scene_.metres_per_unit(), scene_.budget());
    return hash;
  }

  void read_object(const Json& tags, ObjectId id) {
    Vocabulary& vocabulary = scene_.vocabulary();
    if (tags.has("class")) scene_.set_class(id, vocabulary.class_named(tags.text("class")));
    if ((tags.has("class") && !scene_[id].is_derived) || scene_[id].kind != ObjectKind::Node)
      scene_.findings[id] = {.evidence = Evidence::Saved, .confidence = 1, .reason = "an earlier run saved it"};
    for (const auto& [name, value] : tags.object("attributes").members())
      scene_.set_attribute(id, vocabulary.attribute_named(name),
                           decode_attribute(value, [this](const Json& link) { return linked_object(link); }));
    if (tags.has("member_of")) join(id, tags.text("member_of"));
    scene_.forget_changes(id);
  }

  /// The nearest group with that key, so that a copy of a whole building has groups of its own.
  void join(ObjectId member, std::string_view key) {
    scene_.budget().poll();
    for (ObjectId above = scene_[member].parent; above != no_id; above = scene_[above].parent) {
      if (const auto group = groups_.find({above, key}); group != groups_.end()) {
        scene_.join(group->second, member);
        return;
      }
    }
    strays_.push_back(member);
  }

  void check_depth(ObjectId group) const {
    int depth = 0;
    for (ObjectId outer = scene_[group].group; outer != no_id; outer = scene_[outer].group) {
      if (outer == group)
        fail("nodes[{}]: extras.pfl: this group is a member of itself: the groups form a cycle", scene_[group].node);
      if (++depth > max_group_depth)
        fail("nodes[{}]: extras.pfl: the groups around it form a cycle, or are more than {} deep", scene_[group].node,
             max_group_depth);
    }
  }

  /// `no_id` if it is not there.
  ObjectId linked_object(const Json& link) const {
    if (link[link_key] == root_link) return Scene::root;
    const std::size_t node = link.size(link_key);
    const ObjectId id = node < objects_.size() ? objects_[node] : no_id;
    if (id == no_id || !link.has("part")) return id;
    const Division* division = scene_.division(id);
    const std::size_t part = link.size("part");
    return division && part < division->parts.size() ? division->first_part + static_cast<ObjectId>(part) : no_id;
  }

  /// Once for all, as one export by another tool can affect every node.
  void warn(Warnings& warnings, std::span<const ObjectId> ids, fmt::format_string<const std::string&> message) const {
    if (ids.empty()) return;
    const std::string others = ids.size() > 1 ? " and " + counted(ids.size() - 1, "other object") : "";
    const std::string subject = fmt::format("`{}`{}", printable(scene_[ids[0]].name), others);
    warnings.push_back(file_.name + ": " + fmt::format(message, subject));
  }

  const File& file_;
  Scene& scene_;
  std::span<const ObjectId> objects_;
  std::map<ModelId, std::string> hashes_;
  /// By their parent and their key.
  std::map<std::pair<ObjectId, std::string_view>, ObjectId> groups_;
  std::vector<ObjectId> outdated_hosts_, strays_;
};

}  // namespace

void read_tags(const File& file, Scene& scene, std::span<const ObjectId> objects, Warnings& warnings) {
  TagReader(file, scene, objects).read(warnings);
}

}  // namespace pfl::gltf
