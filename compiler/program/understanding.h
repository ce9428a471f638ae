// Prepares a loaded scene for a program, as far as the program needs: its scale, its classes, and the user's map.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/diagnostic.h"
#include "runtime/direction/directions.h"
#include "runtime/direction/map_sheet.h"
#include "runtime/io/geo/map_options.h"
#include "runtime/scene/insight.h"

namespace pfl {

/// A GeoJSON file to add to a scene.
struct LayerSource {
  /// As a script spells it. Empty for lots and roads.
  std::string class_name;
  Path path;
};

/// What the user says about a scene.
struct Guidance {
  /// Metres for each unit of the file. It overrules a saved scale and an estimate.
  std::optional<double> scale;
  /// See docs/maps.md.
  std::optional<Path> map;
  /// Classes, patterns of names or ids. A run changes only what is in one of `only`, and nothing in `except`.
  std::vector<std::string> only, except;
  std::vector<LayerSource> layers;
  MapOptions layer_options;
};

enum class ScaleSource : std::uint8_t { Assumed, Estimated, Saved, Given };

/// What has been found out, beyond what the scene itself then holds. To run several programs on one scene, give them
/// all the same, and nothing is worked out twice.
struct Understanding {
  Insight insight = Insight::None;
  ScaleSource scale_source = ScaleSource::Assumed;
  /// Of an estimate.
  std::string scale_reason;
  bool has_layers = false;
  /// Of the map.
  std::vector<CorrectedRow> corrected_rows;
  /// By id, or empty if the guidance leaves all open.
  std::vector<Access> access;

  bool is_locked(ObjectId id) const { return id < access.size() && access[id] == Access::Locked; }
};

struct UnderstandingTask {
  /// What is needed, whatever the guidance needs.
  Insight insight;
  const Guidance& guidance;
  const Files& files;
  /// Called at most once, and only if the classes are needed.
  std::function<Catalog()> make_catalog;
};

/// Adds the locks, strengths and seeds to `directions`, which names the program's filters. False after an error.
bool understand(Scene& scene, const UnderstandingTask& task, Understanding& understanding, Directions& directions,
                Diagnostics& diagnostics);

}  // namespace pfl
