#include "runtime/io/gltf/save.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <set>

#include "runtime/base/error.h"
#include "runtime/base/memory.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"
#include "runtime/io/gltf/animation.h"
#include "runtime/io/gltf/appearance.h"
#include "runtime/io/gltf/geometry.h"
#include "runtime/io/gltf/helper_nodes.h"
#include "runtime/io/gltf/merge_writer.h"
#include "runtime/io/gltf/motion_writer.h"
#include "runtime/io/gltf/node_text.h"
#include "runtime/io/gltf/removal.h"
#include "runtime/io/gltf/tag_writer.h"
#include "runtime/io/gltf/tags.h"
#include "runtime/math/transform.h"
#include "runtime/scene/parts.h"

namespace pfl::gltf {
namespace {

constexpr std::size_t bytes_of_a_transform = 200;

void set_index(Json& holder, std::string_view key, Index index) {
  index == no_id ? holder.erase(key) : holder.set(key, index);
}

/// Plans which nodes there are and how they hang together, then writes them in order: the file's own, those of new
/// objects, and helpers.
class SceneWriter {
 public:
  SceneWriter(const Scene& scene, const File& file, Merging merging, Draft& draft)
      : scene_(scene),
        file_(file),
        draft_(draft),
        entries_(scene, draft),
        meshes_(scene, draft, entries_),
        assembler_(scene),
        touched_(scene),
        plan_(scene, merging),
        helpers_(number_nodes()),
        tags_(scene, file, touched_, nodes_),
        merged_(scene, plan_, draft, meshes_, tags_),
        motions_(scene, file, draft),
        fates_(has_removals_ ? fates_of_nodes(scene, file) : std::vector<Fate>(file.nodes.size())) {}

  void write() {
    plan_links();
    plan_rigs();

    write_old_nodes();
    std::string& text = draft_.nodes.emplace_back();
    reserve_large(text, (objects_.size() - file_.nodes.size()) * bytes_of_a_transform);
    for (auto index = static_cast<Index>(file_.nodes.size()); index < objects_.size(); ++index) {
      scene_.budget().poll();
      write_new_node(text, index);
      text += ',';
    }
    for (const Json& helper : helpers_.nodes()) text += helper.to_text() + ',';
    write_scenes();
    erase_channels(draft_.json, [&](const Target& target) { return has_lost(target); });
    motions_.finish();
    tags_.write_asset(draft_.json, has_hidden_joints_ || !helpers_.nodes().empty(),
                      merged_.finish(file_, objects_, fates_));
  }

 private:
  /// Returns how many nodes there are without helpers.
  Index number_nodes() {
    objects_.assign(file_.nodes.size(), no_id);
    nodes_.assign(scene_.id_count(), no_id);
    for (ObjectId id = 0; id < scene_.id_count(); ++id) {
      const Object& object = scene_[id];
      has_removals_ |= object.is_removed;
      // A glTF scene shows nothing itself, so a root that does gets a node to do it.
      const bool shows = object.model != no_id || scene_.cameras.contains(id) || scene_.lights.contains(id);
      if (object.is_removed || plan_.is_merged(id) || (id == Scene::root && !shows) ||
          (object.kind != ObjectKind::Node && !touched_.is_node(id)))
        continue;
      nodes_[id] = object.node != no_id ? object.node : static_cast<Index>(objects_.size());
      if (object.node == no_id) objects_.push_back(id);
      objects_[nodes_[id]] = id;
    }
    return static_cast<Index>(objects_.size());
  }

  /// A glTF scene has no transform either, so that of the root goes to its children.
  bool is_moved(ObjectId id) const {
    const Object& object = scene_[id];
    return object.is_moved || object.node == no_id || (object.parent == Scene::root && is_root_moved_) ||
           plan_.is_unseated(id) || keyed_.contains(id);
  }

  Mat4 local_transform(ObjectId id) const {
    Mat4 transform = scene_[id].transform.matrix();
    if (scene_[id].parent == Scene::root && is_root_moved_)
      transform = scene_[Scene::root].transform.matrix() * transform;
    if (const MergePlan::Seat* seat = plan_.seat(id)) transform = seat->frame * transform;
    transform[3] /= Vec4(Vec3(scene_.metres_per_unit()), 1);
    return transform;
  }

  /// The outermost of the node and its frames that the file animates, or `no_id`.
  Index animated_top(Index node) const { return node < file_.nodes.size() ? outermost_animated(file_, node) : no_id; }

  /// What the node itself holds of a moved object's transform, unless it is animated.
  static Trs own_part(const Mat4& transform) {
    const auto whole = decompose(transform);
    return whole ? *whole : decompose_in_two(transform).second;
  }

  /// What frames must hold of it, the innermost first. An animation overwrites its node's transform, so all of a move
  /// goes above that node.
  std::vector<Trs> frame_transforms(ObjectId id) const {
    const Mat4 transform = local_transform(id);
    // Viewers compute in 32-bit floats.
    const Vec4 sizes =
        glm::abs(transform[0]) + glm::abs(transform[1]) + glm::abs(transform[2]) + glm::abs(transform[3]);
    if (const bool fits = sizes.x + sizes.y + sizes.z < std::numeric_limits<float>::max(); !fits)
      fail("`{}` is too large or too far away to save", printable(scene_[id].name));
    const Index animated = animated_top(nodes_[id]);
    if (animated == no_id)
      return is_sheared(transform) ? std::vector{decompose_in_two(transform).first} : std::vector<Trs>();
    const Mat4 rest = folded_transform(file_, nodes_[id], animated);
    const Mat4 move = transform * glm::inverse(rest);
    // A node that starts with a scale of 0 shows no turn to recover.
    return split_transform(is_finite(move) ? move : translation_matrix(transform[3] - rest[3]));
  }

  /// Uses the frames of earlier runs before it adds any.
  void plan_frames(ObjectId id) {
    const std::vector<Trs> wanted = frame_transforms(id);
    auto next = wanted.begin();
    Index top = animated_top(nodes_[id]);
    if (top == no_id) top = nodes_[id];
    while (top < file_.nodes.size() && file_.nodes[top].parent != no_id &&
           file_.nodes[file_.nodes[top].parent].helper == Helper::Frame) {
      top = file_.nodes[top].parent;
      old_frames_[top] = next == wanted.end() ? Trs() : *next++;
    }
    if (next != wanted.end() && top < file_.nodes.size()) relinked_.insert(file_.nodes[top].parent);
    for (; next != wanted.end(); ++next) stand_ins_[top] = helpers_.add_frame(*next, stand_ins_[top]);
  }

  /// The node gets the keys itself if it can hold them. Otherwise moving frames go above all its other frames.
  void plan_place(ObjectId id) {
    const Index node = nodes_[id];
    const std::span<const Track> tracks = tracks_of(scene_, id);
    if (tracks.size() == 1 && animated_top(node) == no_id && motions_.try_to_key(node, local_transform(id), tracks[0]))
      keyed_.insert(id);
    if (is_moved(id)) plan_frames(id);
    if (tracks.empty() || keyed_.contains(id)) return;
    const Index top = node < file_.nodes.size() ? outermost_frame(file_, node) : node;
    if (top < file_.nodes.size()) relinked_.insert(file_.nodes[top].parent);
    for (const Track& track : tracks)
      stand_ins_[top] = motions_.add_frames(helpers_, stand_ins_[top], local_transform(id), track);
  }

  void plan_links() {
    stand_ins_.resize(objects_.size());
    std::iota(stand_ins_.begin(), stand_ins_.end(), 0);
    for (Index index = 0; index < objects_.size(); ++index) {
      if (index < fates_.size() && fates_[index].is_unlinked) relinked_.insert(file_.nodes[index].parent);
      if (objects_[index] != no_id) plan_place(objects_[index]);
    }
    for (ObjectId id = 0; id < nodes_.size(); ++id) {
      Index top = nodes_[id];
      if (top == no_id || (top < file_.nodes.size() && !plan_.is_unseated(id))) continue;
      if (top < file_.nodes.size()) {
        top = outermost_frame(file_, top);
        unseated_.insert(top);
        relinked_.insert(file_.nodes[top].parent);
      }
      const ObjectId parent = plan_.seat(id) ? plan_.seat(id)->host : scene_[id].parent;
      add_child(id == Scene::root || parent == Scene::root ? no_id : nodes_[parent], stand_ins_[top]);
    }
  }

  void plan_rigs() {
    if (!file_.json.has("skins")) return;
    const std::vector<Mat4> worlds = node_worlds(file_);
    for (const Index index : file_.nodes_with_others) {
      const ObjectId id = objects_[index];
      if (id == no_id || file_.nodes[index].skin() == no_id || !meshes_.keeps_shape(scene_[id])) continue;
      if (const auto rig = helpers_.add_rig_if_needed(draft_, scene_, file_, index, objects_, worlds)) {
        add_child(index, rig->top);
        new_skins_[index] = rig->skin;
      }
    }
  }

  void add_child(Index parent, Index child) {
    new_children_[parent].push_back(child);
    relinked_.insert(parent);
  }

  Json::Array children_of(Index parent, std::span<const Index> old_children) const {
    Json::Array children;
    for (const Index child : old_children)
      if (!fates_[child].is_unlinked && !unseated_.contains(child)) children.emplace_back(stand_ins_[child]);
    if (const auto added = new_children_.find(parent); added != new_children_.end())
      children.insert(children.end(), added->second.begin(), added->second.end());
    return children;
  }

  /// Whether the object's camera, light and placements may differ from its node's.
  bool has_fittings(ObjectId id, const Node& node) const {
    return node.others().has("camera") || node.others().has("extensions") || scene_.cameras.contains(id) ||
           scene_.lights.contains(id) || scene_.placements.contains(id);
  }

  /// Removing any object may break a link to it, and a link to a part counts through the parts that are listed.
  bool may_have_stale_links(ObjectId id) const {
    return (has_removals_ || !touched_.is_empty()) && !scene_.own_attributes(id).empty();
  }

  bool needs_tags(ObjectId id) const {
    return scene_[id].is_retagged || touched_.contains(id) || may_have_stale_links(id);
  }

  bool needs_part_list(ObjectId id) const {
    if (!scene_.division(id)) return false;
    return touched_.lists_parts(id) ||
           std::ranges::any_of(parts_of(scene_, id), [this](ObjectId part) { return may_have_stale_links(part); });
  }

  void write_mesh(Json& node, ObjectId id) {
    const Object& object = scene_[id];
    if (merged_.write_mesh(node, id)) return;
    if (!scene_.division(id)) {
      set_index(node, "mesh", meshes_.mesh_of(object));
      erase_parts(node);
      return;
    }
    const Assembly& assembly = assembler_.assemble(id);
    set_index(node, "mesh", meshes_.mesh_of(assembly.model, object.node));
    if (needs_part_list(id)) tags_.write_parts(node, id, assembly);
  }

  void write_bends(Json& node, ObjectId id) {
    if (bends_of(scene_, id).empty() || !node.has("mesh")) return;
    const Model& model = scene_.division(id) ? assembler_.assemble(id).model : scene_.model(scene_[id].model);
    motions_.bend(node, nodes_[id], model, bends_of(scene_, id));
  }

  bool needs_patch(Index index) const {
    if (fates_[index].is_emptied || relinked_.contains(index) || old_frames_.contains(index)) return true;
    const ObjectId id = objects_[index];
    return id != no_id && (scene_[id].is_renamed || scene_[id].is_remodelled || needs_tags(id) || needs_part_list(id) ||
                           has_fittings(id, file_.nodes[index]) || plan_.is_rewritten(id) || plan_.is_unseated(id) ||
                           has_motion(scene_, id));
  }

  /// Patches add to the draft, and so go in order. Transforms are then spliced in on all threads.
  void write_old_nodes() {
    constexpr std::size_t nodes_in_run = 4096;
    std::deque<std::string> patches;
    std::vector<std::string_view> texts(file_.nodes.size());
    for (Index index = 0; index < texts.size(); ++index) {
      scene_.budget().poll();
      texts[index] = needs_patch(index) ? std::string_view(patches.emplace_back(patched_node(index).to_text()))
                                        : file_.nodes[index].text;
    }
    draft_.nodes.resize((texts.size() + nodes_in_run - 1) / nodes_in_run);
    parallel_for(scene_.budget(), draft_.nodes.size(), [&](std::size_t run) {
      const std::size_t first = run * nodes_in_run;
      const std::size_t end = std::min(first + nodes_in_run, texts.size());
      std::size_t bytes = 0;
      for (std::size_t index = first; index < end; ++index) bytes += texts[index].size() + bytes_of_a_transform;
      std::string out;
      out.reserve(bytes);
      for (std::size_t index = first; index < end; ++index) {
        write_old_node(out, static_cast<Index>(index), texts[index]);
        out += ',';
      }
      draft_.nodes[run] = std::move(out);
    });
  }

  void write_old_node(std::string& out, Index index, std::string_view text) const {
    const Node& node = file_.nodes[index];
    const ObjectId id = objects_[index];
    if (id == no_id || !is_moved(id) || animated_top(index) != no_id) {
      out += text;
      return;
    }
    const Mat4 transform = local_transform(id);
    const bool only_translation = !node.has_matrix && Mat3(transform) == Mat3(node.transform);
    append_moved_node(out, text, own_part(transform), only_translation);
  }

  /// With every edit but the object's transform.
  Json patched_node(Index index) {
    const Node& node = file_.nodes[index];
    Json json = parse_node(node);
    if (relinked_.contains(index)) json.set_list("children", children_of(index, node.children));
    if (old_frames_.contains(index)) set_transform(json, old_frames_[index]);
    if (new_skins_.contains(index)) json.set("skin", new_skins_[index]);
    if (fates_[index].is_emptied) {
      erase_tags(json, {"merged"});
      for (const std::string_view key : {"mesh", "skin", "weights", "camera"}) json.erase(key);
      for (const std::string_view name : {lights_extension, instancing_extension}) erase_extension(json, name);
    }
    if (fates_[index].is_hidden) {
      mark_helper(json, Helper::Rig);
      has_hidden_joints_ = true;
    }
    const ObjectId id = objects_[index];
    if (id == no_id) return json;

    const Object& object = scene_[id];
    if (object.is_renamed) object.name.empty() ? json.erase("name") : json.set("name", object.name);
    if (object.is_remodelled || needs_part_list(id) || plan_.is_rewritten(id)) write_mesh(json, id);
    if (object.is_remodelled && !meshes_.keeps_shape(object))
      for (const std::string_view key : {"skin", "weights"}) json.erase(key);
    write_fittings(json, id, placements_of(file_, node));
    write_bends(json, id);
    if (needs_tags(id)) tags_.write(json, id);
    merged_.write_seat(json, id);
    return json;
  }

  void write_new_node(std::string& out, Index index) {
    const ObjectId id = objects_[index];
    const Object& object = scene_[id];
    const Trs trs = own_part(local_transform(id));
    const bool is_plain_leaf = object.is_derived && object.first_child == no_id && object.group == no_id &&
                               !plan_.seat(id) && scene_.own_attributes(id).empty() && !has_fittings(id, Node()) &&
                               bends_of(scene_, id).empty();
    if (!is_plain_leaf) {
      new_node(index, trs).write(out);
      return;
    }
    std::string& text = leaf_texts_[{object.model, object.class_id, object.name}];
    if (text.empty()) text = new_node(index, Trs()).to_text();
    append_moved_node(out, text, trs, false);
  }

  Json new_node(Index index, const Trs& trs) {
    const ObjectId id = objects_[index];
    Json json = Json::Object();
    if (!scene_[id].name.empty()) json.set("name", scene_[id].name);
    write_mesh(json, id);
    json.set_list("children", children_of(index, {}));
    set_transform(json, trs);
    write_fittings(json, id, {});
    write_bends(json, id);
    if (id != Scene::root) tags_.write(json, id);
    merged_.write_seat(json, id);
    return json;
  }

  void write_fittings(Json& node, ObjectId id, const std::vector<Mat4>& old_placements) {
    const auto camera = scene_.cameras.find(id);
    set_index(node, "camera", camera == scene_.cameras.end() ? no_id : entries_.camera(camera->second));
    if (const auto light = scene_.lights.find(id); light != scene_.lights.end()) {
      node.edit("extensions").edit(lights_extension).set("light", entries_.light(light->second));
    } else {
      erase_extension(node, lights_extension);
    }

    const auto placed = scene_.placements.find(id);
    const auto is_as_read = [this](const Mat4& now, const Mat4& read) {
      const auto is_same = [&](int axis) {
        return is_same_length(now[3][axis] / scene_.metres_per_unit(), read[3][axis] / file_.metres_per_unit);
      };
      return Mat3(now) == Mat3(read) && is_same(0) && is_same(1) && is_same(2);
    };
    // No placements at all show the model nowhere.
    if (placed != scene_.placements.end() && placed->second.empty())
      for (const std::string_view key : {"mesh", "skin", "weights"}) node.erase(key);
    if (placed == scene_.placements.end() || !node.has("mesh")) {
      if (!old_placements.empty()) erase_extension(node, instancing_extension);
    } else if (!std::ranges::equal(placed->second, old_placements, is_as_read)) {
      node.edit("extensions").set(instancing_extension, meshes_.instances(placed->second));
    }
  }

  void write_scenes() {
    Json entry = file_.scene == no_id ? Json::Object() : std::move(draft_.json.edit("scenes").items()[file_.scene]);
    const Object& root = scene_[Scene::root];
    const bool is_tagged = needs_tags(Scene::root) && tags_.write(entry, Scene::root);
    if (root.is_renamed) entry.set("name", root.name);
    if (relinked_.contains(no_id) || file_.scene == no_id) entry.set_list("nodes", children_of(no_id, file_.roots));

    if (file_.scene != no_id) {
      for (Json& other : draft_.json.edit("scenes").items())
        if (other.has("nodes"))
          for (Json& node : other.edit("nodes").items()) node = stand_ins_[*node.as_size()];
      draft_.json.edit("scenes").items()[file_.scene] = std::move(entry);
    } else if (!scene_.document() || relinked_.contains(no_id) || has_removals_ || is_tagged || root.is_renamed) {
      draft_.json.set("scene", draft_.add(Kind::Scene, std::move(entry)));
    }
  }

  bool has_lost(const Target& target) const {
    if (target.node >= file_.nodes.size()) return false;
    if (const Fate& fate = fates_[target.node]; fate.is_emptied) return !fate.is_needed || !target.is_transform();
    const ObjectId id = objects_[target.node];
    return id != no_id && target.property.starts_with("weights") && scene_[id].is_remodelled &&
           !meshes_.keeps_shape(scene_[id]);
  }

  const Scene& scene_;
  const File& file_;
  Draft& draft_;
  EntryWriter entries_;
  MeshWriter meshes_;
  Assembler assembler_;
  const Touched touched_;
  const MergePlan plan_;

  const bool is_root_moved_ = scene_[Scene::root].transform.matrix() != Mat4(1);
  bool has_removals_ = false, has_hidden_joints_ = false;
  /// Each node's live object, and each live object's node.
  std::vector<ObjectId> objects_;
  std::vector<Index> nodes_;
  HelperNodes helpers_;
  TagWriter tags_;
  MergeWriter merged_;
  MotionWriter motions_;
  const std::vector<Fate> fates_;
  /// By node: what its parent lists in its place, which is the node itself unless it got new frames.
  std::vector<Index> stand_ins_;
  /// The nodes whose children change. Here and in `new_children_`, `no_id` is the scene.
  std::set<Index> relinked_;
  /// The file's nodes that leave their old parent's list.
  std::set<Index> unseated_;
  /// The objects whose own nodes get the keys of their motion, and so may have no matrix.
  std::set<ObjectId> keyed_;
  std::map<Index, std::vector<Index>> new_children_;
  std::map<Index, Trs> old_frames_;
  std::map<Index, Index> new_skins_;
  /// All but the transform, which is the same for most of a generator's many leaves.
  std::map<std::tuple<ModelId, ClassId, std::string_view>, std::string> leaf_texts_;
};

}  // namespace

Draft draft_scene(const Scene& scene, Merging merging) {
  const auto* source = static_cast<const File*>(scene.document().get());
  Draft draft(source);
  const File none;
  SceneWriter(scene, source ? *source : none, merging, draft).write();
  return draft;
}

}  // namespace pfl::gltf
