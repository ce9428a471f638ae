#include "runtime/io/gltf/load.h"

#include <algorithm>

#include <glm/gtc/matrix_inverse.hpp>

#include "runtime/io/context.h"
#include "runtime/io/gltf/appearance.h"
#include "runtime/io/gltf/geometry.h"
#include "runtime/io/gltf/maps_writer.h"
#include "runtime/io/gltf/merge_reader.h"
#include "runtime/io/gltf/tag_reader.h"
#include "runtime/io/gltf/tags.h"
#include "runtime/io/gltf/trs.h"
#include "runtime/math/transform.h"
#include "runtime/scene/overlay.h"
#include "runtime/scene/roles.h"

namespace pfl::gltf {
namespace {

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
        merged_(*file, scene),
        objects_(file->nodes.size(), no_id),
        models_(file->json["meshes"].items().size(), no_id) {}

  /// Gives each node's object, or `no_id`.
  std::vector<ObjectId> build() && {
    scene_.check_room(std::min(file_->nodes.size(), scene_.budget().limits().max_objects));
    for (const Index root : file_->roots) {
      pending_.push_back({root, Scene::root});
      while (!pending_.empty()) {
        const Step step = pending_.back();
        pending_.pop_back();
        within("nodes", step.node, [&] { take(step); });
      }
    }
    return std::move(objects_);
  }

 private:
  /// A node whose children are still to be added, and so is its own object unless it hangs from a merged mesh.
  struct Step {
    Index node;
    ObjectId parent;
  };

  /// A node that hangs from a merged mesh, and its place among the parts.
  struct Seat {
    Index node;
    std::size_t in_part, before_part;
  };

  void take(const Step& step) {
    const Node& node = file_->nodes[step.node];
    if (node.helper == Helper::Rig) return;
    if (node.helper == Helper::None && objects_[step.node] == no_id) add_object(step.node, step.parent);
    const ObjectId parent = node.helper == Helper::None ? objects_[step.node] : step.parent;
    if (const MergedMesh* mesh = node.helper == Helper::None ? merged_mesh_of(step.node) : nullptr) {
      add_merged(*mesh, node, parent);
      return;
    }
    for (std::size_t i = node.children.size(); i-- > 0;) pending_.push_back({node.children[i], parent});
  }

  const MergedMesh* merged_mesh_of(Index index) {
    const Node& node = file_->nodes[index];
    if (!node.other_members || !is_merged_host(node.others())) return nullptr;
    if (node.others()["extensions"].has(instancing_extension) || is_group(node.others())) return nullptr;
    return merged_.read(node.mesh, model_of(index));
  }

  std::vector<Seat> seats_below(const Node& host, std::size_t part_count) const {
    std::vector<Seat> seats;
    for (Index child : host.children) {
      while (file_->nodes[child].helper == Helper::Frame) child = file_->nodes[child].children[0];
      if (file_->nodes[child].helper == Helper::Rig) continue;
      const Json& tags = tags_of(file_->nodes[child].others());
      within("its child nodes", child, [&] {
        const Seat seat{child, tags.size("in_part", no_id), tags.size("before_part", part_count)};
        if (seat.before_part > part_count || (tags.has("in_part") && seat.in_part >= seat.before_part))
          fail("`in_part` must be below `before_part`, and both must name one of the {} parts", part_count);
        seats.push_back(seat);
      });
    }
    std::ranges::stable_sort(seats, {}, &Seat::before_part);
    return seats;
  }

  /// Adds the parts and the host's child nodes in turn, so that siblings keep their order.
  void add_merged(const MergedMesh& mesh, const Node& node, ObjectId host) {
    const std::vector<Seat> seats = seats_below(node, mesh.parts.size());
    std::vector<ObjectId> parts;
    std::vector<Mat4> frames;
    for (const Seat& seat : seats) {
      mesh.add_parts(scene_, host, seat.before_part, parts);
      if (seat.in_part != no_id && frames.empty()) frames = mesh.frames();
      within("its child nodes", seat.node, [&] {
        seat.in_part == no_id ? add_object(seat.node, host)
                              : add_object(seat.node, parts[seat.in_part], &frames[seat.in_part]);
      });
    }
    mesh.add_parts(scene_, host, mesh.parts.size(), parts);
    for (std::size_t i = seats.size(); i-- > 0;) pending_.push_back({seats[i].node, no_id});
  }

  /// `parent_frame` is that of a parent which is merged into the mesh of the node above.
  void add_object(Index index, ObjectId parent, const Mat4* parent_frame = nullptr) {
    scene_.budget().poll();
    const Node& node = file_->nodes[index];
    Mat4 transform =
        with_lengths_times(folded_transform(*file_, index, outermost_frame(*file_, index)), file_->metres_per_unit);
    if (parent_frame) transform = glm::affineInverse(*parent_frame) * transform;
    if (!is_finite(transform)) fail("its transform is not finite");
    const Json& tags = tags_of(node.others());
    const MergedMesh* merged = merged_mesh_of(index);
    // Without its parts, a merged mesh is open to inference like any other.
    const bool is_derived = merged || (tags["derived"] == true && tags["merged"] != true);
    const ObjectId id = objects_[index] =
        scene_.add(parent, {.name = std::string(node.name),
                            .transform = transform,
                            .model = merged ? merged->own : model_of(index),
                            .node = index,
                            .kind = tags.has("group") ? ObjectKind::Group : ObjectKind::Node,
                            .is_derived = is_derived});
    if (!node.other_members) return;

    if (node.mesh == no_id) scene_.set_role(id, physics_role(node.others()["extensions"]));
    if (const Index camera = index_in(node.others(), "camera"); camera != no_id)
      scene_.cameras[id] = with_origin(file_->cameras, camera);
    if (const Index light = index_in(node.others()["extensions"][lights_extension], "light"); light != no_id)
      scene_.lights[id] = with_origin(file_->lights, light);
    if (std::vector<Mat4> placements = placements_of(*file_, node); !placements.empty()) {
      scene_.budget().charge(placements.size(), sizeof(Mat4), "its instances");
      scene_.placements[id] = std::move(placements);
    }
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
      std::shared_ptr<const Geometry> geometry = std::make_shared<FileGeometry>(file_, mesh, i, pose);
      if (material != no_id && is_overlay_material(file_->entry("materials", material)))
        geometry = std::make_shared<const OverlayGeometry>(geometry);
      model.surfaces.push_back(
          {geometry, scene_.intern(material == no_id ? implicit_material() : with_origin(file_->materials, material))});
    }
    return scene_.intern(model);
  }

  const std::shared_ptr<const File>& file_;
  Scene& scene_;
  MergeReader merged_;
  std::vector<Step> pending_;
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
