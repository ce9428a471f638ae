// Several looks of one scene, between which a viewer can switch. Only materials can differ between them, so what one
// variant adds is there in all, and invisible in the others.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/scene/maps.h"
#include "runtime/scene/scene.h"

namespace pfl {

/// The scene as it was before the first variant.
constexpr std::string_view original_variant = "original";

/// What a surface wears in a variant that it is no part of.
Material invisible_material(bool is_overlay = false);
/// It looks like the first, and has no variants if they are all alike.
Material with_variants(std::vector<Variant> variants);
/// Without variants of its own.
Material look_in(const Material& material, std::string_view variant);

/// Notes what each variant changes, and takes it back, so that the next starts from the same scene.
class VariantRecorder {
 public:
  /// Ends the one before. Throws if the name is empty or taken.
  void start(Scene& scene, const std::string& name);
  /// Empty before the first.
  std::string current() const { return names_.empty() ? "" : names_.back(); }
  /// Gives the objects materials with variants, and returns the names, with the original last.
  /// What the variants have added is still not drawn, so that it hides nothing from the paint of another.
  std::vector<std::string> finish(Scene& scene, std::vector<std::string>& warnings);
  /// Call last.
  void reveal_additions(Scene& scene) const;

 private:
  struct State {
    ModelId model;
    Placement transform;
    bool is_removed;
  };

  void end(Scene& scene);
  void dress(Scene& scene, ObjectId id, const std::map<std::string, ModelId>& models) const;

  std::vector<std::string> names_;
  /// By object, when the current variant started.
  std::vector<State> before_;
  /// The objects that differ in some variant, with the model that they have in it.
  std::map<ObjectId, std::map<std::string, ModelId>> looks_;
  /// With the roles that they had.
  std::map<ObjectId, Role> additions_;
  /// The variants that have changed more than can be taken back, with the name of the first such object.
  std::map<std::string, std::string> lasting_;
};

}  // namespace pfl
