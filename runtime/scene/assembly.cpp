#include "runtime/scene/assembly.h"

#include <algorithm>
#include <tuple>

#include "runtime/scene/motion.h"
#include "runtime/scene/overlay.h"
#include "runtime/scene/parts.h"

namespace pfl {
namespace {

/// Whether a surface of a host is no triangles of its undivided model, as after a break.
bool is_foreign(const Surface& surface, std::span<const Surface> whole) {
  const Subset* subset = subset_of(shown_by(*surface.geometry));
  return std::ranges::none_of(whole, [&](const Surface& source) {
    return source.geometry == surface.geometry || (subset && source.geometry == subset->source);
  });
}

}  // namespace

bool stands_alone(const Scene& scene, ObjectId part) {
  return scene[part].is_moved || scene[part].first_child != no_id || !has_first_shape(scene, part) ||
         scene.cameras.contains(part) || scene.lights.contains(part) || has_motion(scene, part);
}

bool is_embedded(const Scene& scene, ObjectId id) {
  return scene[id].kind == ObjectKind::Part && !scene[id].is_removed && !stands_alone(scene, id);
}

const Assembly& Assembler::assemble(ObjectId host) {
  const Division& division = *scene_.division(host);
  std::vector<ModelId> key = {division.whole, scene_[host].model};
  for (std::uint32_t i = 0; i < division.parts.size(); ++i) {
    const ObjectId part = division.first_part + i;
    key.insert(key.end(), {is_embedded(scene_, part) ? scene_[part].model : no_id, division.parts[i].model});
  }
  const auto [known, is_new] = assemblies_.try_emplace(std::move(key));
  Assembly& assembly = known->second;
  if (!is_new) return assembly;

  const Model& whole = scene_.model(division.whole);
  assembly.model = {.name = whole.name, .origin = whole.origin};
  assembly.triangles.resize(division.parts.size());
  const std::vector<std::vector<Piece>> pieces = pieces_by_surface(host);
  std::uint32_t count = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Surface& rest = scene_.model(scene_[host].model).surfaces[i];
    if (rest.geometry == whole.surfaces[i].geometry) {
      assembly.model.surfaces.push_back(rest);
      count += static_cast<std::uint32_t>(rest.geometry->mesh().triangles.size());
    }
    add_surfaces(assembly, whole.surfaces[i], pieces[i], false, count);
  }
  for (const Surface& surface : scene_.model(scene_[host].model).surfaces)
    if (is_foreign(surface, whole.surfaces)) assembly.model.surfaces.push_back(surface);
  for (std::size_t i = 0; i < pieces.size(); ++i) add_surfaces(assembly, whole.surfaces[i], pieces[i], true, count);
  return assembly;
}

std::vector<std::vector<Assembler::Piece>> Assembler::pieces_by_surface(ObjectId host) const {
  const Division& division = *scene_.division(host);
  const std::vector<Surface>& whole = scene_.model(division.whole).surfaces;
  std::vector<std::vector<Piece>> pieces(whole.size());
  // The surfaces that `refinish` has appended have no known place, and are found by their source.
  const auto add = [&](std::size_t place, std::uint32_t part, const Surface& surface) {
    const Subset* subset = subset_of(shown_by(*surface.geometry));
    if (place >= whole.size()) place = std::ranges::find(whole, subset->source, &Surface::geometry) - whole.begin();
    if (!subset->triangles.empty()) pieces.at(place).push_back({part, surface.material, subset, is_overlay(surface)});
  };
  const std::vector<Surface>& rest = scene_.model(scene_[host].model).surfaces;
  for (std::size_t i = 0; i < rest.size(); ++i)
    if ((i >= whole.size() || rest[i].geometry != whole[i].geometry) && !is_foreign(rest[i], whole))
      add(i, no_id, rest[i]);
  for (std::uint32_t part = 0; part < division.parts.size(); ++part) {
    if (!is_embedded(scene_, division.first_part + part)) continue;
    const std::vector<Surface>& own = scene_.model(scene_[division.first_part + part].model).surfaces;
    const std::vector<std::uint32_t>& places = division.parts[part].surfaces;
    for (std::size_t i = 0; i < own.size(); ++i) add(i < places.size() ? places[i] : no_id, part, own[i]);
  }
  return pieces;
}

void Assembler::add_surfaces(Assembly& assembly, const Surface& source, std::span<const Piece> pieces,
                             bool are_overlays, std::uint32_t& count) {
  std::map<std::pair<MaterialId, bool>, std::vector<Piece>> alike;
  for (const Piece& piece : pieces)
    if (piece.is_overlay == are_overlays) alike[{piece.material, piece.subset->is_refinished()}].push_back(piece);
  for (const auto& [key, joined] : alike) {
    scene_.budget().poll();
    std::vector<std::uint32_t> owners;
    const std::shared_ptr<const Geometry> geometry = join(source, joined, owners);
    assembly.model.surfaces.push_back(
        {are_overlays ? std::make_shared<const OverlayGeometry>(geometry) : geometry, key.first});
    if (are_overlays) continue;
    for (const std::uint32_t part : owners) {
      if (part != no_id) assembly.triangles[part].push_back(count);
      ++count;
    }
  }
}

std::shared_ptr<const Geometry> Assembler::join(const Surface& source, std::span<const Piece> pieces,
                                                std::vector<std::uint32_t>& owners) {
  std::vector<std::tuple<std::uint32_t, std::uint32_t, std::size_t>> order;
  for (std::uint32_t piece = 0; piece < pieces.size(); ++piece)
    for (std::size_t i = 0; i < pieces[piece].subset->triangles.size(); ++i)
      order.emplace_back(pieces[piece].subset->triangles[i], piece, i);
  std::ranges::sort(order);
  Subset joined{source.geometry};
  for (const auto& [triangle, piece, place] : order) {
    joined.triangles.push_back(triangle);
    owners.push_back(pieces[piece].part);
    const Subset& subset = *pieces[piece].subset;
    for (std::size_t i = 0; i < 3 && subset.is_refinished(); ++i)
      joined.corners.push_back(subset.corners[3 * place + i]);
  }
  if (joined.is_refinished()) return std::make_shared<const SubsetGeometry>(std::move(joined), scene_.budget());
  if (joined.triangles.size() == source.geometry->mesh().triangles.size()) return source.geometry;
  std::shared_ptr<const Geometry>& known = subsets_[{source.geometry.get(), joined.triangles}];
  if (!known) known = std::make_shared<const SubsetGeometry>(std::move(joined), scene_.budget());
  return known;
}

}  // namespace pfl
