#include "runtime/surface/layout.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/progress.h"
#include "runtime/geometry/packing.h"
#include "runtime/scene/measures.h"
#include "runtime/surface/scouting.h"

namespace pfl::baking {
namespace {

/// In metres. What is wider may be a ground, and what is not is a thing that people come near.
constexpr double widest_thing = 60;
constexpr double longest_chart = 16;
/// Of what is seldom seen from near: simpler copies, and what hardly sees the sky.
constexpr double lesser_weight = 0.5;

using Patches = std::vector<Patch>;

template <typename Items>
void append(Items& all, Items more) {
  all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

double longer_side(const Patch& patch) { return std::max(patch.chart.size.x, patch.chart.size.y); }

/// Halves an overlay again and again, as long as `is_cut` says so.
void add_pieces(Patch patch, const std::function<bool(const Patch&)>& is_cut, Patches& pieces) {
  if (!is_cut(patch)) {
    pieces.push_back(std::move(patch));
    return;
  }
  const int axis = patch.chart.size.x >= patch.chart.size.y ? 0 : 1;
  for (const double side : {1.0, -1.0}) {
    Chart half = clipped(patch.chart, [&](const Vec2& point, std::uint32_t, const Vec2&) {
      return (patch.chart.size[axis] / 2 - point[axis]) * side;
    });
    if (!half.facets.empty()) add_pieces(patch.piece(std::move(half)), is_cut, pieces);
  }
}

double width_of(const Patches& patches) {
  Bounds bounds;
  for (const Patch& patch : patches) bounds.include(patch.bounds);
  return largest(bounds.size());
}

bool is_level(const Patch& patch) {
  const PlacedSurface& place = patch.canvas->place;
  return place.normal(place.corners(patch.chart.facets[0].triangle)).y > 0.3;
}

/// Gives a wide ground its texels where things stand on it.
class Neighbourhood {
 public:
  /// The walls among the patches count as things too, as a whole town may be one mesh.
  Neighbourhood(const Scene& scene, std::span<const Patches> each) {
    std::vector<BoxIndex::Entry> things;
    for (const Patches& patches : each) {
      if (width_of(patches) < widest_thing) continue;
      for (const Patch& patch : patches)
        if (!is_level(patch) && longer_side(patch) < widest_thing) things.push_back({patch.bounds});
    }
    std::map<const Mesh*, Bounds> own_bounds;
    const std::vector<Mat4> frames = world_transforms(scene);
    for (ObjectId id = 0; id < scene.id_count(); ++id) {
      if (scene[id].is_removed || !is_drawn(scene[id].role)) continue;
      visit_own_meshes(scene, id, frames[id], [&](const Mesh& mesh, const Mat4& frame) {
        const auto [own, is_new] = own_bounds.try_emplace(&mesh);
        if (is_new) own->second = triangle_bounds(mesh);
        if (own->second.is_empty()) return;
        const Bounds box = transformed(own->second, frame);
        if (largest(box.size()) < widest_thing) things.push_back({box, id});
      });
    }
    things_ = BoxIndex(std::move(things));
  }

  void grade(Patches& patches) const {
    // An even share of a huge triangle would be too coarse, and only an overlay can be cut finer.
    const auto is_cut = [&](const Patch& patch) {
      if (longer_side(patch) <= 2 * longest_chart || !is_level(patch) || patch.canvas->place.geometry->can_bend())
        return false;
      const double distance = distance_to_things(patch);
      return distance < farthest && longer_side(patch) > 2 * (longest_chart + distance);
    };
    const bool is_overlay = std::ranges::any_of(patches, is_cut);
    Patches pieces;
    for (Patch& patch : patches) {
      patch.is_overlay = is_overlay;
      add_pieces(std::move(patch), is_cut, pieces);
    }
    for (Patch& piece : pieces)
      if (is_level(piece)) piece.weight *= 3 / (4 + distance_to_things(piece));
    patches = std::move(pieces);
  }

 private:
  static constexpr double farthest = 256;

  /// Rounded down to one of a few steps.
  double distance_to_things(const Patch& patch) const {
    double distance = 0;
    while (distance < farthest && things_.touching(grown(patch.bounds, std::max(2 * distance, 4.0))).empty())
      distance = std::max(2 * distance, 4.0);
    return distance;
  }

  BoxIndex things_;
};

Patches unwrap_canvas(const Canvas& canvas, double density, const Budget& budget) {
  constexpr double margin_texels = 8;
  ChartRules rules{.margin = margin_texels / density, .longest_side = longest_chart};
  if (canvas.undercoat->is_textured() || !canvas.place.mesh->colors.empty())
    rules.may_join = [&](TriangleSide a, TriangleSide b) { return canvas.undercoat->is_continuous(a, b); };
  Patches patches;
  for (Chart& chart : unwrap(*canvas.place.mesh, canvas.place.frame, canvas.triangles, rules, budget))
    patches.emplace_back(canvas, std::move(chart), density).weight = canvas.original ? lesser_weight : 1;
  return patches;
}

Patches unwrap_all(std::span<const Canvas> canvases, double density, Worker& worker) {
  std::vector<Patches> each(canvases.size());
  Progress progress(worker.context.budget(), "unwrapping", canvases.size());
  worker.share(canvases.size(), [&](std::size_t index, Worker&) {
    each[index] = unwrap_canvas(canvases[index], density, worker.context.budget());
    progress.advance();
  });
  const auto is_wide = [](const Patches& patches) { return width_of(patches) >= widest_thing; };
  std::optional<Neighbourhood> neighbourhood;
  if (std::ranges::any_of(each, is_wide)) neighbourhood.emplace(worker.scene, each);
  Patches all;
  for (Patches& patches : each) {
    if (is_wide(patches)) neighbourhood->grade(patches);
    append(all, std::move(patches));
  }
  return all;
}

/// The boxes of the layers that ask for more texels than the patch would have.
std::vector<const Layer*> decals_on(const Patch& patch, std::span<const Layer> layers, double usual_density) {
  std::vector<const Layer*> decals;
  for (const Canvas::Coating& coating : patch.canvas->coatings) {
    const Layer& layer = layers[coating.layer];
    if (layer.density > usual_density && (!layer.within || touches(*layer.within, patch.bounds)))
      decals.push_back(&layer);
  }
  return decals;
}

/// A small decal must not make a whole wall costly. So that becomes an overlay, in pieces of different densities.
void add_with_decals(Patch patch, double asked, std::span<const Layer> layers, const BakeOptions& options,
                     Patches& patches) {
  constexpr double cheap_side = 256;
  constexpr double costly_share = 1.0 / 24;
  const std::vector<const Layer*> decals = decals_on(patch, layers, options.density);
  const auto is_cut = [&](const Patch& piece) {
    if (longer_side(piece) * asked <= cheap_side) return false;
    const auto holds = [&](const Layer* one) { return !one->within || encloses(*one->within, piece.bounds); };
    const auto meets = [&](const Layer* one) { return touches(*one->within, piece.bounds); };
    return std::ranges::none_of(decals, holds) && std::ranges::any_of(decals, meets);
  };
  const bool is_costly = patch.chart.area() * asked * asked > options.texel_budget * 1e6 * costly_share;
  if (!is_costly || patch.has_opacity || patch.canvas->place.geometry->can_bend() || !is_cut(patch)) {
    patch.wanted = asked;
    patches.push_back(std::move(patch));
    return;
  }
  patch.is_overlay = true;
  const std::size_t first = patches.size();
  add_pieces(std::move(patch), is_cut, patches);
  for (Patch& piece : std::span(patches).subspan(first))
    if (!decals_on(piece, layers, options.density).empty()) piece.wanted = asked;
}

Patches painted_of(Patches patches, const Brush& brush, const BakeOptions& options, Worker& worker) {
  const std::vector<Sighting> sightings = scout(patches, brush, worker);
  Patches painted;
  for (std::size_t i = 0; i < patches.size(); ++i) {
    Patch& patch = patches[i];
    if (!sightings[i].has_paint) continue;
    patch.has_opacity = sightings[i].has_opacity;
    if (sightings[i].is_mostly_shut_in()) patch.weight *= lesser_weight;
    const double asked = std::min(sightings[i].density, 4 * longest_page_side / longer_side(patch));
    if (asked > patch.wanted) {
      add_with_decals(std::move(patch), asked, brush.layers(), options, painted);
    } else {
      painted.push_back(std::move(patch));
    }
  }
  return painted;
}

/// Whether the texels of one canvas's patches would visibly blur its textures.
bool would_blur(std::span<const Patch> patches) {
  constexpr double spots = 1024;
  constexpr double visible_blur = 0.008;
  double area = 0;
  for (const Patch& patch : patches) area += patch.chart.area();
  double squares = 0;
  double due = 0.5;
  for (const Patch& patch : patches) {
    due += spots * patch.chart.area() / area;
    const double count = std::floor(due);
    due -= count;
    if (count < 1) continue;
    spread_over(patch.chart, static_cast<std::size_t>(count), [&](const Facet& facet, const Vec2& weights) {
      const double blur = patch.canvas->undercoat->blur_at(facet, weights, 1 / patch.density);
      squares += blur * blur;
    });
  }
  return squares / spots > visible_blur * visible_blur;
}

void choose_overlays(std::span<Patch> patches) {
  const Undercoat& undercoat = *patches[0].canvas->undercoat;
  const bool blurs = undercoat.is_textured() && would_blur(patches);
  for (Patch& patch : patches) {
    patch.is_filtered = blurs;
    // An overlay would cover only one side of a leaf.
    const bool can_overlay = !patch.has_opacity && !undercoat.is_cut_out();
    patch.is_overlay = patch.is_overlay || !undercoat.can_be_baked() || (blurs && can_overlay);
  }
}

/// In millions of texels: a house is baked in seconds, and a street may take somewhat longer.
double usual_budget(const Patches& patches) {
  constexpr double for_a_house = 8;
  constexpr double for_a_street = 20;
  constexpr double step = 4;
  constexpr double metres_for_a_step = 10;
  return std::clamp(std::round(width_of(patches) / metres_for_a_step) * step, for_a_house, for_a_street);
}

Packing packing_of(std::span<const Patch> patches) {
  std::vector<glm::ivec2> sizes(patches.size());
  std::ranges::transform(patches, sizes.begin(), &Patch::room);
  return pack(sizes, longest_page_side);
}

double texels_of(const Packing& packing) {
  double texels = 0;
  for (const glm::ivec2& page : packing.pages) texels += page.x * page.y;
  return texels;
}

void add_pages(std::span<Patch> patches, const Packing& packing, std::vector<Page>& pages) {
  const std::size_t first = pages.size();
  pages.reserve(first + packing.pages.size());
  for (const glm::ivec2& size : packing.pages)
    pages.push_back({.size = {static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y)}});
  for (std::size_t i = 0; i < patches.size(); ++i) {
    patches[i].corner = packing.places[i].corner + patches[i].padding();
    pages[first + packing.places[i].page].patches.push_back(std::move(patches[i]));
  }
}

/// The patches have been given `shared` texels. If the pages then pass the budget, they get fewer, and `fineness`
/// falls.
std::vector<Page> pages_of(Patches patches, double shared, double budget, double& fineness) {
  constexpr int most_tries = 6;
  const std::span<Patch> overlaid = std::ranges::stable_partition(patches, std::logical_not(), &Patch::is_overlay);
  const std::span<Patch> baked = std::span(patches).first(patches.size() - overlaid.size());
  std::array<Packing, 2> packings;
  for (int tries = 1;; ++tries) {
    packings = {packing_of(baked), packing_of(overlaid)};
    const double texels = texels_of(packings[0]) + texels_of(packings[1]);
    if (texels <= budget || tries == most_tries) break;
    shared *= std::clamp(budget / texels, 0.7, 0.92);
    fineness = share_out(patches, shared, fineness);
  }
  std::vector<Page> pages;
  add_pages(baked, packings[0], pages);
  add_pages(overlaid, packings[1], pages);
  return pages;
}

}  // namespace

std::vector<Page> lay_out(std::span<const Canvas> canvases, const Brush& brush, const BakeOptions& asked,
                          Worker& worker) {
  // The rest is lost between the rectangles.
  constexpr double usable_share = 0.9;
  Patches patches = unwrap_all(canvases, asked.density, worker);
  BakeOptions options = asked;
  if (options.texel_budget == 0) options.texel_budget = usual_budget(patches);
  const double texels = options.texel_budget * 1e6 * usable_share;
  double own_fineness = std::numeric_limits<double>::infinity();
  double& fineness = options.shared_fineness ? *options.shared_fineness : own_fineness;
  share_out(patches, texels, fineness);
  patches = painted_of(std::move(patches), brush, options, worker);
  fineness = share_out(patches, texels, fineness);

  const std::vector<std::size_t> starts = runs_of(patches, 1, [](const Patch&) { return 0.0; });
  worker.share(starts.size() - 1, [&](std::size_t run, Worker&) {
    choose_overlays(std::span(patches).subspan(starts[run], starts[run + 1] - starts[run]));
  });
  return pages_of(std::move(patches), texels, options.texel_budget * 1e6, fineness);
}

}  // namespace pfl::baking
