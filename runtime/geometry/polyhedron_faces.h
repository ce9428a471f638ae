// Faces as outlines in their planes and back, their measures, and the solids that grow from one.
#pragma once

#include <span>

#include "runtime/geometry/form.h"
#include "runtime/geometry/outline.h"

namespace pfl {

/// Axes whose z is the normal, and whose x is at right angles to y if that is possible.
Mat3 plane_axes(const Vec3& normal);
/// With those axes, and in the face's plane.
Frame plane_of(const Face& face);
Outline outline_of(const Face& face, const Frame& plane);
Face face_of(const Outline& outline, const Frame& plane);

Bounds face_bounds(const Face& face);
Bounds polyhedron_bounds(const Polyhedron& polyhedron);
double face_area(const Face& face);
/// Positive if the faces point outwards.
double enclosed_volume(const Polyhedron& polyhedron);
/// Points that are nearer than this are one point, in a shape of that size.
double tolerance_for(const Vec3& size);

void reverse_face(Face& face);
/// The faces stay outwards under a mirroring. Those that are squashed to nothing are dropped.
Polyhedron transformed(Polyhedron polyhedron, const Mat4& transform);

/// Adds the solid between a face and a copy that is scaled about its centroid and moved by `offset`, which must leave
/// the plane. A scale of 0 gives a pyramid.
void add_frustum(Polyhedron& solid, const Face& base, const Vec3& offset, double top_scale = 1);
/// Appends its triangles, with UVs in metres.
void add_face_to_mesh(Mesh& mesh, const Face& face);

}  // namespace pfl
