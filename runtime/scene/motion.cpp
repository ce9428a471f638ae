#include "runtime/scene/motion.h"

#include <cmath>

#include <glm/gtc/quaternion.hpp>

#include "runtime/geometry/point_index.h"
#include "runtime/math/transform.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/overlay.h"

namespace pfl {
namespace {

Motions& edit_motions(Scene& scene) {
  if (scene.motions.use_count() != 1)
    scene.motions = std::make_shared<Motions>(scene.motions ? *scene.motions : Motions());
  return *scene.motions;
}

template <typename T>
std::span<const T> entries_of(const std::map<ObjectId, std::vector<T>>& entries, ObjectId id) {
  const auto found = entries.find(id);
  return found == entries.end() ? std::span<const T>() : found->second;
}

Mat4 pose_matrix(std::span<const double> key) {
  const auto vector = [&](std::size_t first) { return Vec3(key[first], key[first + 1], key[first + 2]); };
  const glm::dquat turn(key[Track::rotation + 3], vector(Track::rotation));
  return translation_matrix(vector(Track::offset)) * glm::mat4_cast(glm::normalize(turn)) *
         scaling_matrix(vector(Track::scale));
}

Model bent_model(const Scene& scene, ObjectId id, std::span<const double> weights) {
  const std::vector<const Morph*> morphs = morphs_of(bends_of(scene, id));
  Model model = scene.model(scene[id].model);
  model.origin = {};
  for (Surface& surface : model.surfaces) {
    const Geometry& shown = shown_by(*surface.geometry);
    if (shown.mesh().positions.empty()) continue;
    scene.budget().charge(shown.mesh().byte_size(), 1, "bytes of bent meshes");
    Mesh mesh = shown.mesh();
    for (std::size_t m = 0; m < morphs.size(); ++m) {
      scene.budget().poll();
      if (weights[m] == 0) continue;
      const std::vector<glm::vec3> offsets = morphs[m]->offsets_for(shown);
      for (std::size_t i = 0; i < offsets.size(); ++i) mesh.positions[i] += Vec3(offsets[i]) * weights[m];
    }
    const std::shared_ptr<const Geometry> bent = std::make_shared<const MadeGeometry>(std::move(mesh));
    surface.geometry = is_overlay(surface) ? std::make_shared<const OverlayGeometry>(bent) : bent;
  }
  return model;
}

}  // namespace

Morph::Morph(const Model& model, std::vector<glm::vec3> offsets) : offsets_(std::move(offsets)) {
  for (const Surface& surface : model.surfaces) sources_.push_back(surface.geometry);
}

std::vector<glm::vec3> Morph::offsets_for(const Geometry& geometry) const {
  auto first = offsets_.begin();
  for (const auto& source : sources_) {
    const auto end = first + std::ssize(source->mesh().positions);
    if (source.get() == &geometry) return {first, end};
    first = end;
  }
  std::vector<Vec3> points;
  for (const auto& source : sources_) std::ranges::copy(source->mesh().positions, std::back_inserter(points));
  const PointIndex index(points);
  std::vector<glm::vec3> offsets;
  for (const Vec3& position : geometry.mesh().positions) offsets.push_back(offsets_[index.nearest(position)]);
  return offsets;
}

void add_track(Scene& scene, ObjectId id, Track track) {
  scene.budget().charge(1, sizeof(Track), "motions");
  edit_motions(scene).tracks[id].push_back(std::move(track));
}

void add_bend(Scene& scene, ObjectId id, Bend bend) {
  scene.budget().charge(1, sizeof(Bend), "motions");
  std::vector<Bend>& bends = edit_motions(scene).bends[id];
  // Two growths would each take the whole plant away.
  if (bend.is_growth) std::erase_if(bends, [](const Bend& old) { return old.is_growth; });
  bends.push_back(std::move(bend));
}

std::span<const Track> tracks_of(const Scene& scene, ObjectId id) {
  return scene.motions ? entries_of(scene.motions->tracks, id) : std::span<const Track>();
}

std::span<const Bend> bends_of(const Scene& scene, ObjectId id) {
  return scene.motions && scene[id].model != no_id ? entries_of(scene.motions->bends, id) : std::span<const Bend>();
}

Mat4 mesh_frame(const Scene& scene, ObjectId id) {
  const std::span<const Mat4> copies = entries_of(scene.placements, id);
  return copies.empty() ? scene.world_transform(id) : scene.world_transform(id) * copies[0];
}

double motion_length(const Scene& scene) {
  double length = 0;
  for (ObjectId id = 0; scene.motions && id != no_id; id = scene.next_in(Scene::root, id)) {
    for (const Track& track : tracks_of(scene, id)) length = std::max(length, track.poses->times.back());
    for (const Bend& bend : bends_of(scene, id)) length = std::max(length, bend.weights->times.back());
  }
  return length;
}

std::vector<const Morph*> morphs_of(std::span<const Bend> bends) {
  std::vector<const Morph*> morphs;
  for (const Bend& bend : bends)
    for (const auto& morph : bend.morphs) morphs.push_back(morph.get());
  return morphs;
}

Curve weights_of(std::span<const Bend> bends, double length, const Budget& budget) {
  std::vector<Curve> curves;
  std::vector<bool> is_stage;
  for (const Bend& bend : bends) {
    curves.push_back(fitted(*bend.weights, length, budget));
    is_stage.insert(is_stage.end(), bend.morphs.size(), bend.is_growth);
  }
  Curve all = side_by_side(curves, budget);
  for (std::size_t first = 0; first < all.values.size(); first += is_stage.size()) {
    double grown = 1;
    for (std::size_t i = 0; i < is_stage.size(); ++i) grown -= is_stage[i] ? all.values[first + i] : 0;
    for (std::size_t i = 0; i < is_stage.size(); ++i) all.values[first + i] *= is_stage[i] ? 1 : grown;
  }
  return all;
}

void freeze(Scene& scene, ObjectId top, double seconds) {
  const double length = motion_length(scene);
  if (length == 0) return;
  // The end of the loop is the end of what plays once, and not its start.
  const double time = seconds > length ? std::fmod(seconds, length) : seconds;
  for (const ObjectId id : contents_of(scene, top)) {
    if (!has_motion(scene, id)) continue;
    Mat4 move(1);
    for (const Track& track : tracks_of(scene, id))
      move = track.frame * pose_matrix(fitted(*track.poses, length, scene.budget()).at(time)) *
             glm::inverse(track.frame) * move;
    scene.set_transform(id, scene[id].transform.matrix() * move);
    if (const std::span<const Bend> bends = bends_of(scene, id); !bends.empty())
      scene.set_model(id, scene.intern(bent_model(scene, id, weights_of(bends, length, scene.budget()).at(time))));
    edit_motions(scene).tracks.erase(id);
    edit_motions(scene).bends.erase(id);
  }
}

}  // namespace pfl
