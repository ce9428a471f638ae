// Makes shards of faces.
#pragma once

#include "runtime/fracture/breaking.h"

namespace pfl::fracture {

Shard shard_of(const Scene& scene, const Faces& faces, std::uint64_t key, const Makeups& makeups);
/// Puts together the pieces that touch.
std::vector<Faces> clustered(std::vector<Faces> pieces, double gap);

}  // namespace pfl::fracture
