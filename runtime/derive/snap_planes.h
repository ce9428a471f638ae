// The planes that a shape emits for later splits to snap to.
#pragma once

#include "runtime/derive/neighbours.h"

namespace pfl {

/// Across an axis at both ends of the scope. They reach the shapes within `range` of it.
std::vector<SnapPlane> planes_at_ends(const Form& form, int axis, std::string_view label, double range);
/// One for each face.
std::vector<SnapPlane> planes_of_faces(const Form& form, std::string_view label, double range);
/// Across an axis of the scope, at that distance from its origin.
SnapPlane plane_across(const Form& form, int axis, double place, std::string_view label, double range);

/// A row or column of objects of the scene, along an axis of a scope.
struct Row {
  double from, to;
};

/// The objects that pass the test and whose middles are within `range` of the scope, gathered into the rows in which
/// they overlap along an axis. Each row has the median ends of its objects. The lowest comes first.
std::vector<Row> rows_of_objects(const SceneIndex& index, const Piece& piece, int axis, double range,
                                 const std::function<bool(ObjectId)>& test);

}  // namespace pfl
