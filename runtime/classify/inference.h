// Working out what the objects of a file are. Both steps take a scene as it was loaded, with its roles assigned.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "runtime/scene/catalog.h"
#include "runtime/scene/scene.h"

namespace pfl {

/// What a map file says of a material.
struct MaterialHint {
  std::optional<ClassId> class_id, substance;
  std::string reason;
};

/// An object that has a class already, or a finding from a map, needs no hint: it keeps its class.
using MaterialHints = std::map<MaterialId, MaterialHint>;

struct ScaleEstimate {
  /// What the scene's lengths must be multiplied by.
  double factor = 1;
  /// As "2 cars are 0.9 units long".
  std::string reason;
};

/// What a generator made is settled. Inference does not even see it, so that it changes nothing that is found nearby.
inline bool is_open_to_inference(const Object& object) {
  return !object.is_removed && !object.is_derived && is_drawn(object.role);
}

/// Whether generators made all that the scene shows, which leaves nothing to work out.
bool is_all_derived(const Scene& scene);

/// Nothing unless the sizes of known things clearly are not metres. Changes only the scene's vocabulary.
std::optional<ScaleEstimate> estimate_scale(Scene& scene, const Catalog& catalog, const MaterialHints& hints);

/// Gives objects their classes and findings, and adds parts and groups.
void infer_classes(Scene& scene, const Catalog& catalog, const MaterialHints& hints);

}  // namespace pfl
