#include "runtime/io/gltf/removal.h"

#include <algorithm>

namespace pfl::gltf {
namespace {

std::vector<bool> roots_of_other_scenes(const File& file) {
  std::vector<bool> is_listed(file.nodes.size());
  for (const Json& scene : file.json["scenes"].items())
    if (&scene != &file.entry("scenes", file.scene))
      for (const Json& root : scene["nodes"].items()) is_listed[*root.as_size()] = true;
  return is_listed;
}

/// `tops` gives, for each emptied node, the top of what was removed with it.
void keep_joints(const File& file, std::span<const Index> tops, std::vector<Fate>& fates) {
  const auto skins = file.json["skins"].items();
  std::vector<bool> is_used(skins.size());
  for (const Index i : file.nodes_with_others)
    if (file.nodes[i].skin() != no_id && !fates[i].is_emptied) is_used[file.nodes[i].skin()] = true;

  for (std::size_t skin = 0; skin < skins.size(); ++skin) {
    const auto joints = skins[skin]["joints"].items();
    // Even a skin that nothing uses is invalid if its joints fall apart.
    const auto is_with_first = [&](const Json& joint) { return tops[*joint.as_size()] == tops[*joints[0].as_size()]; };
    const Index skeleton = index_in(skins[skin], "skeleton");
    if (!is_used[skin] && std::ranges::all_of(joints, is_with_first) && (skeleton == no_id || is_with_first(skeleton)))
      continue;
    for (const Json& joint : joints) {
      for (auto at = static_cast<Index>(*joint.as_size()); at != no_id && fates[at].is_emptied && !fates[at].is_needed;
           at = file.nodes[at].parent) {
        fates[at].is_needed = true;
        fates[at].is_hidden = std::exchange(fates[at].is_unlinked, false);
      }
    }
  }
}

}  // namespace

std::vector<Fate> fates_of_nodes(const Scene& scene, const File& file) {
  std::vector<Fate> fates(file.nodes.size());
  std::vector<Index> tops(file.nodes.size(), no_id);
  const std::vector<bool> is_shown_elsewhere = roots_of_other_scenes(file);
  for (ObjectId id = 1; id < scene.id_count(); ++id) {
    const Object& object = scene[id];
    if (!object.is_removed || object.node == no_id) continue;
    // Its parent may have been merged into the mesh of a node that stays.
    ObjectId above = object.parent;
    while (above != Scene::root && scene[above].node == no_id) above = scene[above].parent;
    if (scene[above].is_removed) continue;
    const Index top = outermost_frame(file, object.node);
    fates[top].is_unlinked = true;
    if (is_shown_elsewhere[top]) continue;
    for (std::vector<Index> pending = {top}; !pending.empty();) {
      const Index index = pending.back();
      pending.pop_back();
      fates[index].is_emptied = true;
      tops[index] = top;
      pending.insert(pending.end(), file.nodes[index].children.begin(), file.nodes[index].children.end());
    }
  }
  keep_joints(file, tops, fates);
  return fates;
}

}  // namespace pfl::gltf
