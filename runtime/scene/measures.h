// Sizes of an object together with all below it.
#pragma once

#include <functional>
#include <vector>

#include "runtime/scene/scene.h"

namespace pfl {

using MeshVisitor = std::function<void(const Mesh& mesh, const Mat4& frame)>;

/// Also a host whose parts have taken all of it.
inline bool has_own_mesh(const Scene& scene, ObjectId id) { return scene[id].model != no_id || scene.division(id); }

/// Each surface of the object's own model, at each of its placements. `frame` stands for the object's own.
void visit_own_meshes(const Scene& scene, ObjectId id, const Mat4& frame, const MeshVisitor& visit);
/// The same for the object and all below it, and for a group's members.
void visit_meshes(const Scene& scene, ObjectId top, const Mat4& frame, const MeshVisitor& visit);
/// By id.
std::vector<Mat4> world_transforms(const Scene& scene);

/// Empty if there is no mesh.
Bounds bounds_in_frame(const Scene& scene, ObjectId id, const Mat4& frame);
/// With no mesh, the object's position.
Bounds world_bounds(const Scene& scene, ObjectId id);
double world_area(const Scene& scene, ObjectId id);
double world_volume(const Scene& scene, ObjectId id);

}  // namespace pfl
