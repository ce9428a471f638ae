#include "runtime/fracture/solids.h"

#include <algorithm>

#include "runtime/base/disjoint_sets.h"
#include "runtime/fracture/slabs.h"
#include "runtime/scene/overlay.h"

namespace pfl::fracture {
namespace {

struct Shell {
  Indices faces;
  Bounds box;
  double volume = 0, area = 0;
};

Shell measured(const Faces& faces, Indices chosen) {
  Shell shell{std::move(chosen)};
  const Vec3 origin = faces[shell.faces[0]].corners[0];
  for (const std::uint32_t index : shell.faces) {
    const Corners& corners = faces[index].corners;
    shell.box.include(corner_bounds(corners));
    shell.volume += glm::dot(corners[0] - origin, area_normal(corners)) / 6;
    shell.area += glm::length(area_normal(corners)) / 2;
  }
  return shell;
}

/// Takes them out of `open`. Shells that only touch along an edge are told apart if they can be.
std::vector<Shell> take_closed(const Faces& faces, std::span<const Triangle> triangles, Indices& open) {
  std::vector<Shell> shells;
  for (const bool is_strict : {true, false}) {
    const auto joins = [&](std::uint32_t, std::uint32_t, std::size_t count) { return !is_strict || count == 2; };
    for (Indices& set : joined_sets(triangles, std::exchange(open, {}), joins)) {
      if (open_edges(triangles, set).empty()) {
        shells.push_back(measured(faces, std::move(set)));
      } else {
        open.insert(open.end(), set.begin(), set.end());
      }
    }
  }
  return shells;
}

/// A shell that faces inwards is the cavity of the smallest one around it.
void join_cavities(std::vector<Shell>& shells) {
  for (Shell& cavity : shells) {
    if (cavity.volume >= 0) continue;
    Shell* around = nullptr;
    for (Shell& shell : shells)
      if (shell.volume > -cavity.volume && encloses(shell.box, cavity.box) &&
          (!around || shell.volume < around->volume))
        around = &shell;
    if (!around) continue;
    around->faces.insert(around->faces.end(), cavity.faces.begin(), cavity.faces.end());
    around->volume += cavity.volume;
    around->area += cavity.area;
    cavity = {};
  }
}

void add_solids(std::vector<Solid>& solids, Faces faces, const SceneIndex& index, const Makeups& makeups) {
  constexpr double thinnest = 1e-6;
  constexpr double flat_cosine = 0.99999;
  const std::vector<Triangle> triangles = weld(faces);
  Indices open = indices_below(faces.size());
  std::erase_if(open, [&](std::uint32_t face) { return area_normal(faces[face].corners) == Vec3(0); });
  std::vector<Shell> shells = take_closed(faces, triangles, open);
  join_cavities(shells);
  for (const Shell& shell : shells) {
    if (shell.faces.empty()) continue;
    const double thickness = 2 * shell.volume / shell.area;
    if (thickness > thinnest && thickness <= makeups.at(faces[shell.faces[0]].object).solid_up_to) {
      solids.push_back({faces_at(faces, shell.faces), true});
    } else {
      open.insert(open.end(), shell.faces.begin(), shell.faces.end());
    }
  }
  const auto is_flat = [&](std::uint32_t a, std::uint32_t b, std::size_t) {
    const auto normal = [&](std::uint32_t face) { return glm::normalize(area_normal(faces[face].corners)); };
    return faces[a].object == faces[b].object && glm::dot(normal(a), normal(b)) > flat_cosine;
  };
  for (const Indices& flat : joined_sets(triangles, open, is_flat))
    solids.push_back(slab_of(faces, triangles, flat, index, makeups));
}

}  // namespace

bool can_be_cut(const Scene& scene, ObjectId id) {
  const auto can_bend = [](const Surface& surface) { return surface.geometry->can_bend(); };
  return scene[id].model != no_id && !scene.placements.contains(id) &&
         std::ranges::none_of(scene.model(scene[id].model).surfaces, can_bend) &&
         is_finite(glm::inverse(scene.world_transform(id)));
}

Faces faces_of(const Scene& scene, ObjectId id, std::uint32_t surface) {
  const Mesh& mesh = shown_by(*scene.model(scene[id].model).surfaces[surface].geometry).mesh();
  const Mat4 world = scene.world_transform(id);
  const bool mirrors = glm::determinant(Mat3(world)) < 0;
  // With room for the slabs that may be made of them.
  scene.budget().check_room(mesh.triangles.size(), 8 * sizeof(Face), "what is broken");
  Faces faces;
  for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    Corners corners = placed_corners(mesh, world, triangle);
    if (mirrors) std::swap(corners[1], corners[2]);
    if (std::isnormal(glm::length(area_normal(corners)))) faces.push_back({corners, id, surface, triangle});
  }
  return faces;
}

Faces faces_of(const Scene& scene, ObjectId id) {
  Faces faces;
  const std::vector<Surface>& surfaces = scene.model(scene[id].model).surfaces;
  for (std::uint32_t surface = 0; surface < surfaces.size(); ++surface)
    if (!is_overlay(surfaces[surface])) std::ranges::copy(faces_of(scene, id, surface), std::back_inserter(faces));
  return faces;
}

std::vector<Solid> solids_of(const SceneIndex& index, const Makeups& makeups) {
  const Scene& scene = index.scene();
  // A mesh may be closed only together with its parts.
  std::map<std::pair<ObjectId, double>, Faces> meshes;
  for (const auto& [id, makeup] : makeups) {
    const ObjectId host = scene[id].kind == ObjectKind::Part ? scene[id].parent : id;
    std::ranges::copy(faces_of(scene, id), std::back_inserter(meshes[{host, makeup.toughness}]));
  }
  std::vector<Solid> solids;
  for (auto& [key, faces] : meshes) {
    scene.budget().poll();
    add_solids(solids, std::move(faces), index, makeups);
  }
  return solids;
}

}  // namespace pfl::fracture
