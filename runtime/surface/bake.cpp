#include "runtime/surface/bake.h"

#include <algorithm>

#include "runtime/geometry/proximity.h"
#include "runtime/geometry/ray_index.h"
#include "runtime/math/median.h"
#include "runtime/scene/finish.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/overlay.h"
#include "runtime/scene/variants.h"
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

/// How far the overlays of earlier runs lie above the surfaces.
class OldOverlays {
 public:
  explicit OldOverlays(const Scene& scene) : scene_(scene) {}

  double height_on(ObjectId id) {
    if (scene_[id].kind == ObjectKind::Part) id = scene_[id].parent;
    const auto [known, is_new] = heights_.try_emplace(id);
    if (!is_new || scene_[id].model == no_id) return known->second;
    const Division* division = scene_.division(id);
    const Model& model = scene_.model(division ? division->whole : scene_[id].model);
    if (surface_count(model) == model.surfaces.size()) return 0;
    const Mat4 frame = scene_.world_transform(id);
    std::vector<PlacedMesh> meshes;
    visit_meshes(scene_, id, frame, [&](const Mesh& mesh, const Mat4& place) { meshes.push_back({&mesh, place}); });
    const RayIndex below(std::move(meshes), scene_.budget());
    for (const Surface& surface : model.surfaces)
      if (is_overlay(surface))
        known->second = std::max(known->second, height_over(below, shown_by(*surface.geometry).mesh(), frame));
    return known->second;
  }

 private:
  /// The median, as sharp corners lie higher.
  static double height_over(const RayIndex& below, const Mesh& overlay, const Mat4& frame) {
    constexpr std::size_t samples = 16;
    constexpr double highest = 0.2;
    std::vector<double> heights;
    for (std::size_t i = 0; i < overlay.triangles.size(); i += overlay.triangles.size() / samples + 1)
      if (const auto hit = below.nearest(point_at(placed_corners(overlay, frame, i), Vec2(1.0 / 3)), highest))
        heights.push_back(hit->distance);
    return heights.empty() ? 0 : median(std::move(heights));
  }

  const Scene& scene_;
  std::map<ObjectId, double> heights_;
};

/// The patches of one canvas on one page.
struct Coat {
  std::span<const Patch> patches;
  /// For each of their facets. One of an overlay is left out unless it has paint in some variant.
  std::vector<bool> is_shown;
  std::vector<Variant> looks;
};

std::vector<Coat> coats_of(const Page& page) {
  const std::vector<std::size_t> starts = runs_of(page.patches, 1, [](const Patch&) { return 0.0; });
  std::vector<Coat> coats(starts.size() - 1);
  for (std::size_t i = 0; i < coats.size(); ++i) {
    coats[i].patches = std::span(page.patches).subspan(starts[i], starts[i + 1] - starts[i]);
    for (const Patch& patch : coats[i].patches)
      coats[i].is_shown.insert(coats[i].is_shown.end(), patch.chart.facets.size(), !patch.is_overlay);
  }
  return coats;
}

Finish finish_of(const Coat& coat, const ImageSize& page) {
  const std::span<const Patch> patches = coat.patches;
  auto is_shown = coat.is_shown.begin();
  std::vector<std::pair<const Facet*, const Patch*>> facets;
  for (const Patch& patch : patches)
    for (const Facet& facet : patch.chart.facets)
      if (*is_shown++) facets.emplace_back(&facet, &patch);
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

/// Leaves each canvas its material and its layers of that variant. Gives whether a material is another than before.
bool switch_to(const std::string& variant, std::span<Canvas> canvases, std::span<const Canvas> with_all,
               std::span<const Layer> layers, Scene& scene) {
  bool has_changed = false;
  for (std::size_t i = 0; i < canvases.size(); ++i) {
    const MaterialId material = scene.intern(look_in(scene.material(with_all[i].place.material), variant));
    has_changed = std::exchange(canvases[i].place.material, material) != material || has_changed;
    canvases[i].coatings = with_all[i].coatings;
    std::erase_if(canvases[i].coatings, [&](const Canvas::Coating& coating) {
      return !layers[coating.layer].variant.empty() && layers[coating.layer].variant != variant;
    });
  }
  return has_changed;
}

/// Without layers, a surface can wear its old material. But vertex colours are gone in all variants or in none.
bool needs_texels(const Patch& patch) {
  return !patch.canvas->coatings.empty() || (!patch.is_overlay && !patch.canvas->place.mesh->colors.empty());
}

/// Gives each coat of the page its look in the variant that the canvases are switched to.
void add_looks(const Page& page, std::span<Coat> coats, const std::string& variant, const std::string& name,
               const Brush& brush, Worker& worker) {
  std::optional<Atlas> atlas;
  if (std::ranges::any_of(page.patches, needs_texels)) atlas.emplace(page, brush, name, worker);
  for (Coat& coat : coats) {
    const Patch& first = coat.patches[0];
    if (!atlas || !needs_texels(first)) {
      coat.looks.push_back(
          {variant, first.is_overlay ? invisible_material(true) : worker.scene.material(first.canvas->place.material)});
      continue;
    }
    coat.looks.push_back({variant, atlas->material_of(*first.canvas)});
    auto is_shown = coat.is_shown.begin();
    for (const Patch& patch : coat.patches) {
      for (const Facet& facet : patch.chart.facets) {
        *is_shown = *is_shown || atlas->has_paint(patch, facet);
        ++is_shown;
      }
    }
  }
}

void add_finishes(Scene& scene, const Page& page, std::span<const Coat> coats, OldOverlays& old_overlays,
                  Finishes& finishes) {
  for (const Coat& coat : coats) {
    Finish finish = finish_of(coat, page.size);
    if (finish.triangles.empty()) continue;
    finish.material = scene.intern(with_variants(coat.looks));
    const ObjectId id = coat.patches[0].canvas->place.object;
    if (finish.overlay_lift) *finish.overlay_lift += old_overlays.height_on(id);
    finishes[id].push_back(std::move(finish));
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

Finishes finishes_of(Scene& scene, std::span<const Layer> layers, std::span<const std::string> variants,
                     const BakeOptions& options, Worker& worker) {
  std::vector<Canvas> canvases = find_canvases(scene, layers);
  if (canvases.empty()) return {};
  std::size_t triangles = 0;
  for (const Canvas& canvas : canvases) triangles += canvas.triangles.size();
  scene.budget().check_room(triangles, sizeof(Facet) + sizeof(Patch), "the triangles to paint");

  std::optional<Undercoats> undercoats(std::in_place, scene, canvases);
  const Brush brush(scene, layers, worker.context.tables(), options);
  const std::vector<Page> pages = lay_out(canvases, brush, options, worker);
  warn_of_lost_holes(pages, worker);
  std::vector<std::vector<Coat>> coats(pages.size());
  std::ranges::transform(pages, coats.begin(), coats_of);
  const std::vector<Canvas> with_all = variants.empty() ? std::vector<Canvas>() : canvases;
  const std::string nameless;
  for (const std::string& variant : variants.empty() ? std::span(&nameless, 1) : variants) {
    if (!variants.empty() && switch_to(variant, canvases, with_all, layers, scene)) undercoats.emplace(scene, canvases);
    const std::string prefix = variant.empty() ? "" : variant + '_';
    for (std::size_t i = 0; i < pages.size(); ++i)
      add_looks(pages[i], coats[i], variant, fmt::format("{}atlas{}", prefix, i), brush, worker);
  }
  Finishes finishes;
  OldOverlays old_overlays(scene);
  for (std::size_t i = 0; i < pages.size(); ++i) add_finishes(scene, pages[i], coats[i], old_overlays, finishes);
  return finishes;
}

}  // namespace
}  // namespace baking

void bake(Scene& scene, std::span<const Layer> layers, std::span<const std::string> variants,
          const BakeOptions& options, Worker& worker) {
  for (const auto& [id, finishes] : baking::finishes_of(scene, layers, variants, options, worker))
    refinish(scene, id, finishes);
}

}  // namespace pfl
