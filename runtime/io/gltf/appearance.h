// Materials, cameras and lights, between their glTF entries and the scene's types.
#pragma once

#include "runtime/io/gltf/file.h"

namespace pfl::gltf {

/// What glTF gives a primitive that names no material.
inline Material implicit_material() { return {.metallic = 1}; }

/// Fills the file's `materials`, `cameras` and `lights`.
void read_appearance(File& file);

/// Each changes only those members of the entry in which `now` differs from `before`, the entry as it was read.
void patch_material(Json& entry, const Material& before, const Material& now);
/// Lengths are always written, in units of `metres_per_unit`. The entry was in units of `old_metres_per_unit`.
void patch_camera(Json& entry, const Camera& before, const Camera& now, double old_metres_per_unit,
                  double metres_per_unit);
void patch_light(Json& entry, const Light& light, double metres_per_unit);

/// Also erases `extensions` if nothing is left in it.
void erase_extension(Json& entry, std::string_view name);

}  // namespace pfl::gltf
