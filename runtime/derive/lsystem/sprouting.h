// The shapes that a finished plant had as it grew, worked out from the centre lines of its tubes.
#pragma once

#include <span>

#include "runtime/scene/motion.h"

namespace pfl {

/// For each of the objects, which have models: `count` morphs, from nothing to one stage short of the whole. A front
/// runs out from the root along the branches. Wood thickens behind it, and leaves ride on it to their places.
std::vector<std::vector<std::shared_ptr<const Morph>>> growth_stages(const Scene& scene,
                                                                     std::span<const ObjectId> objects,
                                                                     std::size_t count);

}  // namespace pfl
