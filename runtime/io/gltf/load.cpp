#include "runtime/io/gltf/load.h"

#include "runtime/io/context.h"
#include "runtime/io/gltf/appearance.h"
#include "runtime/io/gltf/geometry.h"
#include "runtime/io/gltf/tag_reader.h"
#include "runtime/io/gltf/tags.h"
#include "runtime/io/gltf/trs.h"
#include "runtime/math/transform.h"
#include "runtime/scene/roles.h"

namespace pfl::gltf {
namespace {

/// The node's transform together with those of its frames.
Mat4 folded_transform(const File& file, Index node) {
  Mat4 transform = file.nodes[node].transform;
  for (Index above = file.nodes[node].parent; above != no_id && file.nodes[above].helper == Helper::Frame;
       above = file.nodes[above].parent)
    transform = file.nodes[above].transform * transform;
  return transform;
}

/// What a node that shows no mesh is, by the extensions for physics.
Role physics_role(const Json& extensions) {
  for (const char* name : {"KHR_physics_rigid_bodies", "OMI_physics_body"}) {
    if (extensions[name].has("collider")) return Role::Collider;
    if (extensions[name].has("trigger")) return Role::Helper;
  }
  return extensions.has("OMI_physics_shape") || extensions.has("OMI_collider") ? Role::Collider : Role::Visible;
}

class SceneBuilder {
 public:
  SceneBuilder(const std::shared_ptr<const File>& file, Scene& scene)
      : file_(file),
        scene_(scene),
        objects_(file->nodes.size(), no_id),
        models_(file->json["meshes"].items().size(), no_id) {}

  /// Gives each node's object, or `no_id`.
  std::vector<ObjectId> build() && {
    scene_.check_room(std::min(file_->nodes.size(), scene_.budget().limits().max_objects));
    std::vector<std::pair<Index, ObjectId>> pending;
    for (const Index root : file_->roots) {
      pending.emplace_back(root, Scene::root);
      while (!pending.empty()) {
        const Index index = pending.back().first;
        ObjectId parent = pending.back().second;
        pending.pop_back();
        const Node& node = file_->nodes[index];
        if (node.helper == Helper::Rig) continue;
        if (node.helper == Helper::None) parent = within("nodes", index, [&] { return add_object(index, parent); });
        for (std::size_t i = node.children.size(); i-- > 0;) pending.emplace_back(node.children[i], parent);
      }
    }
    return std::move(objects_);
  }

 private:
  ObjectId add_object(Index index, ObjectId parent) {
    scene_.budget().poll();
    const Node& node = file_->nodes[index];
    const Mat4 transform = with_lengths_times(folded_transform(*file_, index), file_->metres_per_unit);
    if (!is_finite(transform)) fail("its transform is not finite");
    const ObjectId id = objects_[index] = scene_.add(
        parent, {.name = std::string(node.name),
                 .transform = transform,
                 .model = model_of(index),
                 .node = index,
                 .kind = node.other_members && is_group(node.others()) ? ObjectKind::Group : ObjectKind::Node});
    if (!node.other_members) return id;

    if (node.mesh == no_id) scene_.set_role(id, physics_role(node.others()["extensions"]));
    if (const Index camera = index_in(node.others(), "camera"); camera != no_id)
      scene_.cameras[id] = with_origin(file_->cameras, camera);
    if (const Index light = index_in(node.others()["extensions"][lights_extension], "light"); light != no_id)
      scene_.lights[id] = with_origin(file_->lights, light);
    if (std::vector<Mat4> placements = placements_of(*file_, node); !placements.empty()) {
      scene_.budget().charge(placements.size(), sizeof(Mat4), "its instances");
      scene_.placements[id] = std::move(placements);
    }
    return id;
  }

  template <typename T>
  T with_origin(const std::vector<T>& entries, Index index) const {
    T entry = entries[index];
    entry.origin = {file_, index};
    return entry;
  }

  ModelId model_of(Index index) {
    const Node& node = file_->nodes[index];
    if (node.mesh == no_id) return no_id;
    if (node.other_members && (node.skin() != no_id || node.others().has("weights"))) {
      if (node.skin() != no_id && worlds_.empty()) worlds_ = node_worlds(*file_);
      return make_model(node.mesh, std::make_shared<const Pose>(pose_of(*file_, index, worlds_)));
    }
    if (models_[node.mesh] == no_id) models_[node.mesh] = make_model(node.mesh, nullptr);
    return models_[node.mesh];
  }

  ModelId make_model(Index mesh, const std::shared_ptr<const Pose>& pose) {
    const Json& entry = file_->entry("meshes", mesh);
    const auto primitives = entry["primitives"].items();
    scene_.budget().charge(primitives.size(), sizeof(FileGeometry) + sizeof(Surface), "its mesh");
    Model model{.name = std::string(entry.text("name", "")), .origin = {file_, mesh}};
    for (Index i = 0; i < primitives.size(); ++i) {
      const Index material = index_in(primitives[i], "material");
      model.surfaces.push_back(
          {std::make_shared<FileGeometry>(file_, mesh, i, pose),
           scene_.intern(material == no_id ? implicit_material() : with_origin(file_->materials, material))});
    }
    return scene_.intern(model);
  }

  const std::shared_ptr<const File>& file_;
  Scene& scene_;
  /// By node.
  std::vector<ObjectId> objects_;
  std::vector<Mat4> worlds_;
  /// By mesh, for nodes that do not pose it.
  std::vector<ModelId> models_;
};

}  // namespace

Scene build_scene(const std::shared_ptr<const File>& file, Warnings& warnings) {
  Scene scene(*file->budget);
  const std::vector<ObjectId> objects = within(file->name, [&] { return SceneBuilder(file, scene).build(); });
  scene.finish_loading(file, file->metres_per_unit);
  within(file->name, [&] { read_tags(*file, scene, objects, warnings); });
  assign_roles(scene);
  return scene;
}

}  // namespace pfl::gltf
