// Parts of one mesh as objects. In the scene each triangle has one owner, so a part takes its triangles from its host.
// Saving puts together again what has not changed.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/scene/scene.h"

namespace pfl {

/// Some triangles of one surface of a model.
struct TriangleSet {
  std::uint32_t surface = 0;
  /// Ascending.
  std::vector<std::uint32_t> triangles;

  bool operator==(const TriangleSet&) const = default;
};

struct PartPlan {
  std::string name;
  ClassId class_id = object_class;
  /// By ascending surface. No triangle is in two plans.
  std::vector<TriangleSet> sets;
};

/// Not if it has parts already, or its mesh is skinned, morphed or drawn by GPU instancing.
bool can_divide(const Scene& scene, ObjectId host);
/// Adds a part below the host for each plan, in order. The host keeps the other triangles. A part's position is the
/// middle of its base, and its frame is the host's, stood upright and in metres. Hosts with one model, one scale and
/// equal plans share the parts' meshes, which are `SubsetGeometry`.
std::vector<ObjectId> divide(Scene& scene, ObjectId host, std::span<const PartPlan> plans);
/// Which triangles of its host's undivided model a part was made of.
std::vector<TriangleSet> source_triangles(const Scene& scene, ObjectId part);
/// Those that are not removed.
std::vector<ObjectId> parts_of(const Scene& scene, ObjectId host);

/// Whether the part still has the triangles that it was made of, whatever their materials and UVs.
bool has_first_shape(const Scene& scene, ObjectId part);
/// Whether the host and its parts together still have the shape of its undivided model.
bool is_intact(const Scene& scene, ObjectId host);

}  // namespace pfl
