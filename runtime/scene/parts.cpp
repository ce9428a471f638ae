#include "runtime/scene/parts.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/math/transform.h"
#include "runtime/scene/finish.h"
#include "runtime/scene/identity.h"
#include "runtime/scene/overlay.h"
#include "runtime/scene/subset.h"

namespace pfl {
namespace {

/// Rounded, so that instances which differ only by their turn get the same.
double scale_along(const Vec3& axis) {
  constexpr int bits = 18;
  int exponent = 0;
  const double fraction = std::frexp(glm::length(axis), &exponent);
  const double scale = std::ldexp(std::round(std::ldexp(fraction, bits)), exponent - bits);
  return std::isnormal(static_cast<float>(scale)) ? scale : 1;
}

/// From a host's frame to one with the same axes, but in metres and with the steepest for its y. Exporters leave nodes
/// lying on their back and in centimetres, and what a script adds to a part should not be.
Mat3 upright_axes(const Mat3& world) {
  const Vec3 scales(scale_along(world[0]), scale_along(world[1]), scale_along(world[2]));
  int steepest = 1;
  for (const int axis : {2, 0})
    if (std::abs(world[axis].y) / scales[axis] > std::abs(world[steepest].y) / scales[steepest]) steepest = axis;
  Vec3 up(0);
  up[steepest] = world[steepest].y < 0 ? -1 : 1;
  const Vec3 right = steepest == 0 ? Vec3(0, 1, 0) : Vec3(1, 0, 0);
  return glm::transpose(Mat3(right, up, glm::cross(right, up))) * Mat3(scaling_matrix(scales));
}

/// A plan's triangles in the upright frame.
struct Extent {
  Bounds bounds;
  /// Tells the two sides of a sheet apart.
  Vec3 facing{0};
};

Extent extent_of(const Model& whole, const PartPlan& plan, const Mat3& upright) {
  Extent extent;
  for (const TriangleSet& set : plan.sets) {
    const Mesh& mesh = whole.surfaces[set.surface].geometry->mesh();
    for (const std::uint32_t index : set.triangles) {
      const auto corner = [&](int i) { return upright * mesh.positions[mesh.triangles[index][i]]; };
      const Mat3 corners(corner(0), corner(1), corner(2));
      for (int i = 0; i < 3; ++i) extent.bounds.include(corners[i]);
      extent.facing += glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    }
  }
  if (extent.bounds.is_empty()) extent.bounds.include(Vec3(0));
  return extent;
}

/// By surface, whether each triangle goes to a part. Empty for a surface that gives none.
std::vector<std::vector<bool>> taken_triangles(const Model& whole, std::span<const PartPlan> plans) {
  std::vector<std::vector<bool>> taken(whole.surfaces.size());
  for (const PartPlan& plan : plans) {
    for (const TriangleSet& set : plan.sets) {
      if (set.surface >= taken.size() || !std::ranges::is_sorted(set.triangles))
        throw InternalError("a part's plan names no surface, or is out of order");
      if (set.triangles.empty()) continue;
      std::vector<bool>& flags = taken[set.surface];
      if (flags.empty()) flags.resize(whole.surfaces[set.surface].geometry->mesh().triangles.size());
      for (const std::uint32_t index : set.triangles) {
        if (index >= flags.size() || flags[index]) throw InternalError("a part's triangle is missing or taken");
        flags[index] = true;
      }
    }
  }
  return taken;
}

ModelId rest_of(Scene& scene, Model model, std::span<const PartPlan> plans) {
  const std::vector<std::vector<bool>> taken = taken_triangles(model, plans);
  for (std::size_t surface = 0; surface < taken.size(); ++surface) {
    if (taken[surface].empty()) continue;
    Subset rest{model.surfaces[surface].geometry};
    for (std::uint32_t index = 0; index < taken[surface].size(); ++index)
      if (!taken[surface][index]) rest.triangles.push_back(index);
    model.surfaces[surface].geometry = scene.intern(std::move(rest));
  }
  return scene.intern(model);
}

Division::Part make_part(Scene& scene, const Model& whole, const PartPlan& plan, const Mat4& host_to_part) {
  Division::Part part;
  Model model{.origin = whole.origin};
  for (const TriangleSet& set : plan.sets) {
    if (set.triangles.empty()) continue;
    const Surface& source = whole.surfaces[set.surface];
    model.surfaces.push_back({scene.intern(Subset{source.geometry, set.triangles, host_to_part}), source.material});
    part.surfaces.push_back(set.surface);
  }
  part.model = scene.intern(model);
  return part;
}

/// The host's identity, the name and the place. Where that is not enough the shape is added, and only then the order.
std::vector<std::uint64_t> part_identities(const Scene& scene, ObjectId host, std::span<const PartPlan> plans,
                                           std::span<const Extent> extents, const Mat4& upright_to_world) {
  const double unit = scene.metres_per_unit();
  std::vector<std::uint64_t> identities(plans.size());
  std::map<std::uint64_t, std::uint64_t> uses;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    identities[i] = hash_roughly(hash_combine(scene[host].identity, hash_text(plans[i].name)),
                                 transform_point(upright_to_world, extents[i].bounds.foot()) / unit);
    ++uses[identities[i]];
  }
  std::map<std::uint64_t, std::uint64_t> seen;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (uses[identities[i]] == 1) continue;
    const std::uint64_t shaped =
        hash_roughly(hash_roughly(identities[i], extents[i].bounds.size() / unit), extents[i].facing / (unit * unit));
    identities[i] = hash_combine(shaped, seen[shaped]++);
  }
  return identities;
}

const Division::Part& as_made(const Scene& scene, ObjectId part) {
  const Division& division = *scene.division(scene[part].parent);
  return division.parts[part - division.first_part];
}

/// Whether the model has the triangles of `made`, and `refinish` has shared them out among its surfaces.
bool is_refinished_from(const Model& model, const Model& made) {
  if (made.surfaces.empty() || !is_refinished(model)) return false;
  const Mat4& transform = subset_of(*made.surfaces[0].geometry)->transform;
  using Triangles = std::map<const Geometry*, std::vector<std::uint32_t>>;
  const auto triangles_of = [&](const Model& whole) -> std::optional<Triangles> {
    Triangles by_source;
    for (const Surface& surface : whole.surfaces) {
      if (is_overlay(surface)) continue;
      const Subset* subset = subset_of(*surface.geometry);
      if (!subset || subset->transform != transform) return {};
      std::vector<std::uint32_t>& all = by_source[subset->source.get()];
      const auto added = all.insert(all.end(), subset->triangles.begin(), subset->triangles.end());
      std::ranges::inplace_merge(all, added);
    }
    return by_source;
  };
  return triangles_of(model) == triangles_of(made);
}

}  // namespace

bool can_divide(const Scene& scene, ObjectId host) {
  const Object& object = scene[host];
  if (host == Scene::root || object.is_removed || object.kind != ObjectKind::Node || object.model == no_id)
    return false;
  return !scene.division(host) && !scene.placements.contains(host) &&
         std::ranges::none_of(scene.model(object.model).surfaces,
                              [](const Surface& surface) { return surface.geometry->can_bend(); });
}

std::vector<ObjectId> divide(Scene& scene, ObjectId host, std::span<const PartPlan> plans) {
  if (plans.empty()) return {};
  if (!can_divide(scene, host)) throw InternalError("this object cannot be divided");
  Division division{.whole = scene[host].model, .first_part = static_cast<ObjectId>(scene.id_count())};
  const Model& whole = scene.model(division.whole);
  const ModelId rest = rest_of(scene, whole, plans);

  const Mat4 world = scene.world_transform(host);
  const Mat3 upright = upright_axes(world);
  const Mat4 upright_to_host = glm::inverse(upright);
  std::vector<Extent> extents;
  extents.reserve(plans.size());
  for (const PartPlan& plan : plans) extents.push_back(extent_of(whole, plan, upright));
  const std::vector<std::uint64_t> identities = part_identities(scene, host, plans, extents, world * upright_to_host);

  std::vector<ObjectId> parts(plans.size());
  division.parts.resize(plans.size());
  for (std::size_t i = 0; i < plans.size(); ++i) {
    scene.budget().poll();
    division.parts[i] =
        make_part(scene, whole, plans[i], translation_matrix(-extents[i].bounds.foot()) * Mat4(upright));
    parts[i] = scene.add(host, {.name = plans[i].name,
                                .transform = upright_to_host * translation_matrix(extents[i].bounds.foot()),
                                .identity = identities[i],
                                .class_id = plans[i].class_id,
                                .model = division.parts[i].model,
                                .kind = ObjectKind::Part,
                                .role = scene[host].role});
  }
  scene.set_division(host, std::move(division), rest);
  return parts;
}

std::vector<TriangleSet> source_triangles(const Scene& scene, ObjectId part) {
  const Division::Part& made = as_made(scene, part);
  std::vector<TriangleSet> sets(made.surfaces.size());
  for (std::size_t i = 0; i < sets.size(); ++i)
    sets[i] = {made.surfaces[i], subset_of(*scene.model(made.model).surfaces[i].geometry)->triangles};
  return sets;
}

std::vector<ObjectId> parts_of(const Scene& scene, ObjectId host) {
  std::vector<ObjectId> parts;
  if (const Division* division = scene.division(host))
    for (ObjectId id = division->first_part; id < division->first_part + division->parts.size(); ++id)
      if (!scene[id].is_removed) parts.push_back(id);
  return parts;
}

bool has_first_shape(const Scene& scene, ObjectId part) {
  const ModelId now = scene[part].model;
  if (now == no_id) return false;
  const Model& made = scene.model(as_made(scene, part).model);
  return std::ranges::equal(scene.model(now).surfaces, made.surfaces, {}, &Surface::geometry, &Surface::geometry) ||
         is_refinished_from(scene.model(now), made);
}

bool is_intact(const Scene& scene, ObjectId host) {
  const Division* division = scene.division(host);
  if (!division) return true;
  for (ObjectId id = division->first_part; id < division->first_part + division->parts.size(); ++id)
    if (scene[id].is_removed || scene[id].is_moved || !has_first_shape(scene, id)) return false;
  if (!scene[host].is_remodelled) return true;
  // The host may have dropped some of its own triangles.
  const auto triangles_of = [&](ModelId model) {
    std::size_t count = 0;
    for (const Surface& surface : scene.model(model).surfaces) {
      const Subset* subset = subset_of(*surface.geometry);
      count += subset ? subset->triangles.size() : surface.geometry->mesh().triangles.size();
    }
    return count;
  };
  std::size_t count = triangles_of(scene[host].model);
  for (const Division::Part& part : division->parts) count += triangles_of(part.model);
  return count == triangles_of(division->whole);
}

}  // namespace pfl
