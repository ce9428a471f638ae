// The snow, icicles and leaves that a season adds, and their copies in lower levels of detail.
#pragma once

#include <vector>

#include "runtime/builtins/scene_marshal.h"

namespace pfl {

/// A mesh of a lower level of detail, the drawn mesh that it stands for, and the top of its level.
struct SimplerCopy {
  Handle mesh, original, level;
};

/// Of its own meshes, in world space.
Bounds own_bounds(const Scene& scene, ObjectId id);

/// Each stands for the mesh of its `_LOD0` whose bounds are most like its own.
std::vector<SimplerCopy> simpler_copies(const Scene& scene);
/// An engine hides what hangs from a `_LOD0` along with it, so each lower level gets the same meshes.
void copy_to_lower_details(RunContext& run, const std::vector<Handle>& added);
/// What another variant has added has neither of the roles that are asked for, and so stays.
std::vector<ObjectId> marks_below(const Scene& scene, ObjectId parent, ClassId kind, Role role);
/// With their copies in lower levels of detail.
void remove_marks(RunContext& run, const std::vector<ObjectId>& marks);

}  // namespace pfl
