// Notes layers of paint, and has them baked.
#include "runtime/builtins/painting.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/base/hash.h"
#include "runtime/builtins/crew.h"
#include "runtime/builtins/profiler.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/substances.h"
#include "runtime/builtins/topics.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/history.h"
#include "runtime/scene/variants.h"
#include "runtime/spatial/body.h"
#include "runtime/surface/bake.h"

namespace pfl {

struct PaintShop {
  /// Each holds a reference to its painter.
  std::vector<Layer> layers;
  std::map<std::pair<ObjectId, std::uint32_t>, std::optional<ClassId>> substances;
  VariantRecorder variants;
};

namespace {

using OptionalClass = std::optional<AnyClass>;

PaintShop& shop_of(RunContext& run) {
  if (!run.shared.paint_shop) run.shared.paint_shop = std::make_shared<PaintShop>();
  return *run.shared.paint_shop;
}

bool shows_triangles(const Scene& scene, ObjectId id) {
  return is_drawn(scene[id].role) && scene[id].model != no_id &&
         std::ranges::any_of(scene.model(scene[id].model).surfaces,
                             [](const Surface& surface) { return !surface.geometry->mesh().triangles.empty(); });
}

std::vector<ObjectId> surfaces_within(const Scene& scene, ObjectId top) {
  std::vector<ObjectId> found = contents_of(scene, top);
  std::erase_if(found, [&](ObjectId id) { return !shows_triangles(scene, id); });
  return found;
}

bool is_within(const Scene& scene, ObjectId id, ClassId wanted) {
  const auto is_wanted = [&](ObjectId one) { return scene.vocabulary().descends_from(scene[one].class_id, wanted); };
  return find_holder(scene, id, is_wanted) != no_id;
}

bool is_made_of(RunContext& run, ObjectId id, std::uint32_t surface, ClassId wanted) {
  const auto [known, is_new] = shop_of(run).substances.try_emplace({id, surface});
  if (is_new) known->second = substance_of_surface(run, id, surface);
  return known->second && run.scene.vocabulary().descends_from(*known->second, wanted);
}

SourceTest substance_test(RunContext& run, const OptionalClass& made_of, const OptionalClass& not_made_of) {
  if (!made_of && !not_made_of) return {};
  const auto id_of = [&](const OptionalClass& kind) {
    return kind ? std::optional(run.scene_class(kind->info)) : std::nullopt;
  };
  return [&run, wanted = id_of(made_of), spared = id_of(not_made_of)](ObjectId id, std::uint32_t surface) {
    return (!wanted || is_made_of(run, id, surface, *wanted)) && (!spared || !is_made_of(run, id, surface, *spared));
  };
}

void set_sources(RunContext& run, Layer& layer, ClassId kind) {
  layer.sources_key = hash_combine(kind, std::bit_cast<std::uint64_t>(layer.reach)) | 1U;
  layer.sources = [&run, kind](ObjectId id, std::uint32_t surface) {
    return is_within(run.scene, id, kind) || is_made_of(run, id, surface, kind);
  };
}

void check_extent(const Layer& layer, const std::optional<double>& density) {
  constexpr double longest_reach = 1000;
  constexpr double highest_density = 100'000;
  if (std::isnan(layer.reach) || layer.reach <= 0 || layer.reach > longest_reach)
    fail("`reach` must be above 0 and at most {}, not {}", longest_reach, layer.reach);
  if (density && (std::isnan(*density) || *density <= 0 || *density > highest_density))
    fail("`density` must be above 0 and at most {}, not {}", highest_density, *density);
  if (layer.within && (glm::any(glm::isnan(layer.within->min)) || glm::any(glm::isnan(layer.within->max))))
    fail("the bounds of a paint cannot be nan");
}

void note_layer(RunContext& run, Layer layer, std::span<const ObjectId> objects) {
  for (const ObjectId id : objects) {
    if (!shows_triangles(run.scene, id) || !run.director.allows_attempt(Change::Paint, id)) continue;
    const double strength = run.director.cover_factor(id);
    if (strength <= 0) continue;
    Layer::Subject& subject = layer.subjects.emplace_back(Layer::Subject{.object = id, .strength = strength});
    if (Masks masks = run.director.masks(id); !masks.empty())
      subject.mask = std::bind_front(&Masks::at, std::move(masks));
  }
  if (layer.subjects.empty()) return;
  run.budget().charge(1, sizeof(Layer) + layer.subjects.size() * sizeof(Layer::Subject), "the layers of paint");
  if (run.shared.profiler) layer.time_account = run.shared.profiler->paint_account();
  if (History* history = run.director.history())
    layer.note_cover = [history, chain = history->present()](ObjectId id) {
      history->note(id, Deed::Repainted, chain);
    };
  retain(layer.painter);
  layer.variant = shop_of(run).variants.current();
  shop_of(run).layers.push_back(std::move(layer));
}

}  // namespace

bool bake_paint(RunContext& run, const BakeOptions& options) {
  if (!run.shared.paint_shop) return true;
  return run.guard([&] {
    std::vector<Layer>& layers = run.shared.paint_shop->layers;
    VariantRecorder& variants = run.shared.paint_shop->variants;
    const std::vector<std::string> names = variants.finish(run.scene, run.warnings);
    std::vector<Generator> painters;
    painters.reserve(layers.size());
    for (const Layer& layer : layers) painters.push_back({nullptr, layer.painter});
    with_crew(run, painters, [&](Worker& worker) { bake(run.scene, layers, names, options, worker); });
    variants.reveal_additions(run.scene);
    for (const Layer& layer : layers) run.heap().release(layer.painter);
    run.shared.paint_shop.reset();
  });
}

Scene finished_copy(RunContext& run, const BakeOptions& options) {
  Scene copy = run.scene;
  run.director.tidy(copy);
  SharedState& shared = run.shared;
  if (!shared.paint_shop) return copy;
  // Painters see the run's scene, so the copy stands in for it. All that the bake may fill in is then put back.
  const auto kept = std::tuple(shared.paint_shop, shared.scene_index, shared.catalog, shared.lexicon, run.warnings);
  shared.paint_shop = std::make_shared<PaintShop>(*shared.paint_shop);
  for (const Layer& layer : shared.paint_shop->layers) retain(layer.painter);
  shared.scene_index.reset();
  std::swap(run.scene, copy);
  const bool is_baked = bake_paint(run, options);
  std::tie(shared.paint_shop, shared.scene_index, shared.catalog, shared.lexicon, run.warnings) = kept;
  std::swap(run.scene, copy);
  if (!is_baked) throw Unwinding();
  return copy;
}

void pass_on_paint(RunContext& run, const std::multimap<ObjectId, ObjectId>& heirs) {
  if (!run.shared.paint_shop) return;
  for (Layer& layer : run.shared.paint_shop->layers) {
    const std::size_t count = layer.subjects.size();
    for (std::size_t i = 0; i < count; ++i)
      for (auto [heir, end] = heirs.equal_range(layer.subjects[i].object); heir != end; ++heir)
        layer.subjects.push_back({heir->second, layer.subjects[i].strength, layer.subjects[i].mask});
    run.budget().charge(layer.subjects.size() - count, sizeof(Layer::Subject), "the layers of paint");
  }
}

std::map<ObjectId, std::size_t> count_coats(const RunContext& run) {
  std::map<ObjectId, std::size_t> counts;
  if (!run.shared.paint_shop) return counts;
  for (const Layer& layer : run.shared.paint_shop->layers)
    for (const Layer::Subject& subject : layer.subjects) ++counts[subject.object];
  return counts;
}

void add_painting(Registry& registry) {
  registry.start_topic("Painting");
  registry.add({".surfaces(object)", "Itself and all that belongs to it, as far as they show triangles of their own.",
                "len(scene.add(Prop, box(1, 1, 1)).surfaces)", "1"},
               [](Target object) { return handles_of(surfaces_within(object.scene, object.id)); });
  registry.add({"is_within(object, class)", "Whether it, or a parent, host or group that holds it, is of that class.",
                "scene.add(Roof).add(Prop).is_within(Roof)", "true"},
               [](RunContext& run, Target object, AnyClass kind) {
                 return is_within(run.scene, object.id, run.scene_class(kind.info));
               });
  Builtin& paint = registry.add(
      {"_paint(object, painter, name, own, made_of, not_made_of, near, reach, within, density)"},
      [](RunContext& run, Target object, Any<> painter, std::string_view name, bool own, const OptionalClass& made_of,
         const OptionalClass& not_made_of, const OptionalClass& near, double reach, const std::optional<Bounds>& within,
         const std::optional<double>& density) {
        Layer layer{.painter = cell_in<Closure>(*painter.slots),
                    .covers = substance_test(run, made_of, not_made_of),
                    .name = std::string(name),
                    .reach = reach,
                    .within = within,
                    .density = density.value_or(0)};
        check_extent(layer, density);
        if (near) set_sources(run, layer, run.scene_class(near->info));
        note_layer(run, std::move(layer), own ? std::vector{object.id} : contents_of(run.scene, object.id));
      });
  paint.takes_batches = true;
  registry.add(
      {"start_variant(scene, name)",
       "What follows, up to the next call, is one look that a viewer can switch to. Each starts from the scene "
       "as it was before the first, which is the variant `original`.",
       R"(let a = scene.add(Prop, box(1, 1, 1)); scene.start_variant("smooth"); a.material.roughness = 0; )"
       R"(scene.start_variant("other"); print(a.material.roughness);)",
       "1"},
      [](RunContext& run, Target object, std::string_view name) {
        if (object.id != Scene::root)
          throw Error("a variant is a look of the whole scene", "write `scene.start_variant(name)`");
        shop_of(run).variants.start(run.scene, std::string(name));
      });
  registry.having(Effects::ChangesScene, {"_paint", "start_variant"});
  registry.needing(Insight::Classes, {".surfaces", "is_within", "_paint"});
}

}  // namespace pfl
