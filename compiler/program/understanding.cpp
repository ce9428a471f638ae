#include "compiler/program/understanding.h"

#include <algorithm>

#include "compiler/program/library.h"
#include "runtime/base/progress.h"
#include "runtime/base/text.h"
#include "runtime/direction/map_fitting.h"
#include "runtime/direction/restriction.h"
#include "runtime/io/geo/map_layer.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/rescale.h"

namespace pfl {
namespace {

/// The program's, and those of the library that it has not loaded.
std::vector<std::string> filter_names(const Directions& directions) {
  std::vector<std::string> names;
  names.reserve(directions.filters.size());
  for (const auto& [hash, filter] : directions.filters) names.push_back(filter.name);
  for (const LibraryFile& file : library_files())
    for (const std::string_view name : file.exported_names())
      if (file.exports_filter(name)) names.emplace_back(name);
  std::ranges::sort(names);
  return names;
}

/// Gives whether the scale is settled without an estimate.
bool apply_known_scale(Scene& scene, const Guidance& guidance, Insight insight, Understanding& understanding) {
  if (guidance.scale) {
    if (*guidance.scale != scene.metres_per_unit()) rescale(scene, *guidance.scale / scene.metres_per_unit());
    scene.saved_scale.reset();
    understanding.scale_source = ScaleSource::Given;
  } else if (understanding.insight >= Insight::Scale || insight == Insight::None) {
    return true;
  } else if (scene.metres_per_unit() != 1) {
    understanding.scale_source = ScaleSource::Given;
  } else if (scene.saved_scale) {
    if (*scene.saved_scale != 1) rescale(scene, *scene.saved_scale);
    understanding.scale_source = ScaleSource::Saved;
  }
  return understanding.scale_source != ScaleSource::Assumed;
}

void apply_estimate(Scene& scene, const ScaleEstimate& estimate, Understanding& understanding,
                    Diagnostics& diagnostics) {
  rescale(scene, estimate.factor);
  understanding.scale_source = ScaleSource::Estimated;
  understanding.scale_reason = estimate.reason;
  diagnostics.warning({},
                      fmt::format("the input is not in metres, as {}; its scale is taken to be {:.4g} m for each unit",
                                  estimate.reason, scene.metres_per_unit()),
                      "--scale overrules this, and --scale 1 keeps metres");
}

ClassId class_of_layer(Scene& scene, const Catalog& catalog, const std::string& name) {
  if (const ClassFacts* facts = catalog.find_spelled(name)) return scene.vocabulary().class_named(facts->saved_name);
  std::vector<std::string> names;
  for (const ClassFacts& facts : catalog.all()) names.emplace_back(unqualified(facts.saved_name));
  throw Error(fmt::format("--layer names the class `{}`, and there is none", printable(name)), suggest(name, names));
}

void add_layers(Scene& scene, const UnderstandingTask& task, const Catalog& catalog, Diagnostics& diagnostics) {
  std::vector<std::string> warnings;
  for (const auto& [name, path] : task.guidance.layers) {
    const auto class_id = name.empty() ? std::nullopt : std::optional(class_of_layer(scene, catalog, name));
    add_map_layer(scene, task.files.read(path, scene.budget()), path, class_id, task.guidance.layer_options, warnings);
  }
  diagnostics.warn_of(warnings);
}

}  // namespace

bool understand(Scene& scene, const UnderstandingTask& task, Understanding& understanding, Directions& directions,
                Diagnostics& diagnostics) {
  const Guidance& guidance = task.guidance;
  const bool is_directed = guidance.map || !guidance.only.empty() || !guidance.except.empty();
  // A lock may be on a part, which is there only after inference.
  const Insight insight = !scene.document() ? Insight::None : is_directed ? Insight::Classes : task.insight;
  const bool knows_scale = apply_known_scale(scene, guidance, insight, understanding);
  const bool infers = insight == Insight::Classes && understanding.insight < insight;
  understanding.insight = std::max(understanding.insight, insight);
  // Metres are a finding too. Without it, a later run would estimate anew, from fewer and changed things.
  if (scene.document() && (guidance.scale || insight >= Insight::Scale) && !scene.saved_scale) scene.saved_scale = 1;
  const bool adds_layers = !guidance.layers.empty() && !std::exchange(understanding.has_layers, true);
  if (knows_scale && !infers && !is_directed && !adds_layers) return true;

  const std::size_t old_errors = diagnostics.error_count();
  const Progress progress(scene.budget(), "telling what things are");
  const Catalog catalog = task.make_catalog();
  catalog.teach(scene.vocabulary());
  const MapFile map = guidance.map ? check_map(read_sheet(task.files, *guidance.map, scene.budget()), catalog,
                                               filter_names(directions), diagnostics)
                                   : MapFile();
  if (diagnostics.error_count() > old_errors) return false;

  MapFitting fitting(scene, catalog, map);
  const MaterialHints hints = fitting.material_hints();
  if (!knows_scale) {
    fitting.tag_objects(false);
    if (const auto estimate = estimate_scale(scene, catalog, hints))
      apply_estimate(scene, *estimate, understanding, diagnostics);
  }
  fitting.tag_objects(true);
  if (infers) infer_classes(scene, catalog, hints);
  fitting.finish(task.files, directions, diagnostics);
  if (adds_layers) add_layers(scene, task, catalog, diagnostics);
  understanding.corrected_rows = fitting.corrected_rows();
  restrict_changes(scene, catalog, guidance.only, guidance.except, directions, diagnostics);
  understanding.access = directions.access;
  return diagnostics.error_count() == old_errors;
}

}  // namespace pfl
