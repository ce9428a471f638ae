#include "runtime/surface/survey/world.h"

#include <unordered_map>

#include "runtime/math/directions.h"
#include "runtime/math/transform.h"
#include "runtime/scene/measures.h"
#include "runtime/spatial/queries.h"

namespace pfl::surveying {
namespace {

std::vector<PlacedMesh> meshes_of(const std::vector<Piece>& pieces) {
  static const Mesh nothing;
  std::vector<PlacedMesh> meshes;
  meshes.reserve(pieces.size());
  for (const Piece& piece : pieces) meshes.push_back(piece.is_air ? PlacedMesh{&nothing} : piece.placed);
  return meshes;
}

}  // namespace

std::vector<Piece> drawn_pieces(const Scene& scene) {
  std::vector<Piece> pieces;
  std::unordered_map<const Mesh*, Bounds> boxes;
  const auto add = [&](ObjectId id, std::uint32_t index, const Surface& surface, const Mat4& place) {
    const Mesh& mesh = surface.geometry->mesh();
    const auto [box, is_new] = boxes.try_emplace(&mesh);
    if (is_new) box->second = triangle_bounds(mesh);
    if (box->second.is_empty() || !is_finite(place)) return;
    scene.budget().check_room(pieces.size() + 1, 3 * sizeof(Piece), "the objects around what is painted");
    pieces.push_back({id,
                      index,
                      {&mesh, place},
                      transformed_bounds(box->second, place),
                      glm::determinant(Mat3(place)) < 0,
                      scene.material(surface.material).double_sided,
                      is_in_sky(scene, id)});
  };
  const std::vector<Mat4> worlds = world_transforms(scene);
  for (ObjectId id = 0; id < scene.id_count(); ++id) {
    if (scene[id].is_removed || scene[id].model == no_id || !is_drawn(scene[id].role)) continue;
    scene.budget().poll();
    const auto placed = scene.placements.find(id);
    const std::vector<Surface>& surfaces = scene.model(scene[id].model).surfaces;
    for (std::uint32_t i = 0; i < surfaces.size(); ++i) {
      if (placed == scene.placements.end()) {
        add(id, i, surfaces[i], worlds[id]);
      } else {
        for (const Mat4& placement : placed->second) add(id, i, surfaces[i], worlds[id] * placement);
      }
    }
  }
  return pieces;
}

World::World(std::vector<Piece> pieces, Budget& budget)
    : pieces_(std::move(pieces)), index_(meshes_of(pieces_), budget) {}

Facet World::facet(std::uint32_t piece, std::uint32_t triangle) const {
  const Piece& owner = pieces_[piece];
  const Corners corners = placed_corners(*owner.placed.mesh, owner.placed.transform, triangle);
  const Vec3 normal = unit_or(area_normal(corners), Vec3(0));
  return {piece, triangle, corners, owner.is_mirrored ? -normal : normal};
}

Corners World::corner_normals(const Facet& facet) const {
  const auto& [mesh, transform] = pieces_[facet.piece].placed;
  Corners normals{facet.normal, facet.normal, facet.normal};
  if (mesh->normals.empty()) return normals;
  const Mat3 carry = cofactors(Mat3(transform));
  for (int i = 0; i < 3; ++i) {
    const Vec3 normal = unit_or(carry * Vec3(mesh->normals[mesh->triangles[facet.triangle][i]]), facet.normal);
    normals[i] = glm::dot(normal, facet.normal) < 0 ? -normal : normal;
  }
  return normals;
}

bool World::is_clear(const Vec3& from, const Vec3& direction, double length) const {
  return !index_.is_blocked({from, direction, 0, length});
}

bool World::is_clear(const Vec3& from, const Vec3& to) const {
  const double length = glm::distance(from, to);
  return length == 0 || is_clear(from, (to - from) / length, length);
}

double World::distance(const Vec3& point, double reach) const {
  const std::optional<RayHit> hit = index_.nearest(point, reach);
  return hit ? hit->distance : reach;
}

void World::around(const Vec3& point, double reach, const std::function<void(const RayHit&)>& visit) const {
  // A search that accepts nothing is shown everything.
  index_.nearest(point, reach, [&](const RayHit& hit) {
    if (hit.distance <= reach) visit(hit);
    return false;
  });
}

double DistanceField::Reader::at(const Vec3& point) {
  const Between x = lattice_.locate(point.x);
  const Between y = lattice_.locate(point.y);
  const Between z = lattice_.locate(point.z);
  const glm::ivec3 cell(x.node, y.node, z.node);
  const std::array<float, 8>& d = cells_.get({cell}, [&](std::array<float, 8>& corners) {
    for (int i = 0; i < 8; ++i) {
      const glm::ivec3 node = cell + glm::ivec3(i % 2, i / 2 % 2, i / 4);
      const auto measure = [&] {
        const Vec3 place(lattice_.at(node.x), lattice_.at(node.y), lattice_.at(node.z));
        return static_cast<float>(field_.world_.distance(place, reach_));
      };
      corners[i] = nodes_.get({node}, [&](float& slot) { slot = field_.nodes_.get({node, lattice_.level}, measure); });
    }
  });
  const auto mix = [](double a, double b, double share) { return a + (b - a) * share; };
  return mix(mix(mix(d[0], d[1], x.share), mix(d[2], d[3], x.share), y.share),
             mix(mix(d[4], d[5], x.share), mix(d[6], d[7], x.share), y.share), z.share);
}

}  // namespace pfl::surveying
