#include "runtime/derive/snap_planes.h"

#include <algorithm>
#include <map>

#include "runtime/geometry/box_index.h"
#include "runtime/spatial/queries.h"

namespace pfl {
namespace {

/// Around each object that passes, in the scope.
std::vector<Bounds> boxes_near(const SceneIndex& index, const Piece& piece, double range, const ClassTest& test) {
  const Mat4 to_world = piece.site->to_world * piece.form.frame.matrix();
  const Mat4 to_scope = glm::inverse(to_world);
  if (!is_finite(to_scope)) return {};
  const Bounds near = grown({Vec3(0), piece.form.size}, range);
  std::map<ObjectId, Bounds> objects;
  index.around(transformed(near, to_world), 0, [&](const Patch& patch) {
    if (const ObjectId holder = patch.is_point ? no_id : holder_of(index.scene(), patch.object, test); holder != no_id)
      objects.try_emplace(holder);
    return 0.0;
  });
  std::vector<Bounds> boxes;
  for (auto& object : objects) {
    Bounds& box = object.second;
    index.body_of(object.first).for_each_triangle([&](const Patch&, const Corners& corners) {
      for (const Vec3& corner : corners) box.include(transform_point(to_scope, corner));
    });
    // One that is deeper than it is wide is in the wall around the corner.
    const bool is_edge_on = piece.form.size.z == 0 && box.size().z > std::max(box.size().x, range);
    if (touches(near, {box.center(), box.center()}) && !is_edge_on) boxes.push_back(box);
  }
  return boxes;
}

/// The lower one, of an even number.
double lower_median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2];
}

}  // namespace

SnapPlane plane_across(const Form& form, int axis, double place, std::string_view label, double range) {
  const Vec3& normal = form.frame.axes[axis];
  return {std::string(label), form.frame.origin + normal * place, normal, grown(scope_bounds(form), range)};
}

std::vector<SnapPlane> planes_at_ends(const Form& form, int axis, std::string_view label, double range) {
  return {plane_across(form, axis, 0, label, range), plane_across(form, axis, form.size[axis], label, range)};
}

std::vector<SnapPlane> planes_of_faces(const Form& form, std::string_view label, double range) {
  std::vector<SnapPlane> planes;
  const Bounds box = grown(scope_bounds(form), range);
  for (const Face& face : faces_of(form).faces)
    planes.push_back({std::string(label), form.frame.place(face.rings[0][0]), form.frame.axes * face.normal, box});
  return planes;
}

std::vector<Row> rows_of_objects(const SceneIndex& index, const Piece& piece, int axis, double range,
                                 const std::function<bool(ObjectId)>& test) {
  std::vector<Bounds> boxes = boxes_near(index, piece, range, test);
  std::ranges::stable_sort(boxes, {}, [&](const Bounds& box) { return box.center()[axis]; });
  std::vector<Row> rows;
  for (std::size_t next = 0; next < boxes.size();) {
    // A row ends where the first of its objects does, so that one tall window does not join two rows.
    double end = boxes[next].max[axis];
    std::vector<double> starts;
    std::vector<double> ends;
    for (; next < boxes.size() && boxes[next].center()[axis] <= end + hair; ++next) {
      starts.push_back(boxes[next].min[axis]);
      ends.push_back(boxes[next].max[axis]);
      end = std::min(end, ends.back());
    }
    rows.push_back({lower_median(starts), lower_median(ends)});
  }
  return rows;
}

}  // namespace pfl
