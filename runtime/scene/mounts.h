// How the layout solver has put a thing in place. It is saved, so that a later run knows which way the thing faces and
// what it should be held by.
#pragma once

#include <optional>

#include "runtime/scene/scene.h"

namespace pfl {

enum class Mount : std::uint8_t { Standing, Hanging };

/// Nothing for an object that the solver did not add. The front of one that it did add is its +z.
std::optional<Mount> mount_of(const Scene& scene, ObjectId id);
void set_mount(Scene& scene, ObjectId id, Mount mount);

}  // namespace pfl
