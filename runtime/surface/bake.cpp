#include "runtime/surface/bake.h"

#include <algorithm>

#include "runtime/scene/finish.h"
#include "runtime/surface/atlas.h"

namespace pfl {
namespace baking {
namespace {

/// By object.
using Finishes = std::map<ObjectId, std::vector<Finish>>;

/// What the canvases' materials show, for as long as their undercoats are used.
class Undercoats {
 public:
  Undercoats(const Scene& scene, std::span<Canvas> canvases) : textures_(scene.budget()) {
    for (const Canvas& canvas : canvases) {
      const auto [entry, is_new] = details_.try_emplace(canvas.place.material);
      if (is_new) Undercoat::request(entry->second = details_of(scene.material(entry->first)), textures_);
    }
    textures_.decode(true);
    for (Canvas& canvas : canvases) {
      const MaterialId material = canvas.place.material;
      canvas.undercoat.emplace(scene.material(material), details_.at(material), *canvas.place.geometry, textures_);
    }
  }

 private:
  std::map<MaterialId, MaterialDetails> details_;
  TextureSet textures_;
};

/// Enough for a depth buffer at the distance from which a thing of that size is seen.
double lift_of(const PlacedSurface& place) {
  const double size = largest(mesh_bounds(*place.mesh, place.frame).size());
  return std::clamp(size * 5e-5, std::min(size * 2e-3, 0.002), 0.01);
}

/// Of the patches of one canvas.
Finish finish_of(std::span<const Patch> patches, const ImageSize& page, const Atlas& atlas) {
  std::vector<std::pair<const Facet*, const Patch*>> facets;
  for (const Patch& patch : patches)
    for (const Facet& facet : patch.chart.facets)
      if (!patch.is_overlay || atlas.has_paint(patch, facet)) facets.emplace_back(&facet, &patch);
  std::ranges::stable_sort(facets, {}, [](const auto& entry) { return entry.first->triangle; });
  const bool has_pieces =
      std::ranges::any_of(facets, [](const auto& entry) { return entry.first->weights != Facet().weights; });

  const PlacedSurface& place = patches[0].canvas->place;
  Finish finish{.surface = place.surface};
  if (patches[0].is_overlay) finish.overlay_lift = lift_of(place);
  finish.triangles.reserve(facets.size());
  for (const auto& [facet, patch] : facets) {
    finish.triangles.push_back(facet->triangle);
    for (const Vec2& corner : texel_corners(*patch, *facet))
      finish.uvs.emplace_back((corner + Vec2(patch->corner) + 0.5) / Vec2(page.width, page.height));
    if (has_pieces) finish.corners.insert(finish.corners.end(), facet->weights.begin(), facet->weights.end());
  }
  return finish;
}

void bake_page(Scene& scene, const Page& page, const Atlas& atlas, Finishes& finishes) {
  const std::vector<std::size_t> starts = runs_of(page.patches, 1, [](const Patch&) { return 0.0; });
  for (std::size_t run = 0; run + 1 < starts.size(); ++run) {
    const auto patches = std::span(page.patches).subspan(starts[run], starts[run + 1] - starts[run]);
    Finish finish = finish_of(patches, page.size, atlas);
    if (finish.triangles.empty()) continue;
    finish.material = scene.intern(atlas.material_of(*patches[0].canvas));
    finishes[patches[0].canvas->place.object].push_back(std::move(finish));
  }
}

void warn_of_lost_holes(std::span<const Page> pages, Worker& worker) {
  for (const Page& page : pages) {
    const auto lost =
        std::ranges::find_if(page.patches, [](const Patch& one) { return one.is_overlay && one.has_opacity; });
    if (lost == page.patches.end()) continue;
    worker.context.warnings.push_back(
        fmt::format("paint cannot change the opacity of {}, which is too wide or has a texture that cannot be decoded",
                    worker.context.describe_object(lost->canvas->place.object)));
    return;
  }
}

Finishes finishes_of(Scene& scene, std::span<const Layer> layers, const BakeOptions& options, Worker& worker) {
  std::vector<Canvas> canvases = find_canvases(scene, layers);
  if (canvases.empty()) return {};
  std::size_t triangles = 0;
  for (const Canvas& canvas : canvases) triangles += canvas.triangles.size();
  scene.budget().check_room(triangles, sizeof(Facet) + sizeof(Patch), "the triangles to paint");

  const Undercoats undercoats(scene, canvases);
  const Brush brush(scene, layers, worker.context.tables(), options.keeps_masks);
  const std::vector<Page> pages = lay_out(canvases, brush, options, worker);
  warn_of_lost_holes(pages, worker);
  Finishes finishes;
  for (std::size_t i = 0; i < pages.size(); ++i)
    bake_page(scene, pages[i], Atlas(pages[i], brush, fmt::format("atlas{}", i), worker), finishes);
  return finishes;
}

}  // namespace
}  // namespace baking

void bake(Scene& scene, std::span<const Layer> layers, const BakeOptions& options, Worker& worker) {
  for (const auto& [id, finishes] : baking::finishes_of(scene, layers, options, worker)) refinish(scene, id, finishes);
}

}  // namespace pfl
