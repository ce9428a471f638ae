// Using one scene inside another. Copies share their meshes and materials.
#pragma once

#include "runtime/scene/scene.h"

namespace pfl {

/// Copies all objects of `asset`, with their classes and attributes, below `parent`, at `place` in its frame.
/// A generator gives a key, which tells this copy from the others below that parent.
void copy_asset(Scene& scene, ObjectId parent, const Scene& asset, const Mat4& place = Mat4(1),
                std::optional<std::uint64_t> derived_key = std::nullopt);

/// Replaces the object's model, all below it and a group's members by `asset`. That stands where they stood, upright,
/// facing as the object faces, and as large as fits their bounds. With `stretch` it fills them.
void swap_model(Scene& scene, ObjectId id, const Scene& asset, bool stretch);

}  // namespace pfl
