#include "runtime/fracture/shards.h"

#include <algorithm>

#include "runtime/base/disjoint_sets.h"
#include "runtime/base/hash.h"
#include "runtime/fracture/cutting.h"
#include "runtime/fracture/meshing.h"
#include "runtime/fracture/solids.h"
#include "runtime/fracture/support.h"

namespace pfl::fracture {
namespace {

/// Each is the one of some candidates on or in the objects that is furthest from the others, so no piece is a crumb.
std::vector<Vec3> sites_in(const SceneIndex& index, const Makeups& makeups, std::span<const Solid> solids,
                           std::size_t count, std::uint64_t seed) {
  constexpr int candidates = 3;
  // By place, so that the order of the objects does not matter.
  std::vector<const Face*> faces;
  for (const Solid& solid : solids)
    for (const Face& face : solid.faces)
      if (face.is_skin()) faces.push_back(&face);
  std::ranges::stable_sort(faces, {}, [](const Face* face) {
    return glm::dot(point_at(face->corners, Vec2(0.3, 0.4)), Vec3(0.61, 0.53, 0.47));
  });
  std::vector<double> areas;
  areas.reserve(faces.size());
  for (const Face* face : faces)
    areas.push_back((areas.empty() ? 0 : areas.back()) + glm::length(area_normal(face->corners)));
  const auto draw = [&] { return unit_draw(seed = hash_combine(seed, 1)); };
  const auto candidate = [&] {
    const Corners& face = faces[std::ranges::lower_bound(areas, draw() * areas.back()) - areas.begin()]->corners;
    const double across = std::sqrt(draw());
    const double along = draw();
    const Ray ray{point_at(face, Vec2(along, 1 - along) * across), -glm::normalize(area_normal(face)), hair};
    const auto exit = index.cast(ray, [&](const Patch& patch) { return makeups.contains(patch.object); });
    const double depth = exit && glm::dot(exit->normal(), ray.direction) > 0 ? exit->distance : 0;
    return ray.origin + ray.direction * (depth * draw() / 2);
  };
  std::vector<Vec3> sites;
  while (sites.size() < count && !faces.empty()) {
    Vec3 best(0);
    double widest = -1;
    for (int i = 0; i < candidates; ++i) {
      const Vec3 point = candidate();
      double room = unlimited;
      for (const Vec3& site : sites) room = std::min(room, glm::distance(site, point));
      if (room <= widest) continue;
      widest = room;
      best = point;
    }
    sites.push_back(best);
  }
  return sites;
}

}  // namespace

Shard shard_of(const Scene& scene, const Faces& faces, std::uint64_t key, const Makeups& makeups) {
  std::map<ObjectId, double> areas;
  for (const Face& face : faces) areas[face.object] += glm::length(area_normal(face.corners));
  const ObjectId source = std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })->first;
  const Bounds box = bounds_of(faces);
  return {.model = model_of(scene, faces, box.center(), makeups),
          .center = box.center(),
          .size = box.size(),
          .source = source,
          .key = hash_combine(key, scene[source].identity)};
}

std::vector<Faces> clustered(std::vector<Faces> pieces, double gap) {
  std::vector<BoxIndex::Entry> entries(pieces.size());
  for (std::uint32_t i = 0; i < pieces.size(); ++i) entries[i] = {bounds_of(pieces[i]), i};
  const BoxIndex index(entries);
  DisjointSets sets(pieces.size());
  for (const auto& [box, i] : entries)
    for (const std::uint32_t k : index.touching(grown(box, gap)))
      if (k > i && sets.find(i) != sets.find(k) && are_in_contact(pieces[i], pieces[k], gap)) sets.join(i, k);
  std::vector<Faces> clusters;
  for (const Indices& set : sets.sort_into_sets(indices_below(pieces.size()))) {
    Faces& cluster = clusters.emplace_back();
    for (const std::uint32_t piece : set) cluster.insert(cluster.end(), pieces[piece].begin(), pieces[piece].end());
  }
  return clusters;
}

std::vector<Shard> shatter(const SceneIndex& index, const Makeups& makeups, std::size_t count, std::uint64_t seed) {
  const std::vector<Solid> solids = solids_of(index, makeups);
  std::vector<Vec3> sites = sites_in(index, makeups, solids, count, seed);
  if (sites.empty()) return {};
  Bounds box;
  for (const Solid& solid : solids) box.include(bounds_of(solid.faces));
  box = grown(box, largest(box.size()) / 8);
  Voronoi voronoi(std::move(sites), box);
  std::map<CellId, Faces> pieces;
  for (const Solid& solid : solids) {
    Cut cut(solid, voronoi, [](CellId) { return true; }, box, index.scene().budget());
    for (const CellId cell : cut.cells()) std::ranges::copy(cut.piece(cell), std::back_inserter(pieces[cell]));
  }
  std::vector<Shard> shards;
  for (const auto& [cell, faces] : pieces)
    if (!faces.empty()) shards.push_back(shard_of(index.scene(), faces, hash_combine(seed, cell), makeups));
  std::erase_if(shards, [](const Shard& shard) { return shard.model.surfaces.empty(); });
  return shards;
}

}  // namespace pfl::fracture
