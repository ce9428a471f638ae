// The materials of an object as a script sees them: each once, however the mesh has been divided into parts.
#pragma once

#include <span>
#include <vector>

#include "runtime/scene/scene.h"

namespace pfl {

/// A material, and the surfaces that wear it.
struct Coat {
  struct Place {
    ObjectId object;
    std::uint32_t surface;
  };

  MaterialId material = 0;
  std::vector<Place> places;
};

/// Of its own model, if it has one.
std::span<const Surface> surfaces_of(const Scene& scene, ObjectId id);

/// Overlays have none.
/// One for each surface of its undivided model, and then one for each other material that its parts have been given.
std::vector<Coat> own_coats(const Scene& scene, ObjectId id);
/// One for each material of the object, all below it and a group's members, but for colliders and helpers.
std::vector<Coat> coats_within(const Scene& scene, ObjectId top);
/// Gives each place its coat's material.
void apply_coats(Scene& scene, std::span<const Coat> coats);

}  // namespace pfl
