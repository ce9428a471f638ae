// What becomes of the nodes of removed objects. Indices never change, so each stays in the file.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/io/gltf/file.h"

namespace pfl::gltf {

struct Fate {
  /// It loses its mesh, camera and light. A node that another scene of the file shows is not emptied.
  bool is_emptied = false;
  /// It is, or is above, a joint that a skin still needs, so it keeps its animation.
  bool is_needed = false;
  /// The top of what was removed leaves its parent, or stays as a helper if a joint below it is needed.
  bool is_unlinked = false, is_hidden = false;
};

/// By node.
std::vector<Fate> fates_of_nodes(const Scene& scene, const File& file);

}  // namespace pfl::gltf
