// Breaking things, their debris, and their colliders.
#include <cmath>

#include "runtime/builtins/painting.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/fracture/meshing.h"
#include "runtime/fracture/resting.h"
#include "runtime/fracture/solids.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/colliders.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/identity.h"
#include "runtime/spatial/queries.h"

namespace pfl {
namespace {

using fracture::Shard;
using ShardValue = std::shared_ptr<const Shard>;

struct DamageFunction {
  Callable callable;

  double operator()(const Vec3& point) const {
    std::array arguments{Slot{}, Slot{.real = point.x}, Slot{.real = point.y}, Slot{.real = point.z}};
    Slot damage{};
    callable(arguments.data(), &damage);
    if (std::isnan(damage.real)) fail("the damage is nan at vec3({:.3}, {:.3}, {:.3})", point.x, point.y, point.z);
    return damage.real;
  }
};

/// An object with the language's `Makeup`.
struct Breakable {
  Handle object;
  MaterialValue inner, lining;
  double thickness, solid_up_to, toughness;
};

}  // namespace

template <>
struct OpaqueContent<Shard> {
  static constexpr const char* name = "Shard";
  /// Its meshes are charged when they are made.
  static std::size_t byte_size(const Shard&) { return sizeof(Shard); }
};

template <>
struct Marshal<DamageFunction> {
  static const Type* type(TypeTable& types) { return types.function({types.vector(3)}, types.basic(TypeKind::Float)); }
  static DamageFunction read(Context& context, const Type*, const Slot* slots) {
    return {{context, cell_in<Closure>(*slots)}};
  }
};

template <>
struct Record<Breakable> {
  using B = Breakable;
  static constexpr const char* name = "_Breakable";
  static constexpr std::tuple members{Member{"object", &B::object},           Member{"inner", &B::inner},
                                      Member{"lining", &B::lining},           Member{"thickness", &B::thickness},
                                      Member{"solid_up_to", &B::solid_up_to}, Member{"toughness", &B::toughness}};
};

namespace {

fracture::Makeups makeups_of(RunContext& run, const std::vector<Breakable>& breakables) {
  constexpr double thickest = 100;
  fracture::Makeups makeups;
  for (const auto& [object, inner, lining, thickness, solid_up_to, toughness] : breakables) {
    if (std::isnan(thickness) || thickness < 0 || thickness > thickest)
      fail("the `thickness` must be from 0 to {}, not {}", thickest, thickness);
    if (std::isnan(solid_up_to) || std::isnan(toughness)) fail("`solid_up_to` and `toughness` cannot be nan");
    const Object& broken = run.scene[object.id];
    if (broken.is_removed || broken.role != Role::Visible || !fracture::can_be_cut(run.scene, object.id)) continue;
    // Only its own triangles change, so a lock on what hangs below it does not stand in the way.
    if (!run.director.allows_attempt(Change::Paint, object.id)) continue;
    makeups[object.id] = {intern_material(run.scene, inner), intern_material(run.scene, lining), thickness, solid_up_to,
                          toughness};
  }
  return makeups;
}

bool is_empty(const Scene& scene, ObjectId id) {
  const auto shows = [](const Surface& surface) { return !surface.geometry->mesh().positions.empty(); };
  return (scene[id].model == no_id || std::ranges::none_of(scene.model(scene[id].model).surfaces, shows)) &&
         scene[id].first_child == no_id && members_of(scene, id).empty() && !scene.cameras.contains(id) &&
         !scene.lights.contains(id);
}

/// With what held nothing else, but for the target. Their colliders stay.
void remove_if_empty(RunContext& run, ObjectId id, ObjectId target) {
  if (id == no_id || id == Scene::root || id == target || run.scene[id].is_removed || !is_empty(run.scene, id)) return;
  if (!run.director.can_bear(id)) return;
  run.director.remove_unasked(id);
  remove_if_empty(run, run.scene[id].group, target);
  remove_if_empty(run, run.scene[id].parent, target);
}

/// Gives each owner that holds one of the changed objects a new collider for its old ones.
void rebuild_colliders(RunContext& run, std::span<const Attachment> attachments, std::span<const ObjectId> changed) {
  Scene& scene = run.scene;
  std::set<ObjectId> owners;
  for (const auto [owner, follower] : attachments) {
    if (scene[follower].role != Role::Collider || scene[follower].is_removed) continue;
    const auto is_changed = [&](ObjectId id) {
      return is_drawn(scene[id].role) && std::ranges::binary_search(changed, id);
    };
    if (std::ranges::none_of(contents_of(scene, owner), is_changed)) continue;
    run.director.remove_unasked(follower);
    owners.insert(owner);
  }
  for (const ObjectId owner : owners) {
    const auto is_loose = [&](ObjectId holder) { return is_standard(scene, holder, {"Furniture", "Prop"}); };
    find_holder(scene, owner, is_loose) != no_id ? add_convex_collider(scene, owner) : add_mesh_collider(scene, owner);
  }
}

std::vector<ShardValue> cut_away(RunContext& run, Target target, const std::vector<Breakable>& breakables,
                                 fracture::Blow blow, bool colliders) {
  if (!is_finite(blow.cell_size) || largest(-blow.cell_size) > -1e-3 || largest(blow.cell_size) > 1e4)
    fail("the `size` of the pieces must be from 0.001 to 10000 on each axis");
  if (glm::any(glm::isnan(blow.within.min)) || glm::any(glm::isnan(blow.within.max))) fail("`within` cannot be nan");
  Scene& scene = run.scene;
  const std::vector<Attachment> attachments = colliders ? find_attachments(scene) : std::vector<Attachment>();
  blow.may_change = [&](ObjectId id) {
    if (scene[id].role == Role::Visible) return run.director.can_bear(id);
    const bool follows = scene[id].role == Role::LowerDetail || (colliders && scene[id].role == Role::Collider);
    return follows && run.director.allows_attempt(Change::SetAttribute, id);
  };
  const fracture::Makeups makeups = makeups_of(run, breakables);
  auto [shards, changed] = fracture::cut_away(scene, run.index(), makeups, blow);
  for (const ObjectId id : changed)
    for (const Change change : {Change::Reshape, Change::Paint}) run.director.note(change, id);
  rebuild_colliders(run, attachments, changed);
  for (const ObjectId id : changed) remove_if_empty(run, id, target.id);
  std::vector<ShardValue> values;
  values.reserve(shards.size());
  for (Shard& shard : shards) values.push_back(std::make_shared<const Shard>(std::move(shard)));
  return values;
}

/// Puts shards into the scene, with the paint that waits for what they were broken from.
class Pile {
 public:
  Pile(RunContext& run, const ClassInfo& kind) : run_(run), kind_(kind) {}

  ObjectId add(ObjectId parent, const Shard& shard, const Mat4& place) {
    Scene& scene = run_.scene;
    const ObjectId id = scene.add(parent, {.name = std::string(kind_.name),
                                           .transform = glm::inverse(scene.world_transform(parent)) * place,
                                           .identity = hash_combine(scene[parent].identity, shard.key),
                                           .class_id = run_.scene_class(kind_),
                                           .model = scene.intern(shard.model)});
    heirs_.emplace(shard.source, id);
    added_.push_back({{id}});
    return id;
  }

  std::vector<Instance> finish() && {
    pass_on_paint(run_, heirs_);
    return std::move(added_);
  }

 private:
  RunContext& run_;
  const ClassInfo& kind_;
  std::multimap<ObjectId, ObjectId> heirs_;
  std::vector<Instance> added_;
};

std::vector<Instance> shatter(RunContext& run, Target target, const ClassInfo& kind,
                              const std::vector<Breakable>& breakables, Int count, bool colliders) {
  const fracture::Makeups makeups = makeups_of(run, breakables);
  const std::vector<Shard> shards =
      fracture::shatter(run.index(), makeups, static_cast<std::size_t>(count),
                        run.streams.new_key(hash_combine(target->identity, hash_text("fracture"))));
  if (shards.empty()) return {};
  const std::vector<Attachment> attachments = colliders ? find_attachments(run.scene) : std::vector<Attachment>();
  std::vector<ObjectId> changed;
  for (const auto& [id, makeup] : makeups) {
    fracture::revise(run.scene, id, fracture::clearance_of(run.scene, id), makeups);
    run.director.note(Change::Reshape, id);
    changed.push_back(id);
  }
  rebuild_colliders(run, attachments, changed);
  Pile pile(run, kind);
  for (const Shard& shard : shards) {
    const ObjectId piece = pile.add(target.id, shard, translation_matrix(shard.center));
    if (colliders) add_convex_collider(run.scene, piece);
  }
  for (const ObjectId id : changed) remove_if_empty(run, id, target.id);
  return std::move(pile).finish();
}

std::vector<Instance> drop(RunContext& run, Target parent, const ClassInfo& kind, const std::vector<ShardValue>& shards,
                           const std::vector<Bounds>& kept_clear, const std::optional<double>& ground, bool colliders) {
  constexpr double least_obstacle = 0.3;
  if (ground && !std::isfinite(*ground)) fail("the `ground` must be finite, not {}", *ground);
  if (parent.id != Scene::root && !run.director.can_bear(parent.id)) return {};
  Pile pile(run, kind);
  ObjectId holder = no_id;
  for (const ShardValue& shard : shards) {
    const std::optional<Mat4> place = fracture::resting_place(*shard, {run.index(), kept_clear, ground});
    if (!place) continue;
    if (holder == no_id)
      holder = run.scene.add(parent.id, {.name = "fallen", .identity = run.streams.new_key(hash_text("debris"))});
    const ObjectId piece = pile.add(holder, *shard, *place);
    if (colliders && largest(shard->size) * shard->scale >= least_obstacle) add_convex_collider(run.scene, piece);
  }
  return std::move(pile).finish();
}

ShardValue changed_shard(const Shard& shard, const Vec3& offset, double factor) {
  constexpr double widest_factor = 1000;
  Shard copy = shard;
  copy.center += offset;
  copy.scale *= factor;
  copy.key = hash_roughly(hash_roughly(shard.key, offset), Vec3(factor));
  if (!is_finite(copy.center)) fail("a shard cannot be moved to a place that is not finite");
  if (std::isnan(copy.scale) || copy.scale < 1 / widest_factor || copy.scale > widest_factor)
    fail("a shard can be scaled by 0.001 to 1000, not {}", copy.scale);
  return std::make_shared<const Shard>(std::move(copy));
}

std::optional<Handle> add_collider(RunContext& run, Target object) {
  if (!run.director.can_bear(object.id)) return {};
  return handle_of(add_convex_collider(run.scene, object.id));
}

void add_shards(Registry& registry) {
  registry.add_type<ShardValue>("Shard");
  registry.add({".center(shard)",
                "Where a `Shard` is. That is a loose piece, which `cut_away` gives and `drop_shards` puts down.",
                "scene.add(Prop, box(1, 1, 1)).cut_away(|_| 1.0)[0].center.y < 0.5", "true"},
               [](const ShardValue& shard) { return shard->center; });
  registry.add({".size(shard)", "The size of its bounds.",
                "scene.add(Prop, box(1, 1, 1)).cut_away(|_| 1.0)[0].size.y < 1", "true"},
               [](const ShardValue& shard) { return shard->size * shard->scale; });
  registry.add({"moved(shard, offset)", "A copy in another place, or of another size. Copies share their mesh.",
                "scene.add(Prop, box(1, 1, 1)).cut_away(|_| 1.0)[0].moved(vec3(9)).scaled(0.5).center.y > 9", "true"},
               [](const ShardValue& shard, const Vec3& offset) { return changed_shard(*shard, offset, 1); });
  registry.add({"scaled(shard, factor)"},
               [](const ShardValue& shard, double factor) { return changed_shard(*shard, Vec3(0), factor); });
}

}  // namespace

void add_destruction(Registry& registry) {
  registry.start_topic("Destruction");
  registry.add({"add_collider(object)",
                "Gives it a `Collider` below it: a convex shape of at most 26 corners around all that is drawn of it, "
                "or none if nothing is. A second call refits the first.",
                R"((scene.add(Prop, sphere(1), name = "ball").add_collider() ?? scene).name)", "ball-convcolonly"},
               [](RunContext& run, Target object) { return add_collider(run, object); });
  add_shards(registry);
  registry.add_type<Breakable>("_Breakable");
  registry.add(
      {"_breakable(object, inner, lining, thickness, solid_up_to, toughness)"},
      [](Handle object, const MaterialValue& inner, const MaterialValue& lining, double thickness, double solid_up_to,
         double toughness) { return Breakable{object, inner, lining, thickness, solid_up_to, toughness}; });
  registry.add({"_fracture(target, class, breakables, count, colliders)"},
               [](RunContext& run, Target target, ClassValue kind, const std::vector<Breakable>& breakables, Int count,
                  bool colliders) { return shatter(run, target, kind.info, breakables, count, colliders); });
  registry.add(
      {"_cut_away(target, breakables, damage, within, size, seed, debris, always_lines, colliders)"},
      [](RunContext& run, Target target, const std::vector<Breakable>& breakables, const DamageFunction& damage,
         const Bounds& within, const Vec3& size, Int seed, double debris, bool always_lines, bool colliders) {
        return cut_away(run, target, breakables,
                        {damage, within, size, static_cast<std::uint64_t>(seed), debris, always_lines}, colliders);
      });
  registry.add({"_drop(parent, class, shards, kept_clear, ground, colliders)"},
               [](RunContext& run, Target parent, ClassValue kind, const std::vector<ShardValue>& shards,
                  const std::vector<Bounds>& kept_clear, const std::optional<double>& ground,
                  bool colliders) { return drop(run, parent, kind.info, shards, kept_clear, ground, colliders); });
  registry.having(Effects::ChangesScene, {"add_collider", "_fracture", "_cut_away", "_drop"});
  registry.needing(Insight::Classes, {"_fracture", "_cut_away", "_drop"});
}

}  // namespace pfl
