#include "runtime/render/stage.h"

#include "runtime/base/error.h"
#include "runtime/math/transform.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/overlay.h"

namespace pfl::rendering {
namespace {

/// Bluish, so that neither white nor grey things are lost against it.
constexpr vec3 ground_color{0.41F, 0.455F, 0.52F};
/// Of the coordinates of a triangle: what a ray must keep away from it, so that rounding does not make it hit again.
constexpr float rounding = 4e-6F;
constexpr int most_panes = 12;

Viewpoint with_lengths_times(Viewpoint viewpoint, double factor) {
  viewpoint.position *= factor;
  viewpoint.near *= factor;
  viewpoint.far *= factor;
  if (viewpoint.orthographic_height) *viewpoint.orthographic_height *= factor;
  return viewpoint;
}

void request_textures(const MaterialDetails& details, bool with_colors, TextureSet& textures) {
  const auto request = [&](const std::optional<TextureUse>& use, Encoding encoding) {
    if (use) textures.request(*use, encoding);
  };
  if (with_colors || details.alpha_mode != AlphaMode::Opaque) request(details.color, Encoding::Srgb);
  if (!with_colors || details.is_unlit) return;
  request(details.emissive, Encoding::Srgb);
  for (const auto* use : {&details.metallic_roughness, &details.normal, &details.transmission_map})
    request(*use, Encoding::Linear);
}

}  // namespace

Ray beyond(Ray ray, const RayHit& hit) {
  ray.near = hit.distance + rounding * (hit.distance + 0.01);
  return ray;
}

void visit_drawn(const Scene& scene, const std::function<void(ObjectId, const Mat4&)>& visit) {
  const std::vector<Mat4> worlds = world_transforms(scene);
  for (ObjectId id = Scene::root; id != no_id; id = scene.next_in(Scene::root, id))
    if (is_drawn(scene[id].role) && is_finite(worlds[id])) visit(id, worlds[id]);
}

Stage::Stage(const Scene& scene, bool with_colors) : scene_(scene), textures_(scene.budget()) {
  std::vector<PlacedMesh> meshes = collect_pieces(with_colors);
  textures_.decode(with_colors);
  for (auto& [key, coat] : coats_) {
    coat.bind(textures_, *key.first, with_colors);
    lets_light_through_ |= coat.has_holes || coat.is_overlay || coat.details->transmission > 0;
    has_lace_ |= coat.is_lace;
  }

  subject_ = find_subject(meshes, budget());
  origin_ = subject_.bounds.center();
  metres_ = glm::length(subject_.bounds.size()) / 2;
  if (!std::isfinite(metres_)) fail("the scene is too large to draw");
  if (metres_ == 0) metres_ = 1;
  for (Vec3& point : subject_.outline) point = from_scene(point);
  subject_.bounds = {from_scene(subject_.bounds.min), from_scene(subject_.bounds.max)};
  for (const std::size_t piece : subject_.backdrops) pieces_[piece].is_backdrop = lets_light_through_ = true;

  const Mat4 to_stage = scaling_matrix(Vec3(1 / metres_)) * translation_matrix(-origin_);
  for (PlacedMesh& placed : meshes) placed.transform = to_stage * placed.transform;
  index_ = std::make_unique<RayIndex>(std::move(meshes), scene.budget());
}

std::vector<PlacedMesh> Stage::collect_pieces(bool with_colors) {
  std::vector<PlacedMesh> meshes;
  const auto add = [&](ObjectId id, const Surface& surface, const Mat4& place) {
    if (!with_colors && is_overlay(surface)) return;
    const Geometry& geometry = shown_by(*surface.geometry);
    const Mesh& mesh = geometry.mesh();
    if (mesh.triangles.empty() || !is_finite(place)) return;
    const Material& material = scene_.material(surface.material);
    const auto [details, is_new] = details_.try_emplace(surface.material);
    if (is_new) details->second = details_of(material);
    Coat& coat = coats_[{&geometry, surface.material}];
    coat = {.material = &material, .details = &details->second, .is_overlay = is_overlay(surface)};
    const Mat3 m(place);
    const Mat3 turn = cofactors(m);
    const double size = glm::length(turn[0]) + glm::length(turn[1]) + glm::length(turn[2]);
    if (size == 0) return;
    const bool is_mirrored = glm::determinant(m) < 0;
    budget().check_room(pieces_.size() + 1, 2 * (sizeof(Piece) + sizeof(PlacedMesh)), "the objects of the picture");
    pieces_.push_back({id, &coat, turn / (is_mirrored ? -size : size), is_mirrored});
    meshes.push_back({&mesh, place});
  };
  visit_drawn(scene_, [&](ObjectId id, const Mat4& world) {
    if (scene_[id].model == no_id) return;
    budget().poll();
    const auto placed = scene_.placements.find(id);
    for (const Surface& surface : scene_.model(scene_[id].model).surfaces) {
      if (placed == scene_.placements.end()) {
        add(id, surface, world);
      } else {
        for (const Mat4& placement : placed->second) add(id, surface, world * placement);
      }
    }
  });

  for (const auto& [id, details] : details_) request_textures(details, with_colors, textures_);
  return meshes;
}

Viewpoint Stage::from_scene(Viewpoint viewpoint) const {
  viewpoint.position -= origin_;
  return with_lengths_times(viewpoint, 1 / metres_);
}

Viewpoint Stage::to_scene(Viewpoint viewpoint) const {
  viewpoint = with_lengths_times(viewpoint, metres_);
  viewpoint.position += origin_;
  return viewpoint;
}

Vec3 Stage::front_of(const RayHit& hit) const {
  const Mesh& mesh = *index_->meshes()[hit.placement].mesh;
  const Triangle& corners = mesh.triangles[hit.triangle];
  const Vec3& first = mesh.positions[corners[0]];
  const Vec3 normal = glm::cross(mesh.positions[corners[1]] - first, mesh.positions[corners[2]] - first);
  return Mat3(pieces_[hit.placement].normal_matrix) * normal;
}

float Stage::clearness_at(const RayHit& hit) const {
  const Piece& piece = pieces_[hit.placement];
  if (piece.is_backdrop || piece.coat->is_overlay) return 1;
  if (piece.coat->details->transmission == 0)
    return piece.coat->has_holes ? 1 - piece.coat->rough_alpha(*index_->meshes()[hit.placement].mesh, hit) : 0;
  const Finish here = finish({.hit = hit}, 0);
  return 1 - here.alpha * (1 - here.transmission * (1 - here.metallic) * luminance(here.color));
}

std::optional<RayHit> Stage::see(const Ray& ray, float least_alpha, float least_lace_alpha) const {
  const auto shows = [&](const RayHit& hit) {
    const Coat& coat = *pieces_[hit.placement].coat;
    if (!coat.material->double_sided && facing(hit, ray.direction) <= 0) return false;
    if (!coat.has_holes) return true;
    const Mesh& mesh = *index_->meshes()[hit.placement].mesh;
    return coat.alpha(mesh, hit) >= (coat.is_lace ? least_lace_alpha : least_alpha);
  };
  if (has_lace_) return index_->cast_roughly(ray, std::cref(shows));
  // Most rays need no filter, and are faster without.
  const std::optional<RayHit> first = index_->cast_roughly(ray);
  return !first || shows(*first) ? first : index_->cast_roughly(ray, std::cref(shows));
}

std::optional<RayHit> Stage::see_solid(const Ray& ray) const {
  const auto is_glass = [&](const RayHit& hit) {
    return pieces_[hit.placement].coat->details->transmission > 0 && !is_solid(finish({.hit = hit}, 0));
  };
  std::optional<RayHit> hit = see(ray, 0.5F);
  for (int layer = 0; hit && layer < most_panes && is_glass(*hit); ++layer) hit = see(beyond(ray, *hit), 0.5F);
  return hit;
}

std::optional<RayHit> Stage::meet(const Ray& ray, std::uint32_t seed) const {
  if (!lets_light_through_) return index_->cast_roughly(ray);
  const auto stops = [&](const RayHit& hit) {
    return clearness_at(hit) <= even_fraction(seed + scramble(hit.triangle + scramble(hit.placement)));
  };
  return index_->cast_roughly(ray, std::cref(stops));
}

float Stage::clearness(const Ray& ray, bool passes_glow) const {
  if (!lets_light_through_ && !passes_glow) return index_->is_blocked_roughly(ray) ? 0 : 1;
  float share = 1;
  const auto stops = [&](const RayHit& hit) {
    const bool is_bulb =
        passes_glow && pieces_[hit.placement].coat->glows && largest(finish({.hit = hit}, 0).glow) > 0.1F;
    if (!is_bulb) share *= clearness_at(hit);
    return share < 0.01F;
  };
  return index_->is_blocked_roughly(ray, std::cref(stops)) ? 0 : share;
}

Spot Stage::spot(const RayHit& hit, const vec3& direction) const {
  const auto& [mesh, transform] = index_->meshes()[hit.placement];
  const Piece& piece = pieces_[hit.placement];
  const Triangle& corners = mesh->triangles[hit.triangle];
  std::array<vec3, 3> points{};
  for (int i = 0; i < 3; ++i) points[i] = transform_point(transform, mesh->positions[corners[i]]);
  const vec3 weights(1 - hit.weights.x - hit.weights.y, hit.weights);

  Spot spot{.hit = hit, .edges = {points[1] - points[0], points[2] - points[0]}};
  spot.position = points[0] + spot.edges[0] * weights[1] + spot.edges[1] * weights[2];
  spot.face = unit_or(glm::cross(spot.edges[0], spot.edges[1]), -direction);
  const bool is_turned = glm::dot(spot.face, direction) > 0;
  if (is_turned) spot.face = -spot.face;
  spot.is_back = is_turned != piece.is_mirrored;
  spot.normal = spot.face;
  const float magnitude = largest(glm::max(glm::abs(points[0]), glm::max(glm::abs(points[1]), glm::abs(points[2]))));
  spot.start = spot.position + spot.face * (rounding * (magnitude + 0.25F));
  if (mesh->normals.empty()) return spot;

  const auto turned = [&](const vec3& normal) {
    const vec3 unit = unit_or(piece.normal_matrix * normal, spot.face);
    return glm::dot(unit, spot.face) < 0 ? -unit : unit;
  };
  const auto& normals = mesh->normals;
  if (normals[corners[0]] == normals[corners[1]] && normals[corners[0]] == normals[corners[2]]) {
    spot.normal = turned(normals[corners[0]]);
    return spot;
  }
  // Rays leave from the curved surface that the normals suggest, or its facets would shadow each other: Hanika,
  // "Hacking the Shadow Terminator".
  vec3 sum(0);
  for (int i = 0; i < 3; ++i) {
    const vec3 normal = turned(normals[corners[i]]);
    sum += normal * weights[i];
    if (glm::dot(normal, spot.face) > 0.96F)
      spot.start += spot.face * (weights[i] * std::max(glm::dot(points[i] - spot.position, normal), 0.0F));
  }
  spot.normal = unit_or(sum, spot.face);
  return spot;
}

Spot Stage::rough_spot(const RayHit& hit, const Ray& ray) const {
  Spot spot{.hit = hit, .position = ray.origin + ray.direction * hit.distance};
  const vec3 front = unit_or(front_of(hit), -ray.direction);
  spot.is_back = glm::dot(front, vec3(ray.direction)) > 0;
  spot.face = spot.normal = spot.is_back ? -front : front;
  spot.start = spot.position + spot.face * (4 * rounding);
  return spot;
}

std::optional<Spot> Stage::ground_spot(const Ray& ray) const {
  const double distance = (subject_.bounds.min.y - ray.origin.y) / ray.direction.y;
  if (ray.direction.y > -1e-4 || distance <= 0 || distance > ray.far) return {};
  const vec3 position = ray.origin + ray.direction * distance;
  return Spot{.hit = {.placement = no_id, .distance = distance},
              .position = position,
              .start = position + vec3(0, 2 * rounding, 0)};
}

Finish Stage::finish(const Spot& spot, float footprint) const {
  if (spot.is_ground()) return {.color = ground_color};
  return pieces_[spot.hit.placement].coat->finish(*index_->meshes()[spot.hit.placement].mesh, spot, footprint);
}

}  // namespace pfl::rendering
