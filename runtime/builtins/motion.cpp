// What `std.motion` builds on: keys for objects, and morphs for their meshes.
#include "runtime/scene/motion.h"

#include <bit>

#include <glm/gtc/quaternion.hpp>

#include "runtime/base/hash.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/derive/lsystem/sprouting.h"
#include "runtime/math/transform.h"
#include "runtime/scene/coats.h"
#include "runtime/scene/groups.h"

namespace pfl {

template <>
struct OpaqueContent<Morph> {
  static constexpr const char* name = "_Morph";
  /// It is charged when it is made, as the scene keeps it.
  static std::size_t byte_size(const Morph&) { return 0; }
};

namespace {

using Morphs = std::vector<std::shared_ptr<const Morph>>;

bool fits_a_file(const Vec3& v) { return is_finite(Vec3(glm::vec3(v))); }

/// The keys are evenly spaced, with the last at the end.
std::shared_ptr<const Curve> even_curve(Budget& budget, const std::vector<double>& values, std::size_t width,
                                        double seconds, bool repeats) {
  const std::size_t count = values.size() / width;
  if (count < 2 || values.size() % width != 0 || !(seconds > 0)) throw InternalError("a motion needs two whole keys");
  budget.charge(values.size() + count, sizeof(double), "the keys of motions");
  Curve curve{.repeats = repeats};
  for (std::size_t i = 0; i < count; ++i) {
    const double time = seconds * static_cast<double>(i) / static_cast<double>(count - 1);
    const std::span<const double> key = std::span(values).subspan(i * width, width);
    for (const double number : key)
      if (!fits_a_file(Vec3(number)))
        throw Error(fmt::format("at {:.3g} s, the motion has a number that is not finite, or too large for glTF", time),
                    "look for a division by zero");
    curve.add_key(time, key);
  }
  return std::make_shared<const Curve>(std::move(curve));
}

/// A group or the scene is no node, so those that it stands for move.
std::vector<ObjectId> moving_with(const Scene& scene, ObjectId id) {
  std::vector<ObjectId> moving;
  if (id == Scene::root) {
    for (id = scene[id].first_child; id != no_id; id = scene[id].next_sibling) moving.push_back(id);
  } else {
    moving = carriers_of(scene, id);
  }
  std::erase_if(moving,
                [&](ObjectId one) { return scene[one].kind == ObjectKind::Group && scene[one].first_child == no_id; });
  return moving;
}

void key_poses(RunContext& run, Target object, const Vec3& pivot, const std::vector<Vec3>& poses, double seconds,
               bool repeats) {
  if (!fits_a_file(pivot)) fail("the pivot of a motion must be finite");
  const double factor = run.director.change_factor(object.id);
  std::vector<double> values;
  glm::dquat last(1, 0, 0, 0);
  for (std::size_t i = 0; i + 2 < poses.size(); i += 3) {
    const Vec3 offset = poses[i] * factor;
    const glm::dquat turn = glm::quat_cast(euler_rotation(poses[i + 1] * factor));
    last = glm::dot(turn, last) < 0 ? -turn : turn;
    const Vec3 scale = factor == 1 ? poses[i + 2] : glm::mix(Vec3(1), poses[i + 2], factor);
    values.insert(values.end(),
                  {offset.x, offset.y, offset.z, last.x, last.y, last.z, last.w, scale.x, scale.y, scale.z});
  }
  const auto curve = even_curve(run.scene.budget(), values, Track::width, seconds, repeats);
  if (!run.director.allows(Change::Move, object.id)) return;
  for (const ObjectId id : moving_with(run.scene, object.id)) {
    const Mat4 frame = glm::inverse(run.scene.world_transform(id)) * translation_matrix(pivot);
    if (is_finite(frame)) add_track(run.scene, id, {frame, curve});
  }
}

std::size_t vertex_count(Target object) {
  std::size_t count = 0;
  for (const Surface& surface : surfaces_of(object.scene, object.id))
    count += surface.geometry->mesh().positions.size();
  return count;
}

std::vector<Handle> meshes_to_bend(Target top) {
  std::vector<Handle> meshes;
  for (const ObjectId id : contents_of(top.scene, top.id)) {
    const Target object{top.scene, id};
    if ((is_drawn(object->role) || object->role == Role::LowerDetail) && vertex_count(object) > 0 &&
        is_finite(glm::inverse(mesh_frame(top.scene, id))))
      meshes.push_back({id});
  }
  return meshes;
}

std::vector<Vec3> vertices_of(Target object) {
  const Mat4 frame = mesh_frame(object.scene, object.id);
  std::vector<Vec3> points;
  for (const Surface& surface : surfaces_of(object.scene, object.id))
    for (const Vec3& position : surface.geometry->mesh().positions) points.push_back(transform_point(frame, position));
  return points;
}

std::shared_ptr<const Morph> make_morph(Target object, const std::vector<Vec3>& offsets) {
  if (offsets.empty() || offsets.size() != vertex_count(object))
    throw Error("the mesh has changed while its bend was worked out", "a function of points should change no object");
  object.scene.budget().charge(offsets.size(), sizeof(glm::vec3), "the offsets of bent meshes");
  const Mat3 to_mesh = glm::inverse(Mat3(mesh_frame(object.scene, object.id)));
  std::vector<glm::vec3> own;
  for (const Vec3& offset : offsets)
    if (!is_finite(Vec3(own.emplace_back(to_mesh * offset))))
      throw Error("a bend has an offset that is not finite, or too large for glTF", "look for a division by zero");
  return std::make_shared<const Morph>(object.scene.model(object->model), std::move(own));
}

void key_weights(RunContext& run, Target object, const Morphs& morphs, std::vector<double> weights, double seconds,
                 bool repeats, bool is_growth) {
  if (morphs.empty()) return;
  for (double& weight : weights) weight *= is_growth ? 1 : run.director.change_factor(object.id);
  const auto curve = even_curve(run.scene.budget(), weights, morphs.size(), seconds, repeats);
  if (run.director.allows(Change::Reshape, object.id)) add_bend(run.scene, object.id, {morphs, curve, is_growth});
}

/// Addresses only tell equal geometry from other, and reach no output.
Int geometry_key(Target object) {
  std::uint64_t key = 0;
  for (const Surface& surface : surfaces_of(object.scene, object.id))
    key = hash_combine(key, std::bit_cast<std::uintptr_t>(surface.geometry.get()));
  return static_cast<Int>(key);
}

}  // namespace

void add_motion(Registry& registry) {
  registry.start_topic("Motion");
  registry.add_type<std::shared_ptr<const Morph>>("_Morph");
  // Each pose is an offset, the degrees of a turn and a scale.
  registry.add({"_key_poses(object, pivot, poses, seconds, repeats)"},
               [](RunContext& run, Target object, const Vec3& pivot, const std::vector<Vec3>& poses, double seconds,
                  bool repeats) { key_poses(run, object, pivot, poses, seconds, repeats); });
  registry.add(
      {"_key_weights(object, morphs, weights, seconds, repeats, is_growth)"},
      [](RunContext& run, Target object, const Morphs& morphs, const std::vector<double>& weights, double seconds,
         bool repeats, bool is_growth) { key_weights(run, object, morphs, weights, seconds, repeats, is_growth); });
  registry.add({"_meshes_to_bend(object)"}, [](Target object) { return meshes_to_bend(object); });
  registry.add({"_mesh_frame(object)"}, [](Target object) { return mesh_frame(object.scene, object.id); });
  registry.add({"_geometry_key(object)"}, [](Target object) { return geometry_key(object); });
  registry.add({"_vertices(object)"}, [](Target object) { return vertices_of(object); });
  registry.add({"_morph(object, offsets)"},
               [](Target object, const std::vector<Vec3>& offsets) { return make_morph(object, offsets); });
  registry.add({"_growth_stages(meshes, count)"}, [](RunContext& run, const std::vector<Handle>& meshes, Int count) {
    return growth_stages(run.scene, ids_of(meshes), static_cast<std::size_t>(count));
  });
  registry.add({"_freeze(object, seconds)"},
               [](Target object, double seconds) { freeze(object.scene, object.id, seconds); });
  registry.having(Effects::ChangesScene, {"_key_poses", "_key_weights", "_freeze"});
  registry.needing(Insight::Scale, {"_key_poses", "_vertices", "_mesh_frame", "_growth_stages"});
}

}  // namespace pfl
