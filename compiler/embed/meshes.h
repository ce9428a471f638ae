// Between the library's meshes and the public ones.
#pragma once

#include "compiler/embed/include/pfl/pfl.h"
#include "runtime/base/limits.h"
#include "runtime/geometry/mesh.h"

namespace pfl::api {

Mesh public_mesh(const pfl::Mesh& mesh, const Budget& budget);
/// Checks it as the builtin `mesh` checks its lists.
pfl::Mesh inner_mesh(const Mesh& mesh, const Budget& budget);

}  // namespace pfl::api
