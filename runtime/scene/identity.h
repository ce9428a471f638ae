// What tells the objects of a file apart, in a way that survives the artist's edits to other objects.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/scene/scene.h"

namespace pfl {

/// By id. An identity is the path of names, without unnamed nodes. Where that is not enough, the object's place is
/// added, then what it holds. Only objects that are alike in all of these are told apart by their order.
std::vector<std::uint64_t> loaded_identities(const Scene& scene);

}  // namespace pfl
