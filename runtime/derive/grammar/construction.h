// Puts what a derivation has made into the scene.
#pragma once

#include "runtime/derive/grammar/shared_models.h"

namespace pfl {

struct Group {
  ObjectId id;
  /// In the site's space.
  Frame frame;
  /// Whether the passage starts with the generator's own object, which the group stands for.
  bool has_class;
  /// Whether `spawn` was given its name.
  bool is_named;
  /// Empty, or told the `place` of the production that has made each object.
  std::function<void(ObjectId, std::uint32_t)> note_rule;
};

/// Adds the passage's objects below the group. `scene_classes` are by the index of a class of the program.
void construct(Scene& scene, SharedModels& models, std::span<const ClassId> scene_classes, Transcript& transcript,
               const Passage& passage, const Group& group);

}  // namespace pfl
