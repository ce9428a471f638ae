// A tree of objects in one flat array. Ids are never reused, so a removed object stays recognisable as such.
// All lengths are metres, whatever the units of the file.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/base/block_array.h"
#include "runtime/base/datum.h"
#include "runtime/base/limits.h"
#include "runtime/scene/finding.h"
#include "runtime/scene/model.h"
#include "runtime/scene/placement.h"
#include "runtime/scene/vocabulary.h"

namespace pfl {

using ObjectId = std::uint32_t;

/// No object, model or node.
constexpr std::uint32_t no_id = std::numeric_limits<std::uint32_t>::max();

enum class ObjectKind : std::uint8_t {
  /// Is a node of a file, or will be when saved.
  Node,
  /// Some triangles of its parent's mesh. See parts.h.
  Part,
  /// Stands for objects that belong together, wherever they hang. See groups.h.
  Group,
};

struct Object {
  std::string name;
  /// From this object's frame to its parent's. Affine, and possibly sheared.
  Placement transform;
  /// Keys the random streams of this object. See identity.h.
  std::uint64_t identity = 0;
  ClassId class_id = object_class;
  ModelId model = no_id;
  /// Its node in the scene's document, if it was loaded.
  std::uint32_t node = no_id;
  ObjectId parent = no_id, first_child = no_id, last_child = no_id, previous_sibling = no_id, next_sibling = no_id;
  /// The group that it is a member of.
  ObjectId group = no_id;
  ObjectKind kind = ObjectKind::Node;
  Role role = Role::Visible;
  bool is_removed = false;
  /// Whether a generator made it, in this run or an earlier one.
  bool is_derived = false;
  /// What has changed since loading, so that saving leaves all else as it is written in the file.
  bool is_moved = false, is_renamed = false, is_remodelled = false, is_retagged = false;
};

/// How an object's model was shared out among its parts.
struct Division {
  struct Part {
    /// As it was made.
    ModelId model = no_id;
    /// For each surface of that model, the one of `whole` that it is a subset of.
    std::vector<std::uint32_t> surfaces;
  };

  /// The undivided model.
  ModelId whole = no_id;
  /// The parts have consecutive ids.
  ObjectId first_part = no_id;
  std::vector<Part> parts;
};

struct Motions;
struct Subset;
class SubsetGeometry;

using Attributes = std::vector<std::pair<AttributeId, Datum>>;

class Scene {
 public:
  /// Stands for the whole scene, and is no node of a file.
  static constexpr ObjectId root = 0;
  /// Matte white, for shapes that are given no other.
  static constexpr MaterialId default_material = 0;

  /// The budget must outlive the scene's changes and the decoding of its meshes.
  explicit Scene(Budget& budget);

  Budget& budget() const { return *budget_; }
  /// Lets a copy be changed within limits of its own. The first budget must still outlive it.
  void set_budget(Budget& budget) { budget_ = &budget; }
  Vocabulary& vocabulary() { return vocabulary_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }

  const Object& operator[](ObjectId id) const { return objects_[id]; }
  /// One more than the highest id. A parent's id is below its children's.
  std::size_t id_count() const { return objects_.size(); }
  /// The next object after `id` in a walk of `top` and all below it, parents first, or `no_id`.
  ObjectId next_in(ObjectId top, ObjectId id) const;
  Mat4 world_transform(ObjectId id) const;

  /// Throws if so many objects would pass a limit.
  void check_room(std::size_t object_count) const;
  /// Adds `object` as the last child of `parent`.
  ObjectId add(ObjectId parent, Object object);
  /// Removes all below it too, and a group's members. The root stays, empty.
  void remove(ObjectId id);
  void set_name(ObjectId id, std::string name);
  void set_transform(ObjectId id, const Mat4& transform);
  void set_class(ObjectId id, ClassId class_id);
  /// Grows with each `set_class`, so that what is remembered of classes can be known to be old.
  std::size_t retag_count() const { return retag_count_; }
  /// A class that was worked out. Unlike `set_class`, this is no change to be saved.
  void infer_class(ObjectId id, ClassId class_id) { objects_[id].class_id = class_id; }
  void set_role(ObjectId id, Role role);
  void set_model(ObjectId id, ModelId model);

  /// The objects that were added, removed, moved, or given another model or role since the last call; those below them
  /// are not listed. Nothing if any object may have changed, as at the first call. There can be only one reader.
  std::optional<std::vector<ObjectId>> take_changes();

  /// Null unless the object has been divided into parts.
  const Division* division(ObjectId host) const;
  /// Gives the host the `rest` of its model, which is no change to be saved. Called by `divide`.
  void set_division(ObjectId host, Division division, ModelId rest);
  /// Removes the host's parts, and gives it a model that is all its own.
  void replace_model(ObjectId host, ModelId model);

  /// Removed ones too, in the order of joining.
  std::span<const ObjectId> members(ObjectId group) const;
  /// The group must hang from an ancestor of the member, and be no member of it. Called by `add_group`.
  void join(ObjectId group, ObjectId member);
  bool has_parts_or_groups() const { return has_parts_or_groups_; }

  /// What the object itself sets, in the order first set.
  const Attributes& own_attributes(ObjectId id) const;
  /// From the object, else from its group and that one's groups, else likewise from its parent. Null if none sets it.
  const Datum* attribute(ObjectId id, AttributeId attribute) const;
  void set_attribute(ObjectId id, AttributeId attribute, Datum value);

  /// Equal materials get one id, and so do equal models.
  MaterialId intern(const Material& material);
  ModelId intern(const Model& model);
  std::shared_ptr<const SubsetGeometry> intern(Subset subset);
  const Material& material(MaterialId id) const { return materials_[id]; }
  std::size_t material_count() const { return materials_.size(); }
  const Model& model(ModelId id) const { return models_[id]; }
  std::size_t model_count() const { return models_.size(); }

  /// Call after adding the objects of a file: gives them their identities, and counts them as unchanged.
  /// `metres_per_unit` is what the loader has multiplied the file's lengths by.
  void finish_loading(std::shared_ptr<const Document> document, double metres_per_unit);
  /// Counts the object as unchanged.
  void forget_changes(ObjectId id);
  const std::shared_ptr<const Document>& document() const { return document_; }
  double metres_per_unit() const { return metres_per_unit_; }

  /// What few objects have. An entry of a removed object means nothing.
  std::map<ObjectId, Camera> cameras;
  std::map<ObjectId, Light> lights;
  /// Where in its frame an object shows its model, if not just once at the origin: the copies of GPU instancing.
  std::map<ObjectId, std::vector<Mat4>> placements;
  /// Of each object that inference or a map file has something to say about.
  std::map<ObjectId, Finding> findings;
  /// The animation that scripts have added, if any. Copies of the scene share it, so it is copied before a change.
  std::shared_ptr<Motions> motions;
  /// The metres per unit with which an earlier run tagged the file. It is not applied by loading. A scene whose own
  /// scale is 1 saves it again, unless it has been reset.
  std::optional<double> saved_scale;

 private:
  friend void rescale(Scene& scene, double factor);

  void remove_tree(ObjectId id);
  void note_change(ObjectId id);
  /// Keeps the ids of the models.
  void replace_geometry(const std::function<std::shared_ptr<const Geometry>(const Geometry&)>& replacement);

  Budget* budget_;
  Vocabulary vocabulary_;
  BlockArray<Object> objects_;
  std::size_t live_count_ = 0;
  std::size_t retag_count_ = 0;
  std::unordered_map<ObjectId, Attributes> attributes_;
  std::deque<Material> materials_;
  std::deque<Model> models_;
  std::unordered_multimap<std::uint64_t, std::uint32_t> material_ids_, model_ids_;
  std::unordered_multimap<std::uint64_t, std::shared_ptr<const SubsetGeometry>> subsets_;
  std::map<ObjectId, Division> divisions_;
  std::map<ObjectId, std::vector<ObjectId>> members_;
  std::optional<std::vector<ObjectId>> changes_;
  bool has_parts_or_groups_ = false;
  std::shared_ptr<const Document> document_;
  double metres_per_unit_ = 1;
};

}  // namespace pfl
