#include "runtime/classify/survey.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/parallel.h"
#include "runtime/math/transform.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/parts.h"

namespace pfl::classify {
namespace {

/// A node's name outranks its material's, but for what is set into the thing that it names.
bool material_speaks(const Claim& node, const Claim& material) {
  if (!material) return false;
  if (material.is_settled()) return true;
  if (!node || node.use == Use::Whole) return true;
  if (node.is_settled()) return false;
  if (node.use == Use::Land) return material.use == Use::Land && material.class_id != node.class_id && node.is_plural;
  return (node.use == Use::Wall || node.use == Use::Roof) && is_opening(material.use);
}

bool needs_survey(const Placement& placement, const Classes& classes) {
  const Claim& claim = *placement.claim;
  if (!claim || placement.claimant == no_id || is_structural(claim.use) || claim.use == Use::Whole) return true;
  return claim.is_plural || (!claim.is_settled() && classes.is(claim.class_id, "Table"));
}

}  // namespace

std::vector<ObjectId> shown_by_size(const Scene& scene, const Naming& names) {
  std::vector<ObjectId> objects;
  for (ObjectId id = 1; id < scene.id_count(); ++id)
    if (scene[id].model != no_id && is_open_to_inference(scene[id]) && names.owners_claim(id).use != Use::Unseen &&
        !names.bounds[id].is_empty())
      objects.push_back(id);
  // By size and identity, so that the order of the file's nodes decides nothing.
  std::ranges::sort(objects, std::greater(),
                    [&](ObjectId id) { return std::pair(glm::length(names.bounds[id].size()), scene[id].identity); });
  return objects;
}

Survey::Survey(const Scene& surveyed, const Naming& names, const Classes& classes, double scale, const Sample& sample)
    : scene(surveyed), own_bounds(surveyed.id_count()) {
  const std::vector<Mat4> worlds = world_transforms(scene);
  const ClassId glass = classes["Glass"];
  std::vector<PlacedMesh> meshes;
  std::vector<bool> is_surveyed;
  std::size_t triangles = 0;
  for (const ObjectId id : sample.objects) {
    const std::vector<Surface>& surfaces = scene.model(scene[id].model).surfaces;
    Index visits = 0;
    visit_own_meshes(scene, id, scaling_matrix(Vec3(scale)) * worlds[id], [&](const Mesh& mesh, const Mat4& frame) {
      Placement placement{.object = id, .surface = static_cast<Index>(visits++ % surfaces.size())};
      if (mesh.triangles.empty() || !is_finite(frame * 1e100)) return;
      placement.material = surfaces[placement.surface].material;
      const MaterialNaming& material = names.materials[placement.material];
      const bool by_material = material_speaks(names.owners_claim(id), material.claim);
      placement.claim = by_material ? &material.claim : &names.owners_claim(id);
      placement.claimant = by_material ? no_id : names.owners[id];
      const std::optional<ClassId> substance = material.substance ? material.substance : names.substances[id];
      const Material& look = scene.material(placement.material);
      placement.is_glass = (substance && classes.is(*substance, glass)) || look.color.a < 0.9 ||
                           opacity_of(look) == Opacity::Transmissive;
      is_surveyed.push_back(needs_survey(placement, classes) && !scene.placements.contains(id) &&
                            triangles < sample.most_triangles);
      if (is_surveyed.back()) triangles += mesh.triangles.size();
      placements.push_back(placement);
      meshes.push_back({&mesh, frame});
    });
  }
  scene.budget().check_room(triangles, sizeof(Patch), "working out what the scene's meshes are");
  rays_ = std::make_unique<RayIndex>(std::move(meshes), scene.budget());
  find_topologies(is_surveyed);
  for (Index placement = 0; placement < placements.size(); ++placement) add_patches(placement);
  parallel_for(scene.budget(), patches.size(), [this](std::size_t id) { measure(static_cast<Index>(id)); });
  measure_pieces_and_objects();
}

void Survey::measure_pieces_and_objects() {
  std::vector<Indices> by_object(scene.id_count());
  std::vector<BoxIndex::Entry> boxes;
  boxes.reserve(patches.size());
  for (Index id = 0; id < patches.size(); ++id) {
    const Patch& patch = patches[id];
    Piece& piece = pieces[patch.piece];
    piece.patches.push_back(id);
    piece.bounds.include(patch.bounds);
    piece.area += patch.area;
    own_bounds[placement_of(id).object].include(patch.bounds);
    by_object[placement_of(id).object].push_back(id);
    boxes.push_back({patch.bounds, id});
  }
  patch_tree_ = BoxIndex(std::move(boxes));
  parallel_for(scene.budget(), pieces.size(),
               [this](std::size_t id) { pieces[id].size = size_of(pieces[id].patches); });
  own_sizes.resize(by_object.size());
  parallel_for(scene.budget(), by_object.size(), [&](std::size_t id) { own_sizes[id] = size_of(by_object[id]); });
}

void Survey::find_topologies(const std::vector<bool>& is_surveyed) {
  std::map<std::pair<const Geometry*, MaterialId>, const Topology*> known;
  std::vector<Surface> surfaces;
  std::vector<MaterialId> materials;
  for (Index id = 0; id < placements.size(); ++id) {
    if (!is_surveyed[id]) continue;
    const Surface& surface = scene.model(scene[placements[id].object].model).surfaces[placements[id].surface];
    const Topology*& topology = known[{surface.geometry.get(), surface.material}];
    if (!topology) {
      topology = &topologies_.emplace_back();
      surfaces.push_back(surface);
      materials.push_back(surface.material);
    }
    placements[id].topology = topology;
  }
  const ColorSampler colors(scene, materials);
  parallel_for(scene.budget(), surfaces.size(),
               [&](std::size_t i) { topologies_[i] = find_topology(surfaces[i], colors); });
}

void Survey::add_patches(Index placement) {
  placements[placement].first_patch = static_cast<Index>(patches.size());
  const Topology* topology = placements[placement].topology;
  if (!topology) return;
  const auto first_piece = static_cast<Index>(pieces.size());
  pieces.resize(first_piece + topology->piece_count, {.placement = placement});
  for (const Topology::Region& region : topology->regions)
    patches.push_back({.placement = placement, .piece = first_piece + region.piece, .tint = region.tint});
}

void Survey::measure(Index id) {
  Patch& patch = patches[id];
  const Topology::Region& region = region_of(id);
  Vec3 sum(0);
  for (const Index triangle : region.triangles) {
    const Corners points = corners(patch.placement, triangle);
    for (const Vec3& point : points) patch.bounds.include(point);
    sum += area_normal(points);
  }
  const Corners largest = corners(patch.placement, region.triangles[0]);
  patch.point = (largest[0] + largest[1] + largest[2]) / 3.0;
  patch.area = glm::length(sum) / 2;
  if (patch.area > 0) patch.normal = sum / (2 * patch.area);
  double border = 0;
  for (const auto& [from, to] : region.border)
    border += glm::distance(vertex(patch.placement, from), vertex(patch.placement, to));
  patch.breadth = border > 0 ? 2 * patch.area / border : std::sqrt(patch.area);
}

const Topology::Region& Survey::region_of(Index patch) const {
  return placement_of(patch).topology->regions[patch - placement_of(patch).first_patch];
}

Indices Survey::neighbors(Index patch) const {
  Indices found = region_of(patch).neighbors;
  for (Index& neighbor : found) neighbor += placement_of(patch).first_patch;
  return found;
}

Vec3 Survey::vertex(Index placement, Index index) const {
  const PlacedMesh& placed = rays_->meshes()[placement];
  return transform_point(placed.transform, placed.mesh->positions[index]);
}

Corners Survey::corners(Index placement, Index triangle) const {
  const PlacedMesh& placed = rays_->meshes()[placement];
  const Triangle& at = placed.mesh->triangles[triangle];
  const bool is_mirrored = glm::determinant(Mat3(placed.transform)) < 0;
  return {vertex(placement, at[0]), vertex(placement, at[is_mirrored ? 2 : 1]),
          vertex(placement, at[is_mirrored ? 1 : 2])};
}

std::vector<Vec3> Survey::points_on(Index patch, std::size_t count) const {
  if (count == 1) return {patches[patch].point};
  // The steps of a sequence that fills a square evenly.
  constexpr Vec2 steps(0.7548776662466927, 0.5698402909980532);
  std::vector<Vec3> points;
  double covered = 0;
  for (const Index triangle : region_of(patch).triangles) {
    const Corners at = corners(patches[patch].placement, triangle);
    covered += glm::length(area_normal(at)) / 2;
    while (points.size() < count &&
           (static_cast<double>(points.size()) + 0.5) * patches[patch].area <= covered * static_cast<double>(count)) {
      Vec2 weights = glm::fract(steps * static_cast<double>(points.size()) + 0.3);
      if (weights.x + weights.y > 1) weights = 1.0 - weights;
      weights = weights * 0.91 + 0.03;
      points.push_back(point_at(at, weights));
    }
  }
  return points;
}

std::vector<Vec3> Survey::outline_of(const Piece& piece) const {
  constexpr std::size_t most_patches = 8;
  std::vector<Vec3> points;
  const std::size_t count = std::min(piece.patches.size(), most_patches);
  for (std::size_t i = 0; i < count; ++i) {
    const Index patch = piece.patches[i * piece.patches.size() / count];
    const Corners at = corners(piece.placement, region_of(patch).triangles[0]);
    points.insert(points.end(), {at[i % 3], at[(i + 1) % 3], patches[patch].point});
  }
  return points;
}

Bounds Survey::bounds_along(Index patch, const Mat3& axes) const {
  Bounds bounds;
  bounds.include(patches[patch].point * axes);
  for (const auto& edge : region_of(patch).border) bounds.include(vertex(patches[patch].placement, edge.first) * axes);
  return bounds;
}

Bounds Survey::bounds_of(const Indices& some_patches) const {
  Bounds bounds;
  for (const Index patch : some_patches) bounds.include(patches[patch].bounds);
  return bounds;
}

double Survey::area_of(const Indices& some_patches) const {
  double area = 0;
  for (const Index patch : some_patches) area += patches[patch].area;
  return area;
}

Mat3 Survey::axes_of(const Indices& some_patches) const {
  const auto upright_area = [this](Index id) { return std::abs(patches[id].normal.y) < 0.5 ? patches[id].area : 0; };
  const auto side = std::ranges::max_element(some_patches, {}, upright_area);
  if (side == some_patches.end()) return Mat3(1);
  Vec3 across = patches[*side].normal;
  if (upright_area(*side) == 0 && !region_of(*side).border.empty()) {
    const auto [from, to] = region_of(*side).border[0];
    across = vertex(patches[*side].placement, to) - vertex(patches[*side].placement, from);
  }
  across.y = 0;
  return glm::length(across) > 0 ? axes_facing(glm::normalize(across)) : Mat3(1);
}

Vec3 Survey::size_of(const Indices& some_patches) const {
  const Mat3 axes = axes_of(some_patches);
  Bounds box;
  for (const Index patch : some_patches) box.include(bounds_along(patch, axes));
  const Vec3 size = box.is_empty() ? Vec3(0) : box.size();
  return {std::max(size.x, size.z), size.y, std::min(size.x, size.z)};
}

std::optional<PatchHit> Survey::as_patch_hit(const std::optional<RayHit>& hit) const {
  if (!hit) return std::nullopt;
  const Placement& placement = placements[hit->placement];
  return PatchHit{placement.topology ? placement.first_patch + placement.topology->region_of[hit->triangle] : no_id,
                  hit->distance};
}

HitFilter Survey::as_hit_filter(const PatchFilter& accepts) const {
  if (!accepts) return {};
  return [this, &accepts](const RayHit& hit) {
    const Placement& placement = placements[hit.placement];
    return placement.topology && accepts(placement.first_patch + placement.topology->region_of[hit.triangle]);
  };
}

std::optional<PatchHit> Survey::cast(const Ray& ray, const PatchFilter& accepts) const {
  return as_patch_hit(rays_->cast(ray, as_hit_filter(accepts)));
}

std::optional<PatchHit> Survey::nearest(const Vec3& point, double within, const PatchFilter& accepts) const {
  return as_patch_hit(rays_->nearest(point, within, as_hit_filter(accepts)));
}

bool Survey::is_front(const RayHit& hit, const Vec3& direction) const {
  return glm::dot(area_normal(corners(hit.placement, hit.triangle)), direction) < 0;
}

std::optional<std::pair<bool, double>> Survey::first_face(const Ray& ray) const {
  const std::optional<RayHit> hit = rays_->cast(ray);
  if (!hit) return std::nullopt;
  // Some exporters write each face twice, once for each side.
  const auto has_twin = [&] {
    const Ray around{ray.origin, ray.direction, std::max(hit->distance - 1e-3, 0.0), hit->distance + 1e-3};
    return rays_->is_blocked(around, [&](const RayHit& other) { return is_front(other, ray.direction); });
  };
  return std::pair(is_front(*hit, ray.direction) || has_twin(), hit->distance);
}

std::vector<Indices> Survey::clusters(const Indices& some_patches, double gap) const {
  // The patches of one piece stay together, which also leaves far fewer boxes to compare.
  std::map<Index, Indices> by_piece;
  for (const Index patch : some_patches) by_piece[patches[patch].piece].push_back(patch);
  std::vector<const Indices*> units;
  std::vector<BoxIndex::Entry> boxes;
  for (const auto& [piece, members] : by_piece) {
    boxes.push_back({bounds_of(members), static_cast<Index>(units.size())});
    units.push_back(&members);
  }
  const BoxIndex tree(boxes);
  DisjointSets sets(units.size());
  for (const auto& [box, unit] : boxes) {
    scene.budget().poll();
    for (const Index other : tree.touching(grown(box, gap))) sets.join(unit, other);
  }
  std::vector<Indices> found;
  for (const Indices& set : sets.sort_into_sets(indices_below(units.size()))) {
    Indices& cluster = found.emplace_back();
    for (const Index unit : set) cluster.insert(cluster.end(), units[unit]->begin(), units[unit]->end());
  }
  return found;
}

bool is_wheel(const Survey& survey, const Piece& piece) {
  const Vec3& size = piece.size;
  if (piece.patches.size() < 8 || std::abs(size.x - size.y) > 0.15 * size.y || size.z > 0.8 * size.y) return false;
  double slanted = 0;
  for (const Index id : piece.patches)
    if (std::abs(std::abs(survey.patches[id].normal.y) - 0.6) < 0.35) slanted += survey.patches[id].area;
  return slanted > 0.08 * piece.area;
}

Mat3 axes_facing(const Vec3& normal) {
  const Vec3 along = std::abs(normal.y) > 0.999 ? glm::cross(normal, Vec3(0, 0, 1)) : glm::cross(up, normal);
  const Vec3 right = glm::normalize(along);
  return {right, glm::cross(normal, right), normal};
}

}  // namespace pfl::classify
