#include "runtime/spatial/scene_index.h"

#include <algorithm>

#include "runtime/scene/groups.h"
#include "runtime/scene/looks.h"

namespace pfl {
namespace {

constexpr std::size_t most_recent = 32;
/// With its share of the lists, and of the stale patches that they still hold.
constexpr std::size_t patch_bytes = 2 * sizeof(Patch);

/// Grown by more than the rounding of any point computed on its triangles.
Bounds padded(const Bounds& box) {
  const double margin = 1e-12 * (largest(glm::abs(box.min)) + largest(glm::abs(box.max)));
  return {box.min - margin, box.max + margin};
}

/// Stops when `visit` returns false.
template <typename Visit>
void visit_contents(const Scene& scene, ObjectId top, const Visit& visit) {
  for (const ObjectId carrier : carriers_of(scene, top))
    for (ObjectId id = carrier; id != no_id; id = scene.next_in(carrier, id))
      if (!visit(id)) return;
}

}  // namespace

SceneIndex::SceneIndex(Scene& scene)
    : scene_(scene),
      point_mesh_(std::make_shared<MadeGeometry>(Mesh{.positions = {Vec3(0)}, .triangles = {{0, 0, 0}}}),
                  scene.budget()) {}

SceneIndex::~SceneIndex() { scene_.budget().refund(patch_count_ * patch_bytes); }

void SceneIndex::update_partly(const std::function<bool(ObjectId)>& can_wait, std::span<const ObjectId> needed) {
  const std::optional<std::vector<ObjectId>> changes = scene_.take_changes();
  const bool renews_all = !changes || update_count_ == 0;
  if (!renews_all && changes->empty() && waiting_.empty()) return;
  ++update_count_;
  by_object_.resize(scene_.id_count());
  renewed_in_.resize(scene_.id_count());
  for (const ObjectId top : needed) {
    visit_contents(scene_, top, [&](ObjectId id) {
      renew(id);
      return true;
    });
  }
  const auto renew_or_wait = [&](ObjectId id) {
    if (!can_wait || !by_object_[id].empty() || !can_wait(id)) {
      renew(id);
    } else if (std::exchange(renewed_in_[id], update_count_) != update_count_) {
      waiting_.push_back(id);
    }
  };
  if (renews_all) {
    waiting_.clear();
    for (ObjectId id = 0; id < scene_.id_count(); ++id) renew_or_wait(id);
  } else {
    for (const ObjectId top : *changes) {
      if (renewed_in_[top] == update_count_) continue;
      for (ObjectId id = top; id != no_id; id = scene_.next_in(top, id)) renew_or_wait(id);
    }
  }
  if (!can_wait)
    for (const ObjectId id : std::exchange(waiting_, {})) renew(id);
  if (recent_.size() > most_recent || stale_count_ > patch_count_ + most_recent) merge_levels();
}

void SceneIndex::renew(ObjectId id) {
  if (std::exchange(renewed_in_[id], update_count_) == update_count_) return;
  Patches& patches = by_object_[id];
  for (const auto& patch : patches) patch->is_stale = true;
  stale_count_ += patches.size();
  patch_count_ -= patches.size();
  scene_.budget().refund(patches.size() * patch_bytes);
  patches.clear();
  if (scene_[id].is_removed) return;
  patches = patches_of(id);
  patch_count_ += patches.size();
  if (is_drawn(scene_[id].role)) recent_.insert(recent_.end(), patches.begin(), patches.end());
}

SceneIndex::Patches SceneIndex::patches_of(ObjectId id) {
  Budget& budget = scene_.budget();
  budget.poll();
  const std::array world{scene_.world_transform(id)};
  Patches patches;
  if (scene_[id].model != no_id) {
    const auto placed = scene_.placements.find(id);
    const bool is_copied = placed != scene_.placements.end();
    for (const Surface& surface : scene_.model(scene_[id].model).surfaces) {
      const SearchedMesh& mesh = meshes_.try_emplace(surface.geometry.get(), surface.geometry, budget).first->second;
      const auto [glass, is_new] = is_glass_.try_emplace(surface.material);
      if (is_new) glass->second = is_see_through(scene_.material(surface.material));
      for (const Mat4& placement : is_copied ? std::span<const Mat4>(placed->second) : std::span<const Mat4>(world)) {
        const Mat4 transform = is_copied ? world[0] * placement : placement;
        const Bounds box = padded(transformed_bounds(mesh.bounds(), transform));
        if (!is_finite(box.size())) continue;
        budget.check_room(patches.size() + 1, patch_bytes, "the index for spatial queries");
        const auto order = static_cast<std::uint32_t>(patches.size());
        patches.push_back(std::make_shared<Patch>(Patch{&mesh, transform, box, id, order, glass->second}));
      }
    }
  }
  if (patches.empty() && id != Scene::root && is_finite(world[0])) patches.push_back(point_patch(world[0][3], id));
  budget.charge(patches.size(), patch_bytes, "the index for spatial queries");
  return patches;
}

std::shared_ptr<Patch> SceneIndex::point_patch(const Vec3& point, ObjectId id) const {
  return std::make_shared<Patch>(Patch{.source = &point_mesh_,
                                       .transform = translation_matrix(point),
                                       .box = {point, point},
                                       .object = id,
                                       .is_point = true});
}

void SceneIndex::merge_levels() {
  Patches patches = std::exchange(recent_, {});
  const auto drop_stale = [&] { std::erase_if(patches, [](const auto& patch) { return patch->is_stale; }); };
  drop_stale();
  const bool merges_all = stale_count_ > patch_count_;
  if (merges_all) stale_count_ = 0;
  while (!levels_.empty() && (merges_all || levels_.back().patches.size() <= 2 * patches.size())) {
    patches.insert(patches.end(), levels_.back().patches.begin(), levels_.back().patches.end());
    levels_.pop_back();
  }
  drop_stale();
  if (patches.size() <= most_recent / 2) {
    recent_ = std::move(patches);
    return;
  }
  Bounds all;
  std::vector<Vec3> centers;
  centers.reserve(patches.size());
  for (const auto& patch : patches) {
    all.include(patch->box);
    centers.push_back(patch->box.center());
  }
  auto tree = std::make_unique<BoxTree>(
      FloatFrame(all, std::move(centers)), patches.size(), [&](std::uint32_t i) { return patches[i]->box; },
      scene_.budget());
  levels_.push_back({std::move(patches), std::move(tree)});
}

Body SceneIndex::body_of(ObjectId id, ObjectId except) const {
  if (except == id || !belongs_to(scene_, except, id)) except = no_id;
  Body drawn{id};
  Body hidden{id};
  visit_contents(scene_, id, [&](ObjectId inner) {
    if (belongs_to(scene_, inner, except)) return true;
    Body& body = is_drawn(scene_[inner].role) ? drawn : hidden;
    for (const auto& patch : by_object_[inner]) {
      if (patch->is_point) continue;
      body.patches.push_back(patch);
      body.box.include(patch->box);
    }
    return true;
  });
  if (!drawn.patches.empty()) return drawn;
  if (!hidden.patches.empty()) return hidden;
  const Vec3 position = scene_.world_transform(id)[3];
  return {id, {point_patch(position, id)}, {position, position}};
}

Body SceneIndex::body_at(const Vec3& point) const { return {no_id, {point_patch(point, no_id)}, {point, point}}; }

bool SceneIndex::has_triangles(ObjectId id) const {
  bool is_found = false;
  visit_contents(scene_, id, [&](ObjectId inner) {
    is_found = !by_object_[inner].empty() && !by_object_[inner][0]->is_point;
    return !is_found;
  });
  return is_found;
}

std::optional<PatchHit> SceneIndex::cast(const Ray& ray, const PatchFilter& counts, FirstHit::Filter accepts) const {
  scene_.budget().poll();
  FirstHit first(ray, std::move(accepts));
  double reach = ray.far;
  const auto meet = [&](const Patch& patch) {
    if (patch.is_stale || !clip_to_box(ray.origin, ray.direction, {ray.near, reach}, patch.box)) return reach;
    if (counts(patch)) reach = first.meet(patch);
    return reach;
  };
  for (const Level& level : levels_)
    level.tree->along({ray.origin, ray.direction, ray.near, reach},
                      [&](std::uint32_t i) { return meet(*level.patches[i]); });
  for (const auto& patch : recent_) meet(*patch);
  return first.hit();
}

void SceneIndex::around(const Bounds& box, double reach, const PatchVisitor& visit) const {
  scene_.budget().poll();
  const double radius = glm::length(box.size()) / 2;
  const auto meet = [&](const Patch& patch) {
    if (!patch.is_stale && box_distance(box, patch.box) <= with_slack(reach)) reach = visit(patch);
    return with_slack(radius + reach);
  };
  for (const Level& level : levels_)
    level.tree->around(box.center(), with_slack(radius + reach),
                       [&](std::uint32_t i) { return meet(*level.patches[i]); });
  for (const auto& patch : recent_) meet(*patch);
}

}  // namespace pfl
