// How two scenes differ, object by object.
#pragma once

#include "runtime/scene/history.h"

namespace pfl {

struct Difference {
  Deed deed;
  /// In the two scenes. One is `no_id` if the object was added or removed.
  ObjectId before, after;
};

/// Of a scene and what a run has made of a copy of it, in which ids mean the same. What has only gone along with its
/// parent has not moved. In order of id.
std::vector<Difference> differences_in_run(const Scene& before, const Scene& after);

/// Of two loaded files. Only nodes are compared, each together with its parts, as one file may list parts and groups
/// that the other has too, but does not list.
std::vector<Difference> differences_of_files(const Scene& before, const Scene& after);

/// Within what saving as 32-bit floats can change.
bool is_same_place(const Mat4& a, const Mat4& b);

}  // namespace pfl
