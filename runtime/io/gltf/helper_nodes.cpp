#include "runtime/io/gltf/helper_nodes.h"

#include <algorithm>
#include <set>

#include "runtime/io/gltf/animation.h"
#include "runtime/io/gltf/node_text.h"
#include "runtime/io/gltf/tags.h"
#include "runtime/math/transform.h"
#include "runtime/scene/motion.h"

namespace pfl::gltf {
namespace {

/// The joints of a skin and the nodes above them, up to the anchor: the nearest node that is above them all and is, or
/// is above, the skinned node. The anchor is `no_id` if only the scene is.
struct Skeleton {
  Index anchor = no_id;
  std::set<Index> nodes;
  Index top_joint = no_id;
};

Skeleton find_skeleton(const File& file, Index skinned) {
  std::set<Index> joints;
  for (const Json& joint : file.entry("skins", file.nodes[skinned].skin())["joints"].items())
    joints.insert(static_cast<Index>(*joint.as_size()));
  Skeleton skeleton;
  std::map<Index, std::size_t> branches;
  for (const Index joint : joints)
    for (Index at = joint; at != no_id && skeleton.nodes.insert(at).second; at = file.nodes[at].parent)
      ++branches[file.nodes[at].parent];

  std::vector<Index> ancestry;
  for (Index at = skinned; at != no_id; at = file.nodes[at].parent) ancestry.push_back(at);
  for (; !ancestry.empty(); ancestry.pop_back()) {
    const Index below = ancestry.back();
    if (branches[skeleton.anchor] != 1 || joints.contains(below) || skeleton.nodes.erase(below) == 0) break;
    skeleton.anchor = below;
  }
  for (Index at = *joints.begin(); at != no_id; at = file.nodes[at].parent)
    if (joints.contains(at)) skeleton.top_joint = at;
  return skeleton;
}

bool is_near(const Mat4& a, const Mat4& b) {
  for (int column = 0; column < 4; ++column)
    if (glm::length(a[column] - b[column]) > 1e-7 * std::max(1.0, glm::length(a[column]))) return false;
  return true;
}

void copy_channels(Json& root, const std::map<Index, Index>& copies) {
  if (!root.has("animations")) return;
  for (Json& animation : root.edit("animations").items()) {
    for (std::size_t i = 0, count = animation["channels"].items().size(); i < count; ++i) {
      const Target target = target_of(animation["channels"].items()[i]);
      if (!target.is_transform() || !copies.contains(target.node)) continue;
      Json channel = animation["channels"].items()[i];
      retarget(channel, copies.at(target.node));
      animation.edit("channels").push(std::move(channel));
    }
  }
}

}  // namespace

std::vector<Trs> split_transform(const Mat4& transform) {
  if (const auto whole = decompose(transform)) return {*whole};
  const auto [outer, inner] = decompose_in_two(transform);
  return {inner, outer};
}

Index HelperNodes::add(const Trs& transform, Json::Array children, Helper kind) {
  Json node;
  node.set_list("children", std::move(children));
  set_transform(node, transform);
  mark_helper(node, kind);
  nodes_.push_back(std::move(node));
  return next() - 1;
}

Index HelperNodes::add_frame(const Trs& transform, Index child) {
  return add(transform, Json::Array(1, child), Helper::Frame);
}

Index HelperNodes::add_moving_frame(Index child) {
  const Index frame = add_frame({}, child);
  edit_tags(nodes_.back()).set("helper", "motion");
  return frame;
}

std::optional<HelperNodes::Rig> HelperNodes::add_rig_if_needed(Draft& draft, const Scene& scene, const File& file,
                                                               Index skinned, std::span<const ObjectId> objects,
                                                               std::span<const Mat4> worlds) {
  // How a node has moved in the world since loading. One that is no object rides on the nearest that is.
  const auto motion = [&](Index node) {
    while (node != no_id && objects[node] == no_id) node = file.nodes[node].parent;
    if (node == no_id) return scene[Scene::root].transform.matrix();
    return scene.world_transform(objects[node]) *
           glm::inverse(with_lengths_times(worlds[node], scene.metres_per_unit()));
  };
  const Skeleton skeleton = find_skeleton(file, skinned);
  const Mat4 own = motion(skinned);
  bool is_with_joints = is_near(own, motion(skeleton.anchor)) || is_near(own, motion(skeleton.top_joint));
  for (Index at = skinned; at != skeleton.anchor && !skeleton.nodes.contains(at); at = file.nodes[at].parent)
    is_with_joints = is_with_joints && (objects[at] == no_id || tracks_of(scene, objects[at]).empty());
  if (!is_finite(own) || is_with_joints) return {};

  std::map<Index, Index> copies;
  for (const Index node : skeleton.nodes) copies.emplace(node, next() + static_cast<Index>(copies.size()));
  Json::Array tops;
  for (const auto& [index, copy] : copies) {
    const Json original = parse_node(file.nodes[index]);
    Json& node = nodes_.emplace_back(Json::Object());
    for (const std::string_view key : {"name", "matrix", "translation", "rotation", "scale"})
      if (original.has(key)) node.set(key, original[key]);
    for (const Index child : file.nodes[index].children)
      if (copies.contains(child)) node.edit("children").push(copies[child]);
    if (file.nodes[index].parent == skeleton.anchor) tops.emplace_back(copy);
  }
  copy_channels(draft.json, copies);

  Json skin = file.entry("skins", file.nodes[skinned].skin());
  skin.erase("skeleton");
  for (Json& joint : skin.edit("joints").items()) joint = copies[static_cast<Index>(*joint.as_size())];
  const Mat4 anchor = skeleton.anchor == no_id ? Mat4(1) : worlds[skeleton.anchor];
  for (const Trs& part : split_transform(glm::inverse(worlds[skinned]) * anchor))
    tops = Json::Array(1, add(part, tops, Helper::Rig));
  return Rig{next() - 1, draft.add(Kind::Skin, std::move(skin))};
}

}  // namespace pfl::gltf
