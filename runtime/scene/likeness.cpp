#include "runtime/scene/likeness.h"

#include <algorithm>

#include "runtime/base/hash.h"
#include "runtime/math/transform.h"
#include "runtime/scene/details.h"
#include "runtime/scene/identity.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/parts.h"

namespace pfl {

bool is_same_shape(const Likeness& a, const Likeness& b, const Mat4& world) {
  if (a.triangles != b.triangles || a.triangles == 0) return a.triangles == b.triangles;
  const double reach = std::max(glm::length(a.bounds.min), glm::length(a.bounds.max));
  const double scale = std::min({glm::length(world[0]), glm::length(world[1]), glm::length(world[2])});
  const double step = 1e-6 * (reach + (scale > 0 ? glm::length(world[3]) / scale : 0));
  const double in_all = step * static_cast<double>(a.triangles);
  const auto is_same_column = [&](int i) {
    return glm::distance(a.second_moment[i], b.second_moment[i]) <= in_all * reach;
  };
  const double slack = 1e-3 * a.area + in_all * reach;
  const bool faces_alike = glm::distance(a.facing, b.facing) <= slack && std::abs(a.volume - b.volume) <= slack * reach;
  return faces_alike && glm::distance(a.bounds.min, b.bounds.min) <= step &&
         glm::distance(a.bounds.max, b.bounds.max) <= step && glm::distance(a.first_moment, b.first_moment) <= in_all &&
         is_same_column(0) && is_same_column(1) && is_same_column(2);
}

bool is_same_look(const Likeness& before, const Likeness& after, const Mat4& world) {
  if (before.triangles != after.triangles)
    return before.triangles == 0 || std::ranges::includes(before.materials, after.materials);
  const auto has_same_uvs = [&](int axis) {
    const double slack = 1e-5 * (glm::length(before.uv_moment[axis]) + static_cast<double>(before.triangles));
    return glm::distance(before.uv_moment[axis], after.uv_moment[axis]) <= slack;
  };
  const bool is_mapped_alike = !is_same_shape(before, after, world) || (has_same_uvs(0) && has_same_uvs(1));
  return before.materials == after.materials && is_mapped_alike &&
         glm::distance(before.tint, after.tint) <= 1e-4 * static_cast<double>(before.triangles);
}

const Likeness& Likenesses::of(ObjectId id) {
  const bool has_parts = includes_parts_ && scene_.division(id);
  const auto [entry, is_new] =
      known_.try_emplace({scene_[id].model, has_parts || scene_.placements.contains(id) ? id : no_id});
  if (!is_new) return entry->second;
  add(id, Mat4(1), entry->second);
  if (has_parts)
    for (const ObjectId part : parts_of(scene_, id)) add(part, scene_[part].transform.matrix(), entry->second);
  return entry->second;
}

void Likenesses::add(ObjectId id, const Mat4& frame, Likeness& likeness) {
  if (scene_[id].model == no_id) return;
  for (const Surface& surface : scene_.model(scene_[id].model).surfaces)
    likeness.materials.insert(hash_of(surface.material));
  visit_own_meshes(scene_, id, frame, [&](const Mesh& mesh, const Mat4& place) {
    likeness.triangles += mesh.triangles.size();
    const double handedness = glm::determinant(place) < 0 ? -1 : 1;
    for (const Triangle& triangle : mesh.triangles) {
      const Vec3 first = transform_point(place, mesh.positions[triangle[0]]);
      const Vec3 normal = handedness * glm::cross(transform_point(place, mesh.positions[triangle[1]]) - first,
                                                  transform_point(place, mesh.positions[triangle[2]]) - first);
      likeness.facing += normal;
      likeness.volume += glm::dot(normal, first);
      likeness.area += glm::length(normal);
      for (const std::uint32_t vertex : triangle) {
        const Vec3 corner = transform_point(place, mesh.positions[vertex]);
        likeness.bounds.include(corner);
        likeness.first_moment += corner;
        likeness.second_moment += glm::outerProduct(corner, corner);
        if (!mesh.uvs.empty()) likeness.uv_moment += glm::outerProduct(Vec4(corner, 1), Vec2(mesh.uvs[vertex]));
        if (!mesh.colors.empty()) likeness.tint += 1.0 - Vec4(mesh.colors[vertex]);
      }
    }
  });
}

std::uint64_t Likenesses::hash_of(MaterialId id) {
  const auto [entry, is_new] = material_hashes_.try_emplace(id);
  if (!is_new) return entry->second;
  const Material& material = scene_.material(id);
  const MaterialDetails details = details_of(material);
  std::uint64_t hash = hash_combine(material.double_sided, static_cast<std::uint64_t>(details.alpha_mode));
  hash = hash_roughly(hash, {material.color.r, material.color.g, material.color.b});
  hash = hash_roughly(hash_roughly(hash, {material.color.a, material.metallic, material.roughness}), material.emissive);
  hash = hash_roughly(hash, {details.transmission, details.normal_scale, details.is_unlit});
  for (const auto* use : {&details.color, &details.emissive, &details.metallic_roughness, &details.normal}) {
    const std::string_view image = *use ? (*use)->image : std::string_view();
    const auto [known, is_unseen] = image_hashes_.try_emplace(image.data());
    if (is_unseen) known->second = hash_text(image);
    hash = hash_combine(hash, known->second);
    if (*use) hash = hash_roughly(hash_roughly(hash, Vec3((*use)->place({1, 0}), 0)), Vec3((*use)->place({0, 2}), 0));
  }
  return entry->second = hash;
}

}  // namespace pfl
